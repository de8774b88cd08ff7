// Dataset::Read: finds a file's reader, and what to tell it.
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <optional>

#include "data/binary.h"
#include "fail.h"
#include "graft/dataset.h"
#include "graft/runtime.h"
#include "graft/uri.h"
#include "parameters/names.h"
#include "parameters/values.h"
#include "parse_number.h"

namespace graft {
namespace {

std::string ByExtension(const std::string& path, Registry& registry) {
  std::filesystem::path name = boost::to_lower_copy(path, std::locale::classic());
  if (name.extension() == ".gz") name = name.stem();
  for (const Component* reader : registry.Components("")) {
    if (reader->interface_id == GRAFT_MATRIX &&
        IsCalled(name.extension().string(), reader->name, reader->aliases)) {
      return reader->name;
    }
  }
  return "csv";
}

// XGBoost counts the columns of a file with no header from 0, and Graft from 1.
ColumnUse UseOf(const std::string& key, const std::string& value, Role role) {
  const std::optional<uint32_t> column = ParseNumber<uint32_t>(value);
  if (!column) Fail("{}={}: it must be a column's position, from 0", key, value);
  return {std::to_string(uint64_t{*column} + 1), role};
}

void TakeQuery(const Parameters& query, const Component& reader, MatrixRequest& request,
               Parameters& parameters) {
  for (const auto& [key, value] : query) {
    if (Declares(DeclaredBy(reader), key)) {
      parameters.emplace_back(key, value);
    } else if (key == "label_column" || key == "weight_column") {
      request.uses.push_back(
          UseOf(key, value, key == "label_column" ? Role::kLabel : Role::kWeight));
    } else if (key != "format") {
      std::vector<std::string> known{"format", "label_column", "weight_column"};
      for (const GraftParameter& taken : DeclaredBy(reader)) known.emplace_back(taken.name);
      Fail("the reader {} has no parameter \"{}\"{}", reader.name, key, Suggestion(key, known));
    }
  }
}

}  // namespace

const Component& ReaderOf(const Uri& uri, std::string_view format, Registry& registry) {
  const Component* reader = format.empty() ? nullptr : &registry.Find(GRAFT_MATRIX, format, "");
  for (const auto& [key, value] : uri.query) {
    if (key != "format") continue;
    const Component* named = &registry.Find(GRAFT_MATRIX, value, "");
    if (reader != nullptr && reader != named) {
      Fail("{}: the formats {} and {} disagree: give one of them", uri.path, reader->name, value);
    }
    reader = named;
  }
  return reader != nullptr ? *reader
                           : registry.Find(GRAFT_MATRIX, ByExtension(uri.path, registry), "");
}

Dataset Dataset::Read(const MatrixRequest& request, std::string_view format,
                      const Parameters& parameters, const Host& host) {
  const Uri uri = ParseUri(request.path);
  const Component& reader = ReaderOf(uri, format, *host.registry);
  MatrixRequest plain = request;
  plain.path = uri.path;
  if (!uri.cache.empty()) plain.paging.cache = uri.cache;
  Parameters all = parameters;
  About(request.path, [&] { TakeQuery(uri.query, reader, plain, all); });
  const Dataset data(Runtime("", host).MakeMatrix(reader.name, plain, all),
                     plain.path == "-" ? "standard input" : plain.path);
  return WithSavedTypes(data, host).Paged(plain.paging);
}

}  // namespace graft
