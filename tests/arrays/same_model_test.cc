// One table, through each way in.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <thread>

#include "arrays/arrow_builder.h"
#include "arrays/fixture.h"
#include "graft/batches.h"
#include "graft/inspect.h"
#include "support/files.h"

namespace graft::test {
namespace {

using testing::HasSubstr;

// Not in byte order, and the last never occurs.
const Strings kCities{"Zürich", "Århus", "oslo", "Bern", "東京", "Nowhere"};

// A table's columns, each with its entries that are present: CSC. Or its rows: CSR.
struct Lines {
  Lines(const Table& table, bool by_row) {
    const int64_t columns = std::ssize(table.features);
    for (int64_t line = 0; line < (by_row ? table.rows() : columns); ++line) {
      for (int32_t at = 0; at < (by_row ? columns : table.rows()); ++at) {
        const float value = by_row ? table.features[at][line] : table.features[line][at];
        if (IsMissing(value)) continue;
        indices.push_back(at);
        values.push_back(value);
      }
      offsets.push_back(std::ssize(values));
    }
  }

  void ReverseEach() {
    for (size_t line = 0; line + 1 < offsets.size(); ++line) {
      std::reverse(indices.begin() + offsets[line], indices.begin() + offsets[line + 1]);
      std::reverse(values.begin() + offsets[line], values.begin() + offsets[line + 1]);
    }
  }

  std::vector<int64_t> offsets = {0};
  std::vector<int32_t> indices;
  Floats values;
};

template <class T>
std::vector<T> Filled(const Floats& cells, T missing) {
  std::vector<T> filled;
  filled.reserve(cells.size());
  for (const float cell : cells) filled.push_back(IsMissing(cell) ? missing : static_cast<T>(cell));
  return filled;
}

template <class T>
std::vector<std::optional<T>> Nullable(const Floats& cells) {
  std::vector<std::optional<T>> rows(cells.size());
  for (size_t row = 0; row < cells.size(); ++row) {
    if (!IsMissing(cells[row])) rows[row] = static_cast<T>(cells[row]);
  }
  return rows;
}

class SameModel : public ArrayTest {
 protected:
  // Column 0 is of small whole numbers, and column 1 indexes kCities.
  SameModel() {
    for (size_t at = 0; at < table_.features.size(); ++at) names_.push_back(fmt::format("x{}", at));
  }

  Dataset Csv(bool cities) const {
    std::string text = fmt::format("y,w,{}\n", fmt::join(names_, ","));
    for (int64_t row = 0; row < table_.rows(); ++row) {
      text += fmt::format("{},{}", table_.targets[0][row], table_.weights[row]);
      for (size_t at = 0; at < names_.size(); ++at) {
        const float cell = table_.features[at][row];
        text += ',';
        if (IsMissing(cell)) continue;
        text += cities && at == 1 ? kCities[static_cast<size_t>(cell)] : fmt::to_string(cell);
      }
      text += '\n';
    }
    return Dataset::Read({.path = folder_.Write("table.csv", text),
                          .uses = {{"y", Role::kLabel}, {"w", Role::kWeight}}});
  }

  std::vector<Array> Columns() {
    std::vector columns{Put(Filled<int8_t>(table_.features[0], -99)),
                        Put(Filled<int64_t>(table_.features[1], -99))};
    for (size_t at = 2; at < names_.size(); ++at) {
      columns.push_back(at % 2 == 0 ? Put(table_.features[at])
                                    : Put(Filled<double>(table_.features[at], -99)));
    }
    return columns;
  }

  ArrowNode Batch() const {
    std::vector columns{ArrowNumbers("S", Nullable<uint16_t>(table_.features[0])),
                        ArrowNumbers("c", Nullable<int8_t>(table_.features[1]))};
    for (size_t at = 2; at < names_.size(); ++at) {
      columns.push_back(ArrowNumbers("g", Nullable<double>(table_.features[at])));
    }
    return ArrowBatch(columns, names_);
  }

  // The model and the predictions of the file, which the CPU reads and trains on.
  void ExpectAsFile(const Dataset& file, const std::map<std::string, Dataset>& ways) {
    const Model expected = Train(file, "device=cpu", 3);
    ASSERT_GT(Importance(expected, ImportanceType::kWeight)[1], 0);
    const Floats predictions = Score(expected, file, "device=cpu");
    const Fields fields{{"label", Put(table_.targets[0])},
                        {"weight", Put(table_.weights)},
                        {"feature_name", names_}};
    for (const auto& [name, data] : ways) {
      EXPECT_TRUE(SameFile(Train(With(data, fields), "", 3), expected)) << name;
      EXPECT_TRUE(SameBits(Score(expected, data), predictions)) << name;
    }
  }

  const Table table_ = Generate({.rows = 3000,
                                 .kinds = {{.values = 100, .missing = 0.1},
                                           {.values = 5, .missing = 0.1},
                                           {.count = 14, .zeros = 0.2},
                                           {.count = 4, .missing = 0.9}},
                                 .weighted = true});
  Strings names_;
  TempDirectory folder_;
  ArrowProducer producer_;
};
GRAFT_ON_EACH_DEVICE(SameModel);

TEST_P(SameModel, ComesFromCsvAndFromEachKindOfArray) {
  const int64_t width = std::ssize(names_);
  const Floats by_column = oracle::Joined(table_.features);
  Floats by_row;
  for (int64_t at = 0; at < std::ssize(by_column); ++at) {
    by_row.push_back(table_.features[at % width][at / width]);
  }
  const Floats backwards(by_row.rbegin(), by_row.rend());
  const auto csr = [&](const Lines& lines, const ArrayOptions& options = {}) {
    return FromCsr(Put(lines.offsets), Put(lines.indices), Put(lines.values), width, options);
  };
  const Lines rows(table_, true);
  Lines unsorted = rows;
  unsorted.ReverseEach();
  const Lines columns(table_, false);
  const ArrayOptions paged{.missing = -99, .page_bytes = 50'000};
  ExpectAsFile(
      Csv(false),
      {{"row-major", FromDense(Put(by_row, width))},
       {"column-major", FromDense(Transposed(Put(by_column, table_.rows())))},
       {"backwards", FromDense(Reversed(Transposed(Reversed(Transposed(Put(backwards, width))))))},
       {"row-major doubles", FromDense(Put(Filled<double>(by_row, -99), width), paged)},
       {"column-major doubles",
        FromDense(Transposed(Put(Filled<double>(by_column, -99), table_.rows())), paged)},
       {"CSR", csr(rows)},
       {"CSR in pages", csr(rows, paged)},
       {"unsorted CSR", csr(unsorted)},
       {"CSC",
        FromCsc(Put(columns.offsets), Put(columns.indices), Put(columns.values), table_.rows())},
       {"columns", FromColumns(Columns(), {.missing = -99})},
       {"columns in pages", FromColumns(Columns(), paged)},
       {"Arrow", FromColumns(producer_.Export(Batch()))}});
}

TEST_P(SameModel, ComesFromStringsAndFromDictionariesInAnyOrder) {
  std::vector<Array> indexed = Columns();
  indexed[1] = WithWords(indexed[1], kCities);
  ArrowNode batch = Batch();
  batch.children[1].dictionary = {ArrowStrings({kCities.begin(), kCities.end()})};
  std::vector<std::string_view> strings;
  for (const float cell : table_.features[1]) {
    strings.push_back(IsMissing(cell) ? std::string_view() : kCities[static_cast<size_t>(cell)]);
  }
  std::vector<Array> spelled = Columns();
  spelled[1] = Upload(Array::FromStrings(strings));
  ExpectAsFile(Csv(true),
               {{"indices", FromColumns(indexed, {.missing = -99, .page_bytes = 50'000})},
                {"strings", FromColumns(spelled, {.missing = -99})},
                {"Arrow", FromColumns(producer_.Export(batch))}});
}

TEST_P(SameModel, ComesFromPartsWithDictionariesOfTheirOwn) {
  const Dataset file = Csv(true);
  std::vector<Dataset> parts;
  // One row has one city at most.
  for (const auto& [first, rows] : {std::pair(0, 1), std::pair(1, 2999)}) {
    std::vector<Array> columns = Columns();
    columns[1] = WithWords(columns[1], kCities);
    for (Array& column : columns) {
      column.data = static_cast<const char*>(column.data) + first * column.row_stride;
      column.rows = rows;
    }
    parts.push_back(FromColumns(columns, {.missing = -99, .columns = file.Info().columns}));
  }
  ExpectAsFile(file, {{"appended", Append(parts)}});
}

TEST_P(SameModel, PredictsAlikeOnThreadsThatSharePages) {
  const Model model = Train(table_, "", 3);
  const Floats expected = Predict(model, table_);
  const Scorer scorer(model, On(""));
  const Dataset data = FromColumns(Columns(), {.missing = -99, .page_bytes = 5000});
  const auto predict_often = [&](const Dataset& own) {
    for (int time = 0; time < 20; ++time) EXPECT_TRUE(SameBits(scorer.Predict(own), expected));
  };
  const std::jthread other(predict_often, With(data, {{"feature_name", names_}}));
  predict_often(data);
}

using OddNames = ArrayTest;
GRAFT_ON_EACH_DEVICE(OddNames);

TEST_P(OddNames, SurviveSavingLoadingAndDumping) {
  const std::string odd = "a\"b\\c\td<e[f";
  std::vector columns{Put<int>({0, 0, 1, 1}), WithWords(Put<int>({0, 1, 0, 1}), {"東京", "Köln"})};
  columns[0].name = odd;
  columns[1].name = "città";
  const Dataset data = With(FromColumns(columns), {{"label", Put<int>({1, 2, 10, 20})}});
  const Model model = Train(data, kFit);
  const TempDirectory folder;
  for (const char* file : {"modèle.json", "模型.ubj"}) {
    Save(model, folder.path() / file);
    const Model loaded = LoadModel(folder.path() / file);
    EXPECT_EQ(loaded.columns, (std::vector<Column>{{odd}, {"città", true, {"Köln", "東京"}}}));
    EXPECT_THAT(Score(loaded, FromColumns(std::vector{columns[1], columns[0]})),
                AreNear({1, 2, 10, 20}));
    const std::string dump = Dump(loaded, DumpFormat::kJson);
    EXPECT_THAT(dump, testing::AllOf(HasSubstr(R"(a\"b\\c\td<e[f)"), HasSubstr("città"),
                                     testing::AnyOf(HasSubstr("Köln"), HasSubstr("東京"))));
  }
}

}  // namespace
}  // namespace graft::test
