// Arrays from Python's protocols: the array interface, DLPack and Arrow.
#include "graft/arrays.h"

#include <span>
#include <string>

#include "bindings.h"
#include "graft/abi/arrow.h"
#include "graft/internal/array_access.h"

namespace graft::python {
namespace {

// Arrow's C stream interface fixes these fields.
struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* private_data;
};

template <class T>
T* Open(const nb::capsule& capsule, const char* name) {
  void* pointer = PyCapsule_GetPointer(capsule.ptr(), name);
  if (pointer == nullptr) throw nb::python_error();
  return static_cast<T*>(pointer);
}

Array FromInterface(const std::string& json, const std::string& kind, nb::object owner) {
  Array array = Array::FromInterface(json, kind);
  array.owner = Hold(std::move(owner));
  return array;
}

Array FromDlpack(const nb::capsule& capsule) {
  auto* tensor = Open<DLManagedTensor>(capsule, "dltensor");
  PyCapsule_SetName(capsule.ptr(), "used_dltensor");
  return Array::FromDlpack(tensor);
}

using ArrowSchemaOwner = std::unique_ptr<ArrowSchema, void (*)(ArrowSchema*)>;

// Each batch's columns. A stream of no batches gives one of no rows.
std::vector<std::vector<Array>> FromArrow(const nb::capsule& capsule) {
  auto* stream = Open<ArrowStream>(capsule, "arrow_array_stream");
  const nb::gil_scoped_release release;
  const auto check = [&](int code) {
    if (code == 0) return;
    const char* reason = stream->get_last_error(stream);
    throw Error(std::string("the Arrow stream failed: ") + (reason != nullptr ? reason : ""));
  };
  std::vector<std::vector<Array>> batches;
  while (true) {
    ArrowSchema schema{};
    check(stream->get_schema(stream, &schema));
    const ArrowSchemaOwner owner(&schema, [](ArrowSchema* left) {
      if (left->release != nullptr) left->release(left);
    });
    ArrowArray batch{};
    check(stream->get_next(stream, &batch));
    if (batch.release != nullptr) {
      batches.push_back(Array::FromArrow(&schema, &batch));
      continue;
    }
    if (!batches.empty()) return batches;
    std::vector<Array> empty;
    for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) {
      empty.push_back({.name = child->name != nullptr ? child->name : ""});
    }
    return {empty};
  }
}

}  // namespace

void BindArrays(nb::module_& module) {
  nb::class_<Array>(module, "Array")
      .def_static("from_interface", FromInterface)
      .def_static("from_dlpack", FromDlpack)
      .def_static("from_arrow", FromArrow)
      .def_rw("name", &Array::name)
      .def("set_words",
           [](Array& array, std::vector<std::string> words) {
             array.words = std::make_shared<const std::vector<std::string>>(std::move(words));
           })
      .def("floats", [](const Array& array) {
        return ToNumpy(Released([&] { return FloatsOf(array, MakeHost()); }),
                       {array.columns, array.rows});
      });
}

}  // namespace graft::python
