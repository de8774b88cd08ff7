// What each column of a CSV file is for, and how it is to be read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "csv_layout.h"
#include "dictionary.h"
#include "graft/context.h"
#include "graft/dmatrix.h"
#include "notation.h"
#include "options.h"
#include "roles.h"

namespace graft::text {

// The parts of a matrix that fields fill, in the order in which the fields are kept.
enum Block { kFeatures, kLabels, kWeights, kMargins, kBounds, kQueries, kBlocks };

// The cells of a field that are not numbers.
struct Tally {
  int64_t missing = 0;
  int64_t words = 0;
  int64_t first_word_offset = 0;  // These two are kept only while the field is read as numbers.
  std::string first_word = {};

  void Add(const Tally& later);
};

// A column of the file that is not ignored.
struct Field {
  std::string name;
  Role role = Role::kFeature;
  int64_t column = 0;
  bool strings = false;  // whether its cells are read as words, or as numbers
  Dictionary words = {};
  Tally tally = {};

  Block block() const;
};

// By block. Features are in the file's order, bounds in their own, and the rest in the request's.
std::vector<Field> ChooseFields(Context context, const TextFile& file, const CsvLayout& layout,
                                const MatrixRequest& request);

// By the layout's sample.
void GuessStrings(const CsvLayout& layout, const Notation& notation, std::vector<Field>& fields);

}  // namespace graft::text
