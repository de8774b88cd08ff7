// `graft new-plugin`: copies sdk/scaffold under a new name.
#include <fmt/core.h>
#include <fmt/os.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <filesystem>
#include <string>

#include "commands.h"
#include "console.h"

namespace graft::command {
namespace {

namespace fs = std::filesystem;

struct File {
  const char* name;
  const char* text;
};

constexpr File kScaffold[] = {
#include "scaffold.inc"
};

// It becomes a file's name, a CMake target and a string in the source.
bool IsName(const std::string& name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !name.empty() && name[0] != '-' && std::ranges::all_of(name, allowed);
}

}  // namespace

void NewPlugin(const Arguments& arguments) {
  const fs::path folder = (fs::path(arguments.subject) / "").parent_path();
  const std::string name = folder.filename();
  if (!IsName(name)) {
    throw Error(fmt::format("\"{}\" cannot name a plugin: use letters, digits, _ and -", name));
  }
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error(fmt::format("{} already exists: choose another name", folder.string()));
  }
  fs::create_directories(folder);
  for (const File& file : kScaffold) {
    auto out = fmt::output_file((folder / file.name).string());
    out.print("{}", boost::replace_all_copy(std::string(file.text), "myloss", name));
    out.close();
  }
  Print(fmt::format(R"(The loss is in {0}/loss.h. To build, check and use it:

  cmake -S {0} -B built -DCMAKE_PREFIX_PATH=<where Graft is installed> && cmake --build built
  graft check-plugin built/{1}.cpu.so
  graft train data.csv --label y --model m.json --plugin-dir built objective={1}
)",
                    folder.string(), name));
}

}  // namespace graft::command
