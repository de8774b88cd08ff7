// The calls that set a matrix's fields, and read them or its features.
#include <algorithm>
#include <numeric>

#include "graft/internal/array_access.h"
#include "interfaces.h"
#include "library.h"
#include "matrix.h"

using namespace graft;
using namespace graft::xgboost;

namespace {

template <class T>
int SetList(DMatrixHandle matrix, const char* field, const void* values, bst_ulong count) {
  return Call([&] {
    const std::span list = ListAt(static_cast<const T*>(values), count, "values");
    As<AnyMatrix>(matrix).Set(TextAt(field, "field"), Array::Of(list.data(), std::ssize(list)));
  });
}

template <class T>
int GetList(DMatrixHandle matrix, const char* field, bst_ulong* out_count, const T** out) {
  return Call([&] {
    const Array& array = As<Matrix>(matrix).Get(TextAt(field, "field"));
    if (array.element != ElementOf<T>()) Fail("the field {} holds another type of number", field);
    At(out_count, "out_count") = array.rows * array.columns;
    At(out, "out") = static_cast<const T*>(array.data);
  });
}

void Visit(const Matrix& matrix, const CellVisitor& visit) {
  VisitCells(matrix.data(), visit, matrix.origin().device, MakeHost());
}

}  // namespace

int XGDMatrixSetInfoFromInterface(DMatrixHandle matrix, const char* field, const char* array) {
  return Call([&] {
    auto& changed = As<AnyMatrix>(matrix);
    changed.Set(TextAt(field, "field"), ArrayAnywhere(array, "array", !changed.on_host()));
  });
}

int XGDMatrixSetFloatInfo(DMatrixHandle matrix, const char* field, const float* values,
                          bst_ulong count) {
  return SetList<float>(matrix, field, values, count);
}

int XGDMatrixSetUIntInfo(DMatrixHandle matrix, const char* field, const unsigned* values,
                         bst_ulong count) {
  return SetList<unsigned>(matrix, field, values, count);
}

int XGDMatrixSetDenseInfo(DMatrixHandle matrix, const char* field, const void* values,
                          bst_ulong count, int type) {
  constexpr std::array kSetters{SetList<float>, SetList<double>, SetList<uint32_t>,
                                SetList<uint64_t>};
  if (type < 1 || type > std::ssize(kSetters))
    return Call([&] { Fail("the type is {}, but must be from 1 to 4", type); });
  return kSetters[type - 1](matrix, field, values, count);
}

int XGDMatrixSetStrFeatureInfo(DMatrixHandle matrix, const char* field, const char** strings,
                               bst_ulong count) {
  return Call([&] {
    As<AnyMatrix>(matrix).Set(TextAt(field, "field"), StringsAt(strings, count, "strings"));
  });
}

int XGDMatrixGetInfoRef(DMatrixHandle matrix, const char* field, const char** out_array) {
  return Call([&] {
    auto& read = As<Matrix>(matrix);
    read.results().Give(InterfaceOf(read.Get(TextAt(field, "field"))), out_array);
  });
}

int XGDMatrixGetFloatInfo(DMatrixHandle matrix, const char* field, bst_ulong* out_count,
                          const float** out) {
  return GetList(matrix, field, out_count, out);
}

int XGDMatrixGetUIntInfo(DMatrixHandle matrix, const char* field, bst_ulong* out_count,
                         const unsigned** out) {
  return GetList(matrix, field, out_count, out);
}

int XGDMatrixGetStrFeatureInfo(DMatrixHandle matrix, const char* field, bst_ulong* out_count,
                               const char*** out) {
  return Call([&] {
    auto& read = As<Matrix>(matrix);
    read.results().Give(StringsOf(read.data(), TextAt(field, "field")), out_count, out);
  });
}

int XGDMatrixNumRow(DMatrixHandle matrix, bst_ulong* out) {
  return Call([&] { At(out, "out") = As<AnyMatrix>(matrix).rows(); });
}

int XGDMatrixNumCol(DMatrixHandle matrix, bst_ulong* out) {
  return Call([&] { At(out, "out") = As<AnyMatrix>(matrix).columns(); });
}

int XGDMatrixDataSplitMode(DMatrixHandle matrix, bst_ulong* out) {
  return Call([&] {
    As<AnyMatrix>(matrix);
    At(out, "out") = 0;
  });
}

int XGDMatrixNumNonMissing(DMatrixHandle matrix, bst_ulong* out) {
  return Call([&] {
    bst_ulong& count = At(out, "out") = 0;
    Visit(As<Matrix>(matrix),
          [&](int64_t /*row*/, int32_t /*column*/, float /*value*/) { ++count; });
  });
}

int XGDMatrixGetDataAsCSR(DMatrixHandle matrix, const char* /*config*/, bst_ulong* out_offsets,
                          unsigned* out_indices, float* out_values) {
  return Call([&] {
    const Matrix& read = As<Matrix>(matrix);
    const std::span offsets = ListAt(out_offsets, read.rows() + 1, "out_offsets");
    std::ranges::fill(offsets, 0);
    Visit(read, [&](int64_t row, int32_t column, float value) {
      At(out_indices, "out_indices") = column;
      At(out_values, "out_values") = value;
      ++out_indices;
      ++out_values;
      ++offsets[row + 1];
    });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  });
}
