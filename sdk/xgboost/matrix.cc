#include "matrix.h"

#include <numeric>

#include "graft/internal/array_access.h"
#include "interfaces.h"
#include "library.h"

namespace graft::xgboost {
void Matrix::Set(const std::string& field, const Field& value) {
  const Array* array = std::get_if<Array>(&value);
  if (array != nullptr && field == "weight") {
    SetWeights(*array);
  } else if (field == "group" || field == "qid") {
    SetGroups(field, value);
  } else if (array != nullptr && (field == "label" || field == "base_margin")) {
    data_ = With(data_, {{field, AsRows(*array, rows())}}, MakeHost());
  } else {
    data_ = With(data_, {{field, value}}, MakeHost());
  }
  read_.erase(field);
  on_host_.reset();
}

void Matrix::SetWeights(const Array& weights) {
  const bool of_groups = !weights.empty() && weights.columns == 1 && weights.rows < rows();
  const bool waits = of_groups && data_.Info().queries.empty();
  data_ = With(data_, {{"weight", waits ? Array() : weights}}, MakeHost());
  group_weights_ = of_groups ? Copied(weights) : Array();
}

// Weights that do not fit the new groups wait for others.
void Matrix::SetGroups(const std::string& field, const Field& value) {
  data_ = With(data_, {{field, value}}, MakeHost());
  read_.erase("group_ptr");
  if (group_weights_.empty()) return;
  const bool fit = std::ssize(GroupBoundaries(data_)) == group_weights_.rows + 1;
  data_ = With(data_, {{"weight", fit ? group_weights_ : Array()}}, MakeHost());
}

const Array& Matrix::Get(const std::string& field) {
  const std::scoped_lock lock(mutex_);
  if (!read_.contains(field)) read_.emplace(field, Read(field));
  return read_.at(field);
}

Array Matrix::Read(const std::string& field) const {
  if (field == "group_ptr") {
    const std::vector<int64_t> boundaries = GroupBoundaries(data_);
    return Owned(std::vector<unsigned>(boundaries.begin(), boundaries.end()));
  }
  if (field == "group" || field == "qid") Fail("{} cannot be read back: read group_ptr", field);
  if (field == "weight" && !group_weights_.empty()) return Owned(FloatsOf(group_weights_));
  if (field == "weight" && data_.Info().weights.empty()) return Owned(std::vector<float>());
  std::vector<float> values = NumbersOf(data_, field);
  const bool table = field != "feature_weights" && !values.empty();
  const int64_t columns = table ? std::ssize(values) / rows() : 1;
  return Owned(std::move(values), columns);
}

Dataset Matrix::For(bool cpu) {
  if (!group_weights_.empty() && data_.Info().weights.empty()) {
    Fail("there are {} weights for {} rows: give one a row, or one a group", group_weights_.rows,
         rows());
  }
  if (!cpu || on_host()) return data_;
  const std::scoped_lock lock(mutex_);
  if (!on_host_) {
    std::vector<int64_t> all(rows());
    std::iota(all.begin(), all.end(), 0);
    on_host_ = Take(data_, std::move(all), origin_.device, MakeHost());
  }
  return *on_host_;
}

void Proxy::Set(const std::string& field, const Field& value) {
  const Array* array = std::get_if<Array>(&value);
  fields_[field] = array != nullptr ? Copied(*array) : value;
}

const Features& Proxy::features() const {
  if (!features_) Fail("the proxy holds no features: `next` must set them before it returns 1");
  return *features_;
}

Dataset Proxy::Describe(Dataset data) const {
  Matrix matrix(std::move(data));
  for (const auto& [name, value] : fields_) matrix.Set(name, value);
  return matrix.For(/*cpu=*/false);
}

}  // namespace graft::xgboost
