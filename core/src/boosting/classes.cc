#include "boosting/classes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>

#include "data/column_major.h"
#include "graft/detail/fail.h"
#include "graft/detail/parse_number.h"
#include "graft/internal/classes.h"
#include "graft/page_view.h"
#include "parameters/options.h"
#include "team/steps.h"

namespace graft {
namespace {

bool IsProbability(float label) { return label >= 0 && label <= 1; }

struct Stray {
  int64_t row;
  float label;
};

template <class Accepts>
std::optional<Stray> FindStray(View<const float> labels, const Accepts& accepts) {
  for (int64_t target = 0; target < labels.columns(); ++target) {
    for (int64_t row = 0; row < labels.rows(); ++row) {
      if (!accepts(labels(row, target))) return Stray{row, labels(row, target)};
    }
  }
  return std::nullopt;
}

// Sorted. Each rank stops at one more than `most`.
std::vector<std::string> ClassNames(const RowInfo& rows, int64_t most, Context context) {
  if (!rows.classes.empty()) return rows.classes;
  std::set<float> distinct;
  FindStray(rows.labels, [&](float label) {
    distinct.insert(label + 0.0F);  // -0 is 0
    return std::ssize(distinct) <= most;
  });
  if (context.shares_rows()) {
    const auto all = Concatenated(context, std::vector(distinct.begin(), distinct.end()));
    distinct.insert(all.begin(), all.end());
  }
  std::vector<std::string> names;
  names.reserve(distinct.size());
  for (const float label : distinct) {
    if (std::abs(label) >= 0x1p24F) {
      Fail(
          "the label {} has more digits than a float32 keeps, so classes may have merged: give the "
          "labels as strings (in the command, pass --categorical with the label's column)",
          label);
    }
    names.push_back(fmt::format("{}", label));
  }
  return names;
}

Outputs BinaryOutputs(const UsableRows& usable, Context context) {
  const RowInfo& rows = usable.info();
  const int64_t targets = rows.labels.columns();
  if (rows.classes.empty()) {
    const std::optional<Stray> stray = FindStray(rows.labels, IsProbability);
    if (!OfAnyRow(context, stray.has_value())) return {targets};
    std::vector<std::string> names = ClassNames(rows, 2, context);
    if (names.size() == 2 && targets == 1) return {1, std::move(names)};
    if (!stray) return {};  // The rank that has one is about to stop them all.
    Fail(
        "the label of row {} is {}: a binary objective needs labels from 0 to 1, or exactly two "
        "classes (for more, use objective=multi:softprob; rows count from 0)",
        usable.Origin(stray->row), stray->label);
  }
  if (rows.classes.size() == 1) {
    Fail("every label is \"{}\": classification needs at least two classes", rows.classes[0]);
  }
  if (rows.classes.size() > 2) {
    Fail(
        "the labels have {} classes, and a binary objective takes two (use "
        "objective=multi:softprob)",
        rows.classes.size());
  }
  return {1, rows.classes};
}

Outputs ClassOutputs(const RowInfo& rows, int64_t num_class, Context context) {
  if (rows.labels.columns() != 1) {
    Fail("a multiclass objective takes one column of labels, not {}", rows.labels.columns());
  }
  std::vector<std::string> names = ClassNames(rows, kMaxClasses, context);
  const int64_t found = std::ssize(names);
  if (found > kMaxClasses) Fail("the labels have over {} classes, which is the limit", kMaxClasses);
  const int64_t count = num_class > 0 ? num_class : found;
  if (count < 2) Fail("there is one class: classification needs at least two");
  const auto is_class = [&](float label) { return IsIndex(label, count); };
  if (rows.classes.empty() && !OfAnyRow(context, FindStray(rows.labels, is_class).has_value()))
    return {count};
  if (count != found) Fail("num_class={}, but the labels have {} classes", num_class, found);
  return {count, std::move(names)};
}

// A class may be called "nan", which has no place in an order.
template <class Number>
std::optional<Number> AsNumber(std::string_view text) {
  const std::optional<Number> number = ParseNumber<Number>(text);
  return number && std::isnan(*number) ? std::nullopt : number;
}

// The classes whose names are numbers, by value.
template <class Number>
std::map<Number, float> ByValue(const std::vector<std::string>& classes) {
  std::map<Number, float> codes;
  for (size_t i = 0; i < classes.size(); ++i) {
    if (const auto number = AsNumber<Number>(classes[i])) codes.emplace(*number, i);
  }
  return codes;
}

template <class Map, class Key>
float CodeOf(const Map& codes, const Key& key) {
  const auto found = codes.find(key);
  return found == codes.end() ? kMissing : found->second;
}

// A label matches a class by name, or failing that by value, so that "1.0" is the class "1".
std::vector<float> MapClasses(const UsableRows& usable, const std::vector<std::string>& classes) {
  const RowInfo& rows = usable.info();
  std::map<std::string_view, float> by_name;
  for (size_t i = 0; i < classes.size(); ++i) by_name.emplace(classes[i], i);
  const auto by_double = ByValue<double>(classes);
  std::vector<float> own_codes;
  for (const std::string& name : rows.classes) {
    const std::optional<double> number = AsNumber<double>(name);
    own_codes.push_back(by_name.contains(name) || !number ? CodeOf(by_name, name)
                                                          : CodeOf(by_double, *number));
  }

  const auto by_float = ByValue<float>(classes);
  std::vector<float> encoded(rows.labels.rows());
  for (int64_t row = 0; row < rows.labels.rows(); ++row) {
    const float label = rows.labels(row);
    encoded[row] =
        own_codes.empty() ? CodeOf(by_float, label) : own_codes[static_cast<size_t>(label)];
    if (!IsMissing(encoded[row])) continue;
    Fail("the label of row {} is \"{}\", a class that training never saw (rows count from 0)",
         usable.Origin(row),
         own_codes.empty() ? fmt::format("{}", label) : rows.classes[static_cast<size_t>(label)]);
  }
  return encoded;
}

}  // namespace

Outputs ChooseOutputs(const UsableRows& training, Labels labels, int64_t num_class,
                      Context context) {
  const RowInfo& rows = training.info();
  if (labels == Labels::kClasses) return ClassOutputs(rows, num_class, context);
  if (num_class > 1) {
    Fail("num_class={} needs a multiclass objective, such as multi:softprob", num_class);
  }
  if (rows.labels.empty()) return {};
  return labels == Labels::kBinary ? BinaryOutputs(training, context)
                                   : Outputs{rows.labels.columns()};
}

std::vector<float> EncodeLabels(const UsableRows& usable, const Model& model) {
  const RowInfo& rows = usable.info();
  const View<const float> labels = rows.labels;
  if (labels.empty()) return {};
  const bool multiclass = IsMulticlass(model);
  // Several outputs may serve one target, as quantiles do.
  if (labels.columns() != 1 && (multiclass || labels.columns() != model.outputs())) {
    Fail("there are {} columns of labels, but the model needs {}", labels.columns(),
         multiclass ? 1 : model.outputs());
  }
  if (!model.classes.empty()) return MapClasses(usable, model.classes);
  if (!rows.classes.empty()) {
    Fail("the labels include the string \"{}\", but the objective {} needs numbers here",
         rows.classes.back(), model.objective);
  }
  const std::optional<Stray> stray = FindStray(labels, [&](float label) {
    if (multiclass) return IsIndex(label, model.outputs());
    return model.link != Link::kLogistic || IsProbability(label);
  });
  if (stray) {
    Fail("the label of row {} is {}, but the model's run from 0 to {} (rows count from 0)",
         usable.Origin(stray->row), stray->label, multiclass ? model.outputs() - 1 : 1);
  }
  return ToColumnMajor(labels);
}

std::vector<float> EncodeLabels(const Dataset& data, const Model& model) {
  return About(data.name(), [&] { return EncodeLabels(UsableRows{data.matrix()}, model); });
}

}  // namespace graft
