// Normalised discounted cumulative gain: the sum of relevance times discount, where a row's
// relevance is its gain over the best sum that its query allows.
#pragma once

#include "lambdarank.h"

namespace graft::objectives {

struct Ndcg {
  static constexpr const char* kName = "ndcg";

  static void Start(const RankingStart& start) {
    const Context context = start.groups.context();
    const Gain gain = start.options.gain;
    const float* labels = start.labels;
    RequireGrades(context, start.rows, gain);
    Order best(context);
    const Buffer<double> storage =
        Dcg(start.groups, best.Rank(start.groups, labels), labels, gain, start.options.top());
    const double* ideals = storage.data();
    const GroupsView queries = start.groups.view();
    float* relevance = start.relevance;
    Document* documents = start.documents;
    ForEach(context, start.groups.rows(), [=] GRAFT_HD(int64_t row) {
      const double ideal = ideals[queries.group_of[row]];
      relevance[row] = ideal > 0 ? static_cast<float>(gain(labels[row]) / ideal) : 0;
      documents[row] = {.discount = static_cast<float>(Discount(queries.Position(row)))};
    });
  }

  static void Refresh(const Groups& /*groups*/, Document* /*documents*/) {}

  GRAFT_HD static float Change(const Document& a, const Document& b) {
    return std::abs((a.relevance - b.relevance) * (a.discount - b.discount));
  }
};

}  // namespace graft::objectives
