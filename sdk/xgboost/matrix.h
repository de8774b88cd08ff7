// What a DMatrixHandle points to: a Dataset whose fields change in place, or a proxy for a batch.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "boundary.h"
#include "feature_arrays.h"
#include "graft/arrays.h"

namespace graft::xgboost {

class AnyMatrix : public Handle {
 public:
  static constexpr std::string_view kKind = "matrix";

  virtual int64_t rows() const = 0;
  virtual int64_t columns() const = 0;
  virtual bool on_host() const = 0;
  // Copies the value.
  virtual void Set(const std::string& field, const Field& value) = 0;
};

class Matrix final : public AnyMatrix {
 public:
  static constexpr std::string_view kKind = "matrix that holds data";

  explicit Matrix(Dataset data, Origin origin = {})
      : data_(std::move(data)), origin_(std::move(origin)) {}

  int64_t rows() const override { return data_.Info().rows; }
  int64_t columns() const override { return std::ssize(data_.Info().columns); }
  bool on_host() const override { return origin_.on_host(); }
  const Origin& origin() const { return origin_; }

  void Set(const std::string& field, const Field& value) override;
  // Row by row. It lasts until the field is set again.
  const Array& Get(const std::string& field);

  const Dataset& data() const { return data_; }
  // To train or predict with. A GPU's features are copied for the CPU, once.
  Dataset For(bool cpu);

 private:
  void SetWeights(const Array& weights);
  void SetGroups(const std::string& field, const Field& value);
  Array Read(const std::string& field) const;

  Dataset data_;
  Origin origin_;
  Array group_weights_;  // Clients set these before the groups, and read them back as they were.

  std::mutex mutex_;  // for what reading fills in
  std::map<std::string, Array> read_;
  std::optional<Dataset> on_host_;
};

class Proxy final : public AnyMatrix {
 public:
  static constexpr std::string_view kKind = "proxy matrix";

  int64_t rows() const override { return features_ ? features_->rows() : 0; }
  int64_t columns() const override { return features_ ? features_->columns() : 0; }
  bool on_host() const override { return !features_ || features_->origin().on_host(); }

  void Set(const std::string& field, const Field& value) override;
  const Fields& fields() const { return fields_; }

  // If `read` throws, it has none: some clients do not look at the status.
  void SetFeatures(const auto& read) {
    features_.reset();
    features_ = read();
  }
  const Features& features() const;

  // The data, with the proxy's fields.
  Dataset Describe(Dataset data) const;

 private:
  std::optional<Features> features_;
  Fields fields_;
};

}  // namespace graft::xgboost
