// Dataset, and each way to make one.
#include <algorithm>
#include <string>

#include "bindings.h"
#include "graft/arrays.h"
#include "graft/batches.h"
#include "graft/binary.h"
#include "graft/binned.h"
#include "graft/page_view.h"

namespace graft::python {
namespace {

// An object with the methods reset and next.
class PythonBatches final : public Batches {
 public:
  explicit PythonBatches(nb::object source) : source_(Hold(std::move(source))) {}

  void Reset() override {
    const nb::gil_scoped_acquire acquire;
    nb::handle(source_.get()).attr("reset")();
  }
  std::optional<Dataset> Next() override {
    const nb::gil_scoped_acquire acquire;
    return nb::cast<std::optional<Dataset>>(nb::handle(source_.get()).attr("next")());
  }

 private:
  std::shared_ptr<PyObject> source_;
};

using Missing = std::variant<int64_t, uint64_t, double>;

ArrayOptions Options(const Missing& missing) {
  return {.missing = std::visit([](auto value) -> long double { return value; }, missing)};
}

// Row by row. The features must be in host memory.
std::vector<float> Features(const Dataset& data) {
  std::vector<float> cells;
  for (int64_t index = 0; index < data.Info().pages; ++index) {
    const PageView page(data.matrix()->ReadPage(index));
    for (int64_t row = 0; row < page.rows(); ++row) {
      for (int64_t column = 0; column < std::ssize(data.Info().columns); ++column) {
        cells.push_back(page.At(row, column));
      }
    }
  }
  return cells;
}

void BindSources(nb::class_<Dataset>& dataset) {
  dataset
      .def_static(
          "from_columns",
          [](const std::vector<Array>& columns, const Missing& missing, int threads) {
            return FromColumns(columns, Options(missing), MakeHost(threads));
          },
          WithoutGil())
      .def_static(
          "from_sparse",
          [](bool by_rows, const Array& offsets, const Array& indices, const Array& values,
             int64_t extent, const Missing& missing, int threads) {
            return (by_rows ? FromCsr : FromCsc)(offsets, indices, values, extent, Options(missing),
                                                 MakeHost(threads));
          },
          WithoutGil())
      .def_static("from_batches",
                  [](nb::object source, int threads) {
                    const auto batches = std::make_shared<PythonBatches>(std::move(source));
                    return Released([&] { return FromBatches(batches, {}, MakeHost(threads)); });
                  })
      .def_static(
          "spill",
          [](nb::object source, const Paging& paging, const std::string& device, int threads) {
            PythonBatches batches(std::move(source));
            return Released([&] { return Spill(batches, paging, device, MakeHost(threads)); });
          })
      .def_static(
          "append", [](std::vector<Dataset> parts) { return Append(std::move(parts), MakeHost()); },
          WithoutGil())
      .def_static(
          "read",
          [](const std::string& path, const std::vector<std::pair<std::string, Role>>& uses,
             const Paging& paging, int threads) {
            FileRequest request{.path = path, .paging = paging};
            for (const auto& [name, role] : uses) request.uses.push_back({name, role});
            return Dataset::Read(request, {}, {}, MakeHost(threads));
          },
          WithoutGil());
}

void BindDerived(nb::class_<Dataset>& dataset) {
  dataset.def("paged", &Dataset::Paged)
      .def(
          "with_fields",
          [](const Dataset& data, const Fields& fields) { return With(data, fields, MakeHost()); },
          WithoutGil())
      .def(
          "take",
          [](const Dataset& data, const Contiguous<int64_t>& rows, const std::string& device) {
            return Take(data, ToVector(rows), device, MakeHost());
          },
          WithoutGil())
      .def(
          "binned",
          [](const Dataset& data, const Parameters& parameters) {
            return Binned(data, parameters, MakeHost());
          },
          WithoutGil())
      .def("binned_like", BinnedLike, WithoutGil())
      .def(
          "save",
          [](const Dataset& data, const std::string& path, const std::string& device) {
            Save(data, path, device, MakeHost());
          },
          WithoutGil());
}

void BindContents(nb::class_<Dataset>& dataset) {
  dataset.def("is_same", &Dataset::Is)
      .def_prop_ro("rows", [](const Dataset& data) { return data.Info().rows; })
      .def_prop_ro("columns", [](const Dataset& data) { return data.Info().columns.size(); })
      .def_prop_ro("classes", [](const Dataset& data) { return data.Info().classes; })
      .def_prop_ro("weighted", [](const Dataset& data) { return !data.Info().weights.empty(); })
      .def("numbers", [](const Dataset& data,
                         const std::string& field) { return ToNumpy(NumbersOf(data, field)); })
      .def("strings",
           [](const Dataset& data, const std::string& field) { return StringsOf(data, field); })
      .def("queries",
           [](const Dataset& data) {
             const auto ids = data.Info().queries;
             std::vector<int64_t> copy(ids.empty() ? 0 : ids.rows());
             for (int64_t row = 0; int64_t& id : copy) id = ids(row++);
             return ToNumpy(std::move(copy));
           })
      .def("group_boundaries", [](const Dataset& data) { return ToNumpy(GroupBoundaries(data)); })
      .def("features", [](const Dataset& data) {
        return ToNumpy(Released([&] { return Features(data); }),
                       {data.Info().rows, std::ssize(data.Info().columns)});
      });
}

}  // namespace

void BindDataset(nb::module_& module) {
  nb::enum_<Role>(module, "Role")
      .value("label", Role::kLabel)
      .value("weight", Role::kWeight)
      .value("qid", Role::kQuery)
      .value("base_margin", Role::kBaseMargin)
      .value("label_lower_bound", Role::kLowerBound)
      .value("label_upper_bound", Role::kUpperBound);
  nb::class_<Paging>(module, "Paging")
      .def("__init__", [](Paging* place, const std::string& cache, int64_t memory_limit) {
        new (place) Paging{cache, memory_limit};
      });
  nb::class_<Dataset> dataset(module, "Dataset");
  BindSources(dataset);
  BindDerived(dataset);
  BindContents(dataset);
}

}  // namespace graft::python
