// A CSV file, as dense row-major pages: one, unless the request asks for paging.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "csv_fields.h"
#include "csv_layout.h"
#include "csv_rows.h"
#include "graft/context.h"
#include "graft/dmatrix.h"
#include "growing_array.h"
#include "notation.h"
#include "options.h"
#include "pieces.h"
#include "text_file.h"

namespace graft::text {

class CsvMatrix : public DMatrix {
 public:
  using Options = CsvOptions;
  static constexpr int32_t kSplits = GRAFT_BY_ROWS | GRAFT_BY_COLUMNS;

  CsvMatrix(const Context& context, const Options& options, const MatrixRequest& request);

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t index) override;

 private:
  // Neighbouring fields, and their cells.
  struct Cells {
    int64_t first_field = 0;
    int64_t fields = 0;
    int64_t rows = 0;
    GrowingArray<float> values = {};

    View<float> view() const { return {values.data(), rows, fields}; }
  };

  // What it takes to parse the file. Only a streamed matrix keeps it.
  struct Source {
    Source(Context context, const TextFile& file, const Options& options,
           const MatrixRequest& request);

    CsvLayout layout;
    std::vector<Field> fields;
    Notation notation;
    Pieces pieces;
    std::vector<CsvRows> parsed;  // by slot
    std::optional<CsvParser> parser = {};
  };

  void Read(const Options& options, const MatrixRequest& request);
  void Scan(bool others_ignored);
  int64_t HeldBytes() const;
  Pieces::Parse Parser();
  void Absorb(std::span<const int64_t> slots);
  void Append(std::span<const int64_t> slots, std::span<Cells> blocks);
  void CheckFields(int64_t rows) const;
  void Describe();
  void Rank(const Cells& cells) const;

  Context context_;
  std::optional<TextFile> file_;  // only while there is a source
  std::optional<Source> source_;
  std::array<Cells, kBlocks> blocks_;
  std::vector<std::vector<float>> ranks_;  // by field: for each code, its word's rank
  std::vector<int64_t> queries_;
  int64_t bare_rows_ = 0;
  int64_t page_ = -1;  // whose features a streamed matrix holds
  MatrixInfo info_;
};

}  // namespace graft::text
