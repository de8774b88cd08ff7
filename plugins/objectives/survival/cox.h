// Cox's partial likelihood. A row's hazard is e^margin, and each event costs -ln of its row's share
// of the hazard then at risk. A row of weight 2 counts as two rows.
#pragma once

#include <optional>
#include <span>

#include "risk_sets.h"

namespace graft::objectives {

// Over some events, the sums of weight / risk and of weight / risk^2.
struct Exposure {
  double first = 0;
  double second = 0;

  GRAFT_HD void Merge(const Exposure& other) {
    first += other.first;
    second += other.second;
  }
};

class Cox final : public Objective {
 public:
  // The Hessian is the diagonal of a full matrix.
  static constexpr ObjectiveTraits kTraits{
      .link = Link::kExp, .default_metric = "cox-nloglik", .surrogate_hessian = true};

  explicit Cox(Context context) : context_(context), exposures_(context) {}

  // Scaling every hazard changes nothing.
  void Start(const Rows& rows, std::span<float> scores) override {
    sets_.emplace(context_, rows);
    exposures_.Resize(RowCount(rows));
    scores[0] = 1;
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const int64_t last = RowCount(rows) - 1;
    const float* labels = View<const float>(rows.labels).data();
    const float* margins = View<const float>(rows.margins).data();
    const Weights weights(rows);
    const auto hazard = [=] GRAFT_HD(int64_t row) {
      return weights(row) * Exp<double>(BoundedMargin(margins[row]));
    };
    const auto events = [=] GRAFT_HD(int64_t row) { return labels[row] > 0 ? weights(row) : 0; };
    const OrderView latest = sets_->order();
    const RiskSets::Risks risks = sets_->Add(hazard);

    Exposure* exposures = exposures_.data();  // to the events up to each time, in rising order
    const auto exposure = [=] GRAFT_HD(int64_t rank) {
      const double risk = risks[last - rank];
      const double share = events(latest[last - rank]) / risk;
      return Exposure{share, share / risk};
    };
    Scan<Exposure>(context_, last + 1, exposure, StoreIn<Exposure>{exposures});

    const View<float> gradients = out.gradients;
    const View<float> hessians = out.hessians;
    ForEach(context_, last + 1, [=] GRAFT_HD(int64_t place) {
      const int64_t row = latest[place];
      const Exposure faced = exposures[last - risks.ties[place].begin];
      const double own = hazard(row);
      gradients(row) = static_cast<float>(own * faced.first - events(row));
      hessians(row) = static_cast<float>(Max(own * (faced.first - own * faced.second), 0.0));
    });
  }

 private:
  Context context_;
  std::optional<RiskSets> sets_;
  Buffer<Exposure> exposures_;
};

}  // namespace graft::objectives
