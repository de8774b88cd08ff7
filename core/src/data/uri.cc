#include "graft/internal/uri.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/split.hpp>
#include <filesystem>
#include <system_error>
#include <vector>

#include "graft/detail/fail.h"

namespace graft {
namespace {

constexpr size_t kAbsent = std::string::npos;

bool NamesFile(const std::string& path) {
  std::error_code absent;
  const std::filesystem::file_status status = std::filesystem::status(path, absent);
  return path == "-" || (exists(status) && !is_directory(status));
}

size_t EndOfPath(const std::string& text) {
  if (NamesFile(text)) return text.size();
  for (size_t end = text.size(); end-- > 0;) {
    if ((text[end] == '?' || text[end] == '#') && NamesFile(text.substr(0, end))) return end;
  }
  // The file is absent, or its reader takes names that are not files'.
  const size_t query = text.rfind('?', text.find("format="));
  return query != kAbsent && text.find("format=") != kAbsent ? query : text.size();
}

}  // namespace

std::string OwnPath(const Team& team, std::string path) {
  boost::replace_all(path, "{rank}", std::to_string(team.rank()));
  return path;
}

Uri ParseUri(const std::string& text) {
  const size_t end = EndOfPath(text);
  const size_t hash = std::min(text.find('#', end), text.size());
  Uri uri{text.substr(0, end)};
  if (hash < text.size()) uri.cache = text.substr(hash + 1);
  if (uri.cache.find("?format=") != kAbsent) {
    Fail("{}: the cache comes last, as in file?format=libsvm#cache", text);
  }
  std::vector<std::string> items;
  if (end < hash) boost::split(items, text.substr(end + 1, hash - end - 1), boost::is_any_of("&"));
  for (const std::string& item : items) {
    if (item.empty()) continue;
    const size_t equals = item.find('=');
    if (equals == kAbsent) {
      Fail("{}: \"{}\" has no value (write file?name=value&name=value#cache)", text, item);
    }
    uri.query.emplace_back(item.substr(0, equals), item.substr(equals + 1));
  }
  return uri;
}

}  // namespace graft
