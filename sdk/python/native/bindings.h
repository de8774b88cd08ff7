// What the parts of graftboost._native share. graftboost/_native.pyi describes the module.
//
// Every call into the core lets go of the GIL first. The core takes it back to call Python and to
// free an array, perhaps with a lock held, so to wait for that lock with the GIL would deadlock.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "graft/host.h"
#include "learner/learner.h"

namespace graft::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class Work>
decltype(auto) Released(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

// The team that this thread has entered; by default, of this process alone.
Team& ThreadsTeam();

// With that team, the process's registry, and a log that take_messages empties.
Host MakeHost(int threads = 0);

// For a call that trains or predicts.
inline Learner& InTeam(Learner& learner) {
  learner.Join(ThreadsTeam());
  return learner;
}

// A reference that any thread may drop.
inline std::shared_ptr<PyObject> Hold(nb::object object) {
  return {object.release().ptr(), [](PyObject* held) {
            const nb::gil_scoped_acquire acquire;
            Py_DECREF(held);
          }};
}

template <class T>
using Numpy = nb::ndarray<nb::numpy, T>;
template <class T>
using Contiguous = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

// With no copy.
template <class T>
Numpy<T> ToNumpy(std::vector<T> items, std::initializer_list<int64_t> shape) {
  const std::vector<size_t> sizes(shape.begin(), shape.end());
  auto kept = std::make_unique<std::vector<T>>(std::move(items));
  T* data = kept->data();
  const nb::capsule owner(
      kept.release(), [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return {data, sizes.size(), sizes.data(), owner};
}

template <class T>
Numpy<T> ToNumpy(std::vector<T> items) {
  const int64_t count = std::ssize(items);
  return ToNumpy(std::move(items), {count});
}

template <class T>
std::vector<T> ToVector(const Contiguous<T>& items) {
  return {items.data(), items.data() + items.size()};
}

void BindHost(nb::module_& module);
void BindTeam(nb::module_& module);
void BindArrays(nb::module_& module);
void BindDataset(nb::module_& module);
void BindLearner(nb::module_& module);
void BindTraining(nb::module_& module);

}  // namespace graft::python
