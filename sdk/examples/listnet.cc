// An Objective that works by group, for every device. ListNet's loss is the cross-entropy between
// two distributions over a query's rows: their shares of its labels, and the softmax of its
// margins.
#include <graft/sdk/groups.h>
#include <graft/sdk/plugin.h>
#include <graft/sdk/row_objective.h>

#include <optional>

using namespace graft;

class ListNet final : public Objective {
 public:
  // The Hessian is the diagonal of a full matrix.
  static constexpr ObjectiveTraits kTraits{.default_metric = "ndcg", .surrogate_hessian = true};

  explicit ListNet(Context context) : context_(context), label_sums_(context) {}

  void Start(const Rows& rows, std::span<float> scores) override {
    const float* labels = SingleLabels(rows);
    RequireLabels(context_, rows, [] GRAFT_HD(float label) { return label >= 0; }, "at least 0");
    groups_.emplace(context_, rows);
    label_sums_ = SumGroups(*groups_, [=] GRAFT_HD(int64_t row) { return labels[row]; });
    scores[0] = 0;
  }

  void Differentiate(const Rows& rows, int64_t /*round*/, const Gradients& out) override {
    const float* labels = SingleLabels(rows);
    const float* margins = View<const float>(rows.margins).data();
    const auto odds = [=] GRAFT_HD(int64_t row) { return Exp<double>(margins[row]); };
    const Groups& groups = groups_.value();
    const Buffer<double> storage = SumGroups(groups, odds);
    const double* odds_sums = storage.data();
    const double* label_sums = label_sums_.data();
    const uint32_t* query_of = groups.view().group_of;
    WriteWeighted(context_, rows, out, 0, [=] GRAFT_HD(int64_t row) {
      const double share = odds(row) / odds_sums[query_of[row]];
      const double expected = share * label_sums[query_of[row]];
      return Derivatives{static_cast<float>(expected - labels[row]),
                         static_cast<float>(expected * (1 - share))};
    });
  }

 private:
  Context context_;
  std::optional<Groups> groups_;
  Buffer<double> label_sums_;
};

GRAFT_PLUGIN(plugin) {
  plugin.Add<ListNet>({.name = "listnet", .help = "Ranking by a softmax over each query."});
}
