#include "bindings.h"

NB_MODULE(_native, module) {
  namespace python = graft::python;
  // A model that a notebook or a traceback still holds at exit is no leak.
  nanobind::set_leak_warnings(false);
  const nanobind::exception<graft::Error> error(module, "GraftError", PyExc_ValueError);
  module.attr("version") = GRAFT_VERSION;
  python::BindHost(module);
  python::BindTeam(module);
  python::BindArrays(module);
  python::BindDataset(module);
  python::BindLearner(module);
  python::BindTraining(module);
}
