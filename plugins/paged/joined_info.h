// The MatrixInfo of several matrices, one after another, in memory of its own.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "graft/dmatrix.h"

namespace graft::paged {

// The names of a column's categories, or of the classes, in all the batches.
class JoinedNames {
 public:
  // Returns a number for each name, which holds until all have been added.
  std::vector<float> Add(const std::vector<std::string>& names);

  // As the batches gave them, if they all agreed. Else in byte order.
  std::vector<std::string> Names() const;
  // The place in Names() of each number that Add gave.
  std::vector<float> Places() const;

 private:
  std::map<std::string, int64_t> numbers_;
  std::vector<std::string> first_;
  bool started_ = false;
  bool agree_ = true;
};

// Add each batch, and then Finish. The views last as long as this does.
class JoinedInfo {
 public:
  explicit JoinedInfo(bool separate_queries) : separate_queries_(separate_queries) {}

  // Throws if it disagrees with those before it.
  void Add(const MatrixInfo& batch);
  MatrixInfo Finish();

 private:
  void Start(const MatrixInfo& batch);
  void CheckAgrees(const MatrixInfo& batch) const;
  void AddQueries(View<const int64_t> ids);

  bool separate_queries_;
  int64_t batches_ = 0;
  MatrixInfo info_;  // Until the end, its views give only their widths.
  std::array<std::vector<float>, 4> fields_;
  std::vector<int64_t> queries_;
  int64_t query_count_ = 0;
  std::vector<float> feature_weights_;
  JoinedNames classes_;
  std::map<size_t, JoinedNames> categories_;  // by column
};

}  // namespace graft::paged
