// Seeded tables, and the forms in which a table can reach the product.
#pragma once

#include <cstdint>
#include <vector>

#include "graft/dataset.h"
#include "oracle/table.h"

namespace graft::test {

using oracle::Table;

// Some columns of one kind.
struct Kind {
  int count = 1;
  int values = 0;  // how many distinct ones, counting from 0; or 0 for any number from -3 to 3
  bool categorical = false;
  double missing = 0;      // the share of the cells that are NaN
  double zeros = 0;        // of the others, the share that are set to 0
  bool exclusive = false;  // a row has a nonzero in at most one of them
};

struct Shape {
  int64_t rows = 5000;
  std::vector<Kind> kinds = {{.count = 7}};
  int targets = 1;
  int classes = 0;  // or 0 for real labels
  bool weighted = false;
};

// Every column, and whether it is missing, bears on the labels.
Table Generate(const Shape& shape);

// Bytes and shorts, categories of both kinds, missing values, and columns that can be sparse: 18.
Table Mixed(int64_t rows = 5000, int classes = 0, int targets = 1);

// Runs of columns that can share a slot, that almost can, and that have too many bins for one: 96.
Table Exclusive(int64_t rows = 5000, int targets = 1);

// 200 rows of a = i mod 17, b = 7i mod 23 and c = 3i mod 11, with the label ab/10 - c.
Table Grid();

enum class Layout { kRowMajor, kColumnMajor, kCsrWithoutMissing, kCsrWithoutZeros };

struct Form {
  Layout layout = Layout::kRowMajor;
  int64_t pages = 1;  // of unequal sizes
};

// Holds its own copy. CSR stores a few of the cells that it could leave out.
Dataset ToDataset(const Table& table, Form form = {});

}  // namespace graft::test
