// A TreeUpdater that grows trees of one split, by trying every threshold. Use updater=stumps.
#include <graft/page_view.h>
#include <graft/sdk/plugin.h>

#include <algorithm>
#include <limits>
#include <vector>

using namespace graft;

class Stumps final : public TreeUpdater {
 public:
  static constexpr const char* kInput = "";  // the raw values, not bins

  struct Options {
    double eta = 0.3;
    void Declare(Declarations& declare) { declare(eta, "eta", "Shrinks each leaf.").AtLeast(0); }
  };

  Stumps(Context context, Options options) : context_(context), options_(options) {}

  std::vector<Tree> Update(const Round& round) override {
    if (columns_.empty()) SortColumns(*round.data);
    std::vector<Tree> trees(round.gradients.columns());
    for (int32_t output = 0; output < std::ssize(trees); ++output)
      trees[output] = Grow(round, output);
    return trees;
  }

 private:
  struct Cell {
    float value;
    int64_t row;
    auto operator<=>(const Cell&) const = default;
  };

  struct Sums {
    double gradient = 0;
    double hessian = 0;
    Sums operator-(Sums other) const {
      return {gradient - other.gradient, hessian - other.hessian};
    }
    double Step() const { return -gradient / (hessian + 1); }
    double Score() const { return -gradient * Step(); }
  };

  // The first `count` cells of a column go left. The rest, and missing values, go right.
  struct Split {
    double gain = 0;
    int32_t feature = 0;
    size_t count = 0;
    Sums left;
  };

  // A category's code counts as a number.
  void SortColumns(DMatrix& data) {
    constexpr float kLargest = std::numeric_limits<float>::max();
    columns_.resize(data.Info().columns.size());
    for (int64_t index = 0; index < data.Info().pages; ++index) {
      const Page page = data.ReadPage(index);
      const PageView cells(page);
      context_.ParallelFor(std::ssize(columns_), [&](int32_t feature, int /*worker*/) {
        for (int64_t row = 0; row < page.rows; ++row) {
          const float value = cells.At(row, feature);
          if (IsMissing(value)) continue;
          columns_[feature].push_back(
              {std::clamp(value, -kLargest, kLargest), page.first_row + row});
        }
      });
    }
    for (std::vector<Cell>& column : columns_) std::sort(column.begin(), column.end());
  }

  Tree Grow(const Round& round, int32_t output) const {
    const auto add = [&](Sums& sums, int64_t row) {
      sums.gradient += round.gradients(row, output);
      sums.hessian += round.hessians(row, output);
    };
    Sums all;
    for (int64_t row = 0; row < round.margins.rows(); ++row) add(all, row);

    Split best;
    for (int32_t feature = 0; feature < std::ssize(columns_); ++feature) {
      const std::vector<Cell>& column = columns_[feature];
      Sums left;
      for (size_t count = 1; count < column.size(); ++count) {
        add(left, column[count - 1].row);
        if (column[count - 1].value == column[count].value) continue;
        const double gain = left.Score() + (all - left).Score() - all.Score();
        if (gain > best.gain) best = {gain, feature, count, left};
      }
    }

    // The updater advances the margins itself, by exactly the floats that are in the tree.
    const Tree tree = ToTree(best, all, output);
    std::vector<float> leaves(round.margins.rows(), tree.values.back());
    for (size_t at = 0; at < best.count; ++at)
      leaves[columns_[best.feature][at].row] = tree.values[1];
    for (int64_t row = 0; row < round.margins.rows(); ++row)
      round.margins(row, output) += leaves[row];
    return tree;
  }

  Tree ToTree(const Split& split, Sums all, int32_t output) const {
    Tree tree;
    tree.output = output;
    const auto add_leaf = [&](Sums sums) {
      tree.AddLeaf(static_cast<float>(options_.eta * sums.Step()),
                   static_cast<float>(sums.hessian));
    };
    add_leaf(all);
    if (split.count == 0) return tree;
    add_leaf(split.left);
    add_leaf(all - split.left);
    tree.left[0] = 1;
    tree.right[0] = 2;
    tree.feature[0] = split.feature;
    tree.threshold[0] = columns_[split.feature][split.count].value;
    tree.gain[0] = static_cast<float>(split.gain);
    return tree;
  }

  Context context_;
  Options options_;
  std::vector<std::vector<Cell>> columns_;  // the cells that are present, by rising value
};

GRAFT_PLUGIN(plugin) {
  plugin.Add<Stumps>({.name = "stumps", .help = "Grows trees of one split."});
}
