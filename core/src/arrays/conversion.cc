#include "arrays/conversion.h"

#include <optional>

#include "arrays/foreign.h"
#include "arrays/words.h"
#include "graft/detail/fail.h"
#include "graft/internal/array_access.h"
#include "graft/page_view.h"
#include "runtime/instance.h"
#include "runtime/services.h"

namespace graft {
namespace {

constexpr std::string_view kMatrix = "arrays";

// No device is opened, since the wrong one would be left holding memory for its runtime.
int32_t AskOwner(const void* pointer, const std::string& kind, const Services& services) {
  int32_t ordinal = GRAFT_HOST;
  GraftForeignArray array{};
  array.data = pointer;
  const GraftArraysInput input{sizeof input,     GRAFT_ARRAYS_LOCATE, 0, &array, 1, 0,
                               View(&ordinal, 1)};
  GraftMatrixRequest request{};
  request.size = sizeof request;
  request.path = request.cache = "";
  request.input = &input;
  GraftCreation creation{};
  creation.request = &request;
  const Instance<GraftMatrixTable> asked(services.registry().Find(GRAFT_MATRIX, kMatrix, kind),
                                         {std::shared_ptr<void>(), services.context()}, {},
                                         creation);
  return ordinal;
}

// Finds the devices of arrays, and names them as the parameter `device` does.
class Locator {
 public:
  explicit Locator(const Host& host) : host_(&host) {}

  std::string DeviceOf(const Array& array) {
    if (array.kind == "cpu") return array.kind;
    if (array.ordinal && array.kind != "gpu") return Name(array.kind, *array.ordinal);
    if (!services_) services_.emplace(*host_);
    std::string problems;
    for (const std::string& kind : host_->registry->Kinds()) {
      if (kind == "cpu" || (array.kind != "gpu" && array.kind != kind)) continue;
      auto [survey, fresh] = problems_.try_emplace(kind);
      if (fresh) survey->second = services_->Survey(kind).problem;
      if (!survey->second.empty()) {
        problems += fmt::format("; {}: {}", kind, survey->second);
      } else if (const int32_t ordinal = AskOwner(array.data, kind, *services_); ordinal >= 0) {
        return Name(kind, ordinal);
      }
    }
    Fail("the array is said to be on a {} device, but none holds the address {}{}", array.kind,
         array.data, problems);
  }

 private:
  static std::string Name(const std::string& kind, int32_t ordinal) {
    return fmt::format("{}:{}", kind, ordinal);
  }

  const Host* host_;
  std::optional<Services> services_;
  std::map<std::string, std::string> problems_;  // by kind, for those that have been surveyed
};

}  // namespace

// An empty array is nowhere.
std::string DeviceOf(std::span<const Array> arrays, const Host& host) {
  Locator locator(host);
  std::string common;
  for (const Array& array : arrays) {
    CheckArray(array);
    if (array.empty()) continue;
    const std::string device = locator.DeviceOf(array);
    if (common.empty()) common = device;
    if (device != common) {
      Fail("some of the arrays are on {} and some on {} (move them to one)", common, device);
    }
  }
  return common.empty() ? "cpu" : common;
}

void CheckSideBySide(std::span<const Array> arrays) {
  if (arrays.empty()) Fail("there are no columns");
  for (size_t place = 0; arrays.size() > 1 && place < arrays.size(); ++place) {
    const Array& array = arrays[place];
    if (array.rows == arrays[0].rows && array.columns == 1) continue;
    Fail("{} is {} x {}, but must be {} x 1", ColumnCalled(array.name, place), array.rows,
         array.columns, arrays[0].rows);
  }
}

Conversion::Conversion(std::span<const Array> arrays, const Host& host)
    : arrays_(arrays), runtime_(DeviceOf(arrays, host), host) {}

void Conversion::UseNames(size_t place, std::vector<std::string>& names) {
  const Array& array = arrays_[place];
  if (!array.words) return;
  std::vector<int32_t> used(array.words->size());
  const GraftForeignArray foreign = ToForeign(array, ArrayOptions().missing);
  const GraftArraysInput input{
      sizeof input, GRAFT_ARRAYS_MARK, 0, &foreign, 1, 0, View(used.data(), std::ssize(used))};
  runtime_.MakeMatrix(kMatrix, {.input = &input});
  std::vector<float>& codes = codes_[place] = NumberWords(*array.words, used, names);
  codes.push_back(kMissing);  // so that even an empty dictionary has an address
}

std::unique_ptr<DMatrix> Conversion::Matrix(int32_t task, int64_t extent,
                                            const ArrayOptions& options) const {
  return Run({sizeof(GraftArraysInput), task, options.copy ? 1 : 0, nullptr, 0, extent, {}},
             options);
}

std::vector<float> Conversion::Floats() const { return Converted<float>(); }

std::vector<int64_t> Conversion::Integers() const { return Converted<int64_t>(); }

template <class T>
std::vector<T> Conversion::Converted() const {
  const int64_t rows = arrays_[0].rows;
  const int64_t columns = arrays_[0].columns * std::ssize(arrays_);
  std::vector<T> result(rows * columns);
  Run({sizeof(GraftArraysInput), GRAFT_ARRAYS_CONVERT, 0, nullptr, 0, 0,
       View<T>::ColumnMajor(result.data(), rows, columns)},
      {});
  return result;
}

std::unique_ptr<DMatrix> Conversion::Run(GraftArraysInput input,
                                         const ArrayOptions& options) const {
  const DefaultFloatEnvironment environment;
  std::vector<GraftForeignArray> foreign;
  foreign.reserve(arrays_.size());
  for (const Array& array : arrays_) {
    const bool values = input.task == GRAFT_ARRAYS_DENSE || &array == &arrays_.back();
    foreign.push_back(ToForeign(array, values ? options.missing : ArrayOptions().missing));
  }
  for (const auto& [place, codes] : codes_) {
    foreign[place].codes = codes.data();
    foreign[place].code_count = std::ssize(codes);
  }
  input.arrays = foreign.data();
  input.count = std::ssize(foreign);
  return runtime_.MakeMatrix(kMatrix,
                             {.input = &input, .paging = {.page_bytes = options.page_bytes}});
}

}  // namespace graft
