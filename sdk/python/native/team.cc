// Team.
#include "bindings.h"

namespace graft::python {

Team& ThreadsTeam() {
  thread_local Team team;
  return team;
}

void BindTeam(nb::module_& module) {
  nb::class_<Team>(module, "Team")
      .def(nb::init<>())
      .def(
          "__init__",
          [](Team* place, const std::string& collective, bool by_columns,
             const Parameters& parameters) {
            const Split split = by_columns ? Split::kColumns : Split::kRows;
            Released([&] { new (place) Team(collective, split, parameters, MakeHost().registry); });
          })
      .def_prop_ro("rank", &Team::rank)
      .def_prop_ro("size", &Team::size)
      .def("enter", [](const Team& self) { ThreadsTeam() = self; })
      .def("gather",
           [](const Team& self, const nb::bytes& own) {
             const std::string_view bytes(own.c_str(), own.size());
             std::vector<nb::bytes> all;
             for (const std::string& part : Released([&] { return self.Gather(bytes); })) {
               all.emplace_back(part.data(), part.size());
             }
             return all;
           })
      .def(
          "meet", [](const Team& self) { self.Together([] {}); }, WithoutGil())
      .def(
          "abandon", [](const Team& self, const std::string& reason) { self.Abandon(reason); },
          WithoutGil());
}

}  // namespace graft::python
