// The calls that make a matrix all at once, and the one that saves it.
#include <algorithm>
#include <fstream>
#include <regex>

#include "graft/binary.h"
#include "graft/detail/parse_number.h"
#include "graft/internal/uri.h"
#include "interfaces.h"
#include "learner/learner.h"
#include "library.h"
#include "matrix.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

// A binary file's note, followed by a column's number.
constexpr std::string_view kIntegerNote = "integer categories of ";

std::unique_ptr<Matrix> CopyOf(const Features& features, double missing, const Host& host) {
  return std::make_unique<Matrix>(features.Copy(missing, host), features.origin());
}

int CreateCopy(const char* config, DMatrixHandle* out, const auto& read) {
  return Create(out, [&] {
    const Config given(config);
    return CopyOf(read(), given.Missing(), MakeHost(given));
  });
}

// Clients give these files any name. A pipe is not looked into, since it can be read only once.
bool IsBinary(const std::string& path) {
  constexpr std::string_view kStart = "\x89GRAFT";
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  std::string start(kStart.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == kStart;
}

Origin OriginOf(const Notes& notes) {
  Origin origin;
  for (const auto& [name, value] : notes) {
    if (!name.starts_with(kIntegerNote)) continue;
    const auto column = ParseNumber<int32_t>(name.substr(kIntegerNote.size()));
    const auto type = ParseNumber<int32_t>(value);
    if (column && type) origin.integer_categories[*column] = *type;
  }
  return origin;
}

// With Graft's names for its options.
std::string Respelled(const std::string& uri) {
  static const std::regex kBase("([?&])indexing_mode=");
  static const std::regex kSeparator("([?&])delimiter=");
  return std::regex_replace(std::regex_replace(uri, kBase, "$1index_base="), kSeparator,
                            "$1separator=");
}

std::unique_ptr<Matrix> Read(const std::string& uri, const Host& host) {
  const Uri parts = ParseUri(uri);
  const bool binary = IsBinary(parts.path);
  // XGBoost's own form of CSV never has one.
  const bool headless =
      ValueOf(parts.query, "format") == "csv" && ValueOf(parts.query, "header").empty();
  const Dataset data = Dataset::Read({.path = Respelled(uri)}, binary ? "graft" : "",
                                     headless ? Parameters{{"header", "no"}} : Parameters(), host);
  auto matrix = std::make_unique<Matrix>(data, OriginOf(NotesOf(data)));
  // Graft names the columns of a file with no header by number. XGBoost's clients expect no names.
  if (!binary && std::ranges::all_of(data.Info().columns, [](const Column& column) {
        return ParseNumber<int64_t>(column.name).has_value();
      })) {
    matrix->Set("feature_name", Strings());
  }
  return matrix;
}

}  // namespace

int XGDMatrixCreateFromURI(const char* config, DMatrixHandle* out) {
  return Create(out, [&] {
    const Config given(config);
    return Read(given.root()["uri"].String(), MakeHost(given));
  });
}

int XGDMatrixCreateFromDense(const char* array, const char* config, DMatrixHandle* out) {
  return CreateCopy(config, out, [&] { return Features::Dense(array, kOnHost); });
}

int XGDMatrixCreateFromCudaArrayInterface(const char* array, const char* config,
                                          DMatrixHandle* out) {
  return CreateCopy(config, out, [&] { return Features::Dense(array, kOnGpu); });
}

int XGDMatrixCreateFromColumnar(const char* columns, const char* config, DMatrixHandle* out) {
  return CreateCopy(config, out, [&] { return Features::Columnar(columns, kOnHost); });
}

int XGDMatrixCreateFromCudaColumnar(const char* columns, const char* config, DMatrixHandle* out) {
  return CreateCopy(config, out, [&] { return Features::Columnar(columns, kOnGpu); });
}

int XGDMatrixCreateFromCSR(const char* offsets, const char* indices, const char* values,
                           bst_ulong column_count, const char* config, DMatrixHandle* out) {
  return CreateCopy(config, out, [&] {
    return Features::Sparse(Features::Layout::kCsr, offsets, indices, values, column_count);
  });
}

int XGDMatrixCreateFromCSC(const char* offsets, const char* indices, const char* values,
                           bst_ulong row_count, const char* config, DMatrixHandle* out) {
  return CreateCopy(config, out, [&] {
    return Features::Sparse(Features::Layout::kCsc, offsets, indices, values, row_count);
  });
}

int XGDMatrixCreateFromMat_omp(const float* values, bst_ulong row_count, bst_ulong column_count,
                               float missing, DMatrixHandle* out, int threads) {
  return Create(out, [&] {
    const Array array =
        Array::Of(values, CountOf(row_count, "rows"), CountOf(column_count, "columns"));
    return CopyOf(Features({array}), missing, MakeHost(threads));
  });
}

int XGDMatrixCreateFromMat(const float* values, bst_ulong row_count, bst_ulong column_count,
                           float missing, DMatrixHandle* out) {
  return XGDMatrixCreateFromMat_omp(values, row_count, column_count, missing, out, 0);
}

int XGDMatrixSliceDMatrixEx(DMatrixHandle matrix, const int* rows, bst_ulong count,
                            DMatrixHandle* out, int allow_groups) {
  return Create(out, [&] {
    const Matrix& whole = As<Matrix>(matrix);
    const std::span taken = ListAt(rows, count, "rows");
    Dataset data = whole.data();
    if (!data.Info().queries.empty()) {
      if (allow_groups == 0) Fail("a slice would lose the matrix's groups (allow_groups lets it)");
      data = With(data, {{"group", Array()}});
    }
    return std::make_unique<Matrix>(
        Take(data, {taken.begin(), taken.end()}, whole.origin().device, MakeHost()),
        Origin{.integer_categories = whole.origin().integer_categories});
  });
}

int XGDMatrixSliceDMatrix(DMatrixHandle matrix, const int* rows, bst_ulong count,
                          DMatrixHandle* out) {
  return XGDMatrixSliceDMatrixEx(matrix, rows, count, out, 0);
}

int XGDMatrixSaveBinary(DMatrixHandle matrix, const char* path, int /*silent*/) {
  return Call([&] {
    auto& saved = As<Matrix>(matrix);
    Notes notes;
    for (const auto& [column, type] : saved.origin().integer_categories) {
      notes[fmt::format("{}{}", kIntegerNote, column)] = std::to_string(type);
    }
    Save(saved.For(/*cpu=*/false), TextAt(path, "path"), saved.origin().device, MakeHost(), notes);
  });
}

int XGDMatrixFree(DMatrixHandle matrix) { return Free<AnyMatrix>(matrix); }
