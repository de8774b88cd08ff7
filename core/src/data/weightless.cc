#include "data/weightless.h"

#include <algorithm>
#include <numeric>

#include "data/rewrite.h"

namespace graft {
namespace {

// Which rows hold each name of a dictionary.
class Usage {
 public:
  explicit Usage(const std::vector<std::string>& names) : seen_(names.size(), kNever) {}

  void Add(float code, float weight) {
    if (!IsIndex(code, std::ssize(seen_))) return;
    Seen& seen = seen_[static_cast<size_t>(code)];
    seen = std::max(seen, weight > 0 ? kWeighted : kWeightless);
  }

  // Removes the names that only weightless rows hold.
  CodeMap Prune(std::vector<std::string>& names) const {
    CodeMap codes;
    std::vector<std::string> kept;
    for (size_t code = 0; code < seen_.size(); ++code) {
      codes.push_back(seen_[code] == kWeightless ? kMissing : static_cast<float>(kept.size()));
      if (seen_[code] != kWeightless) kept.push_back(names[code]);
    }
    names = std::move(kept);
    return codes;
  }

 private:
  enum Seen : uint8_t { kNever, kWeightless, kWeighted };
  std::vector<Seen> seen_;
};

bool HasWeightlessRow(View<const float> weights) {
  for (int64_t row = 0; row < weights.rows(); ++row) {
    if (weights(row) == 0) return true;
  }
  return false;
}

}  // namespace

std::shared_ptr<DMatrix> WithoutWeightlessRows(std::shared_ptr<DMatrix> source, Context context) {
  const MatrixInfo& info = source->Info();
  if (!HasWeightlessRow(info.weights)) return source;

  std::vector<Usage> categories;
  categories.reserve(info.columns.size());
  for (const Column& column : info.columns) categories.emplace_back(column.categories);
  ForEachCell(*source, context, [&](int64_t row, int32_t column, float value) {
    categories[column].Add(value, info.weights(row));
  });
  Usage classes(info.classes);
  for (int64_t row = 0; row < info.labels.rows(); ++row) {
    classes.Add(info.labels(row), info.weights(row));
  }

  Rewriting plan{.columns = info.columns,
                 .destination = std::vector<int32_t>(info.columns.size()),
                 .codes = {},
                 .classes = info.classes,
                 .drop_weightless = true};
  std::iota(plan.destination.begin(), plan.destination.end(), 0);
  for (size_t column = 0; column < categories.size(); ++column) {
    plan.codes.push_back(categories[column].Prune(plan.columns[column].categories));
  }
  plan.class_codes = classes.Prune(plan.classes);
  return Rewrite(*source, std::move(plan), context);
}

std::string WithoutWeightlessName(const Dataset& data) {
  if (!HasWeightlessRow(data.Info().weights)) return data.name();
  return (data.name().empty() ? "the data" : data.name()) + " without its rows of weight zero";
}

}  // namespace graft
