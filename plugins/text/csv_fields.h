// What each column of a CSV file is for, and what it may hold.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "csv_records.h"
#include "dictionary.h"
#include "graft/context.h"
#include "graft/dmatrix.h"
#include "text_file.h"

namespace graft::text {

// A column of the file that is not ignored.
struct Field {
  std::string name;
  Role role = Role::kFeature;
  size_t position = 0;                  // in the header
  bool strings = false;                 // whether its cells are read as words, or as numbers
  std::vector<std::string> words = {};  // if words: the distinct ones, sorted
  View<float> values = {};              // rows x 1: each number, or word's index; NaN if missing

  bool IsLabel() const { return role == Role::kLabel || role == Role::kClass; }
  bool IsBound() const { return role == Role::kLowerBound || role == Role::kUpperBound; }
  bool IsFeature() const {
    return role == Role::kFeature || role == Role::kNumber || role == Role::kCategory;
  }
  // Whether the request says that its cells are words, whatever they look like.
  bool IsText() const {
    return role == Role::kCategory || role == Role::kClass || role == Role::kQuery;
  }
  bool MayHoldStrings() const { return IsText() || role == Role::kFeature || role == Role::kLabel; }
  bool MayBeMissing() const { return IsFeature() || IsBound(); }
  bool MustBeFinite() const { return role == Role::kWeight || role == Role::kBaseMargin; }
};

// The features in the file's order, and then the rest in the request's.
std::vector<Field> ChooseFields(const TextFile& file, std::span<const std::string> header,
                                const MatrixRequest& request);

// For a cell that is empty where one is required, or is not the number that it must be.
[[noreturn]] void RejectCell(const TextFile& file, const Field& field, const Cell& cell);

// Throws unless these distinct words can be the field's categories or classes.
void CheckWords(const Context& context, const TextFile& file, const Field& field,
                std::span<const Word> words);

}  // namespace graft::text
