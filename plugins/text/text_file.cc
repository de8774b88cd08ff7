#include "text_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace graft::text {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

std::string ReadBytes(const std::string& path) {
  const auto check = [&](bool succeeded) {
    if (succeeded) return;
    const std::string cause = std::generic_category().message(errno);
    throw Error(fmt::format("{}: cannot read the file: {}", path, cause));
  };
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"), close);
  check(file != nullptr);

  std::error_code unsized;  // as a pipe is
  const uintmax_t size = std::filesystem::file_size(path, unsized);
  std::string bytes;
  for (size_t step = unsized ? 1 << 16 : size + 1; std::feof(file.get()) == 0; step *= 2) {
    const size_t held = bytes.size();
    bytes.resize(held + step);
    bytes.resize(held + std::fread(&bytes[held], 1, step, file.get()));
    check(std::ferror(file.get()) == 0);
  }
  return bytes;
}

}  // namespace

TextFile::TextFile(std::string path) : path_(std::move(path)), bytes_(ReadBytes(path_)) {
  bytes_.push_back('\n');
  std::string_view all = bytes_;
  if (all.starts_with("\xFF\xFE") || all.starts_with("\xFE\xFF")) {
    Fail(all.data(), "the file is UTF-16 (save it as UTF-8)");
  }
  if (const size_t zero = all.find('\0'); zero != kAbsent) {
    Fail(&all[zero], "a zero byte: the file is not plain text (unpack it, or save it as UTF-8)");
  }
  if (all.starts_with("\xEF\xBB\xBF")) all.remove_prefix(3);

  const size_t first = all.find_first_not_of(" \t\r\n");
  if (first == kAbsent) return;
  text_ = all.substr(first, all.find('\n', all.find_last_not_of(" \t\r\n")) + 1 - first);
  if (Trim(text_.substr(0, text_.find('\n'))).find('\r') != kAbsent) {
    Fail(text_.data(), "lines end in CR alone (save the file with LF or CRLF line endings)");
  }
}

void TextFile::FailAt(const char* at, const std::string& message) const {
  throw Error(fmt::format("{}:{}: {}", path_, 1 + std::count(bytes_.data(), at, '\n'), message));
}

bool IsUtf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    const utf::code_point code = utf::utf_traits<char>::decode(at, text.data() + text.size());
    if (code == utf::illegal || code == utf::incomplete) return false;
  }
  return true;
}

bool EqualsIgnoringCase(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string Quote(std::string_view text) {
  constexpr size_t kLongest = 60;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace graft::text
