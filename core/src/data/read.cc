// Dataset::Read: finds a file's reader, and what to tell it.
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <optional>

#include "data/binary.h"
#include "graft/dataset.h"
#include "graft/detail/fail.h"
#include "graft/detail/parse_number.h"
#include "graft/internal/agreement.h"
#include "graft/internal/uri.h"
#include "graft/runtime.h"
#include "parameters/names.h"
#include "parameters/values.h"
#include "runtime/instance.h"
#include "team/file_shares.h"
#include "team/steps.h"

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

Host Alone(Host host) {
  host.threads = Runtime("", host).context().threads();
  host.team = {};
  return host;
}

// This rank's share of one file; or with `is_own`, all of its own.
Dataset ReadShare(const Component& reader, const MatrixRequest& request,
                  const Parameters& parameters, bool is_own, const Host& host) {
  const Runtime runtime("", host);
  const Context context = runtime.context();
  std::string name = request.path == "-" ? "standard input" : request.path;
  if (context.ranks() == 1)
    return Dataset(runtime.MakeMatrix(reader.name, request, parameters), name);

  if (request.path == "-") Fail("several ranks cannot share standard input: give a file");
  if (!is_own) RequireSameFile(host.team, request, parameters);
  std::shared_ptr<DMatrix> matrix =
      (is_own ? Runtime("", Alone(host)) : runtime).MakeMatrix(reader.name, request, parameters);
  if (is_own && context.shares_rows()) {
    matrix = About(name, [&] { return LikeOtherFiles(matrix, runtime); });
  } else if (!is_own) {
    if (!IsJoint(reader, context)) matrix = About(name, [&] { return OwnBlock(matrix, runtime); });
    const int64_t before = ShareOfRows(context, matrix->Info().rows).first;
    if (before > 0) name += fmt::format(", after its first {} rows", before);
  }
  return Dataset(matrix, name);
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

Dataset Dataset::Read(const FileRequest& request, std::string_view format,
                      const Parameters& parameters, const Host& host) {
  return Jointly(host.team, [&] {
    const std::string path = OwnPath(host.team, request.path);
    const Uri uri = ParseUri(path);
    const Component& reader = ReaderOf(uri, format, *host.registry);
    MatrixRequest plain{.path = uri.path,
                        .uses = request.uses,
                        .other_role = request.other_role,
                        .paging = request.paging};
    if (!uri.cache.empty()) plain.paging.cache = uri.cache;
    Parameters all = parameters;
    About(path, [&] { TakeQuery(uri.query, reader, plain, all); });
    const bool is_own = uri.path != ParseUri(request.path).path;
    return WithSavedTypes(ReadShare(reader, plain, all, is_own, host), host).Paged(plain.paging);
  });
}

}  // namespace graft
