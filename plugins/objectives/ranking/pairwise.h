// RankNet's loss: every pair whose labels differ counts the same.
#pragma once

#include "lambdarank.h"

namespace graft::objectives {

struct Pairwise {
  static constexpr const char* kName = "ndcg";

  static void Start(const RankingStart& start) {
    const Context context = start.groups.context();
    Document* documents = start.documents;
    context.Copy(start.relevance, start.labels, start.groups.rows());
    ForEach(context, start.groups.rows(), [=] GRAFT_HD(int64_t place) { documents[place] = {}; });
  }

  static void Refresh(const Groups& /*groups*/, Document* /*documents*/) {}

  GRAFT_HD static float Change(const Document& a, const Document& b) {
    return ieee::Select(a.relevance == b.relevance, 0.0F, 1.0F);
  }
};

}  // namespace graft::objectives
