#include "csv_matrix.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "csv_checks.h"
#include "csv_decimal.h"
#include "csv_shares.h"
#include "csv_uses.h"
#include "graft/ranks.h"

namespace graft::text {

CsvMatrix::Source::Source(Context context, const TextFile& file, const Options& options,
                          const MatrixRequest& request)
    : layout(FindLayout(context, file, options, request.uses)),
      fields(ChooseFields(context, file, layout, request)),
      notation(ChooseNotation(layout, fields, options)),
      pieces(context, file, request.paging, std::ssize(fields)),
      parsed(pieces.slots()) {
  GuessStrings(layout, notation, fields);
  layout.sample = std::vector<Record>();
  if (context.shares_columns()) KeepOwnFeatures(context, fields);
  layout.body = OwnRecords(context, pieces, layout.body, WalkOfCsv(layout.dialect, fields));
}

CsvMatrix::CsvMatrix(const Context& context, const Options& options, const MatrixRequest& request)
    : context_(context), file_(std::in_place, context, request) {
  info_.streamed = request.paging.on();
  try {
    Read(options, request);
  } catch (const Fault& fault) {
    file_->Report(fault);
  }
  if (info_.streamed) return;
  source_.reset();
  file_.reset();
}

Page CsvMatrix::ReadPage(int64_t index) {
  Cells& features = blocks_[kFeatures];
  if (!info_.streamed) return DensePage(features.view());
  if (index != page_) {
    page_ = -1;
    features.rows = 0;
    source_->pieces.Repeat(index, Parser(), [&](auto slots) { Append(slots, {&features, 1}); });
    Rank(features);
    page_ = index;
  }
  return DensePage(features.view(), source_->pieces.FirstRowOf(index));
}

// The sample nearly always tells which fields hold strings. Any others show in the first pass, so
// no file takes more than two.
void CsvMatrix::Read(const Options& options, const MatrixRequest& request) {
  Source& source = source_.emplace(context_, *file_, options, request);
  for (int64_t i = 0; i < std::ssize(source.fields); ++i) {
    Cells& cells = blocks_[source.fields[i].block()];
    if (cells.fields++ == 0) cells.first_field = i;
  }

  for (bool again = true; again;) {
    Scan(IsForModel(request));
    if (context_.shares_rows()) AddOtherRanks(context_, source.fields);
    CheckFields(ShareOfRows(context_, info_.rows).total);
    again = false;
    for (Field& field : source.fields) {
      if (!field.strings && field.tally.words > 0) again = field.strings = true;
    }
  }
  Describe();

  bare_rows_ = ShareOfRows(context_, bare_rows_).total;
  if (bare_rows_ == 0 || options.empty_rows != "auto") return;
  const auto rows = fmt::format("{}: {} row(s) of separators alone", file_->name(), bare_rows_);
  if (source.layout.dialect.keeps_bare_rows) {
    context_.Warn(rows + " are read as missing cells (pass empty_rows=skip or empty_rows=keep)");
  } else {
    context_.Info(rows + " are passed over");
  }
}

void CsvMatrix::Scan(bool others_ignored) {
  Source& source = *source_;
  info_.rows = bare_rows_ = 0;
  for (Cells& cells : blocks_) cells.rows = 0;
  for (Field& field : source.fields) field.tally = {};
  source.parser.emplace(source.layout, source.notation, source.fields, others_ignored);
  source.pieces.Scan(source.layout.body, Parser(), [&](std::span<const int64_t> slots) {
    Absorb(slots);
    Append(slots, std::span<Cells>(blocks_).subspan(info_.streamed ? kFeatures + 1 : kFeatures));
    // A column of identifiers must not fill the memory first.
    if (std::ranges::any_of(source.fields, HasTooManyWords)) CheckFields(info_.rows);
    return HeldBytes();
  });
}

int64_t CsvMatrix::HeldBytes() const {
  int64_t bytes = 0;
  for (const Field& field : source_->fields) {
    bytes += field.words.bytes();
    if (field.block() != kFeatures) bytes += info_.rows * int64_t{sizeof(float)};
    if (field.block() == kQueries) bytes += info_.rows * int64_t{sizeof(int64_t)};
  }
  return bytes;
}

Pieces::Parse CsvMatrix::Parser() {
  return [&source = *source_](const Piece& piece, int64_t slot) {
    return source.parser->Parse(piece, source.parsed[slot]);
  };
}

// Adds a wave's counts and new words to the fields, and gives those words their codes.
void CsvMatrix::Absorb(std::span<const int64_t> slots) {
  Source& source = *source_;
  const int64_t width = std::ssize(source.fields);
  std::vector<std::vector<std::vector<int32_t>>> codes(width);  // by field, then by piece
  context_.ParallelFor(width, [&](int64_t index, int /*worker*/) {
    Field& field = source.fields[index];
    for (const int64_t slot : slots) {
      const CsvRows& piece = source.parsed[slot];
      field.tally.Add(piece.tallies[index]);
      if (field.strings) codes[index].push_back(field.words.Merge(piece.new_words[index]));
    }
  });
  context_.ParallelFor(std::ssize(slots), [&](int64_t place, int /*worker*/) {
    CsvRows& piece = source.parsed[slots[place]];
    for (int64_t index = 0; index < width; ++index) {
      for (int64_t row = 0; row < piece.rows && piece.new_words[index].size() > 0; ++row) {
        float& value = piece.values[row * width + index];
        if (value < 0) {
          value = static_cast<float>(codes[index][place][static_cast<int32_t>(-1 - value)]);
        }
      }
    }
  });
  for (const int64_t slot : slots) {
    info_.rows += source.parsed[slot].rows;
    bare_rows_ += source.parsed[slot].bare_rows;
  }
}

void CsvMatrix::Append(std::span<const int64_t> slots, std::span<Cells> blocks) {
  const Source& source = *source_;
  std::vector<int64_t> first_rows = {blocks[0].rows};
  for (const int64_t slot : slots) {
    first_rows.push_back(first_rows.back() + source.parsed[slot].rows);
  }
  for (Cells& cells : blocks) {
    cells.rows = first_rows.back();
    cells.values.Resize(cells.rows * cells.fields);
  }
  context_.ParallelFor(std::ssize(slots), [&](int64_t place, int /*worker*/) {
    const CsvRows& piece = source.parsed[slots[place]];
    const View<const float> from(piece.values.data(), piece.rows, std::ssize(source.fields));
    for (const Cells& cells : blocks) {
      for (int64_t row = 0; row < piece.rows && cells.fields > 0; ++row) {
        std::copy_n(&from(row, cells.first_field), cells.fields,
                    &cells.view()(first_rows[place] + row));
      }
    }
  });
}

void CsvMatrix::CheckFields(int64_t rows) const {
  const Source& source = *source_;
  const Field* faulty = nullptr;
  Cell earliest;
  for (const Field& field : source.fields) {
    const std::optional<Cell> stray = FindStray(source.notation, field, rows);
    if (!stray || (faulty != nullptr && earliest.offset < stray->offset)) continue;
    faulty = &field;
    earliest = *stray;
  }
  if (faulty != nullptr) RejectCell(source.notation, *faulty, earliest);
  if (source.layout.has_header) CheckHeaderComesOnce(source.fields);

  for (const Field& field : source.fields) {
    CheckWords(field, source.layout.top);
    if (IsLabel(field.role) && field.strings && blocks_[kLabels].fields > 1) {
      Fail(source.layout.top, "column {} holds strings, but several labels must be numbers",
           Quote(field.name));
    }
  }
}

void CsvMatrix::Describe() {
  const Source& source = *source_;
  for (const Field& field : source.fields) {
    // Queries keep the order of their first rows, so how ids are spelled makes no difference.
    auto [words, ranks] = field.role == Role::kQuery ? Dictionary::Sorted() : field.words.Sort();
    ranks_.push_back(std::move(ranks));
    if (IsFeature(field.role)) {
      info_.columns.push_back({field.name, field.strings, std::move(words)});
    } else if (IsLabel(field.role)) {
      info_.classes = std::move(words);
    } else if (field.role == Role::kQuery) {
      RequireWholeQueries(context_, field.words, file_->name());
    }
    if (context_.shares_rows() && context_.rank() > 0) continue;  // Rank 0 has the same doubts.
    if (const auto doubt = DoubtCategories(field)) context_.Warn(file_->name() + ": " + *doubt);
  }
  Rank(blocks_[kFeatures]);
  Rank(blocks_[kLabels]);

  const auto view = [&](Block block) {
    return blocks_[block].fields > 0 ? blocks_[block].view() : View<float>();
  };
  info_.entries = info_.rows * blocks_[kFeatures].fields;
  info_.pages = info_.streamed ? source.pieces.waves() : 1;
  info_.labels = view(kLabels);
  info_.weights = view(kWeights);
  info_.base_margins = view(kMargins);
  info_.label_bounds = view(kBounds);
  if (blocks_[kQueries].fields > 0) {
    const std::span<const float> codes = blocks_[kQueries].values.items();
    queries_.assign(codes.begin(), codes.end());
    info_.queries = View<const int64_t>(queries_.data(), info_.rows);
  }
}

// Turns codes, which follow the file, into ranks in the order of the words' bytes.
void CsvMatrix::Rank(const Cells& cells) const {
  constexpr int64_t kBlockCells = 1 << 14;
  const View<float> view = cells.view();
  const int64_t block_rows = CeilDiv(kBlockCells, std::max<int64_t>(cells.fields, 1));
  context_.ParallelBlocks(cells.rows, block_rows, [&](int64_t begin, int64_t end, int /*worker*/) {
    for (int64_t column = 0; column < cells.fields; ++column) {
      const std::vector<float>& ranks = ranks_[cells.first_field + column];
      for (int64_t row = begin; row < end && !ranks.empty(); ++row) {
        float& value = view(row, column);
        if (!std::isnan(value)) value = ranks[static_cast<int32_t>(value)];
      }
    }
  });
}

}  // namespace graft::text
