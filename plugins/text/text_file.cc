#include "text_file.h"

#include <algorithm>

#include "paged/binary_format.h"

namespace graft::text {
namespace {

constexpr size_t kAbsent = std::string_view::npos;
constexpr int64_t kBlockBytes = 64 << 10;

}  // namespace

// The offset that follows the last character to pass the test, or else the extent's start.
template <class Test>
int64_t TextFile::AfterLast(Extent extent, const Test& test) const {
  for (int64_t end = extent.end; end > extent.begin; end -= kBlockBytes) {
    const std::string block = Read({std::max(extent.begin, end - kBlockBytes), end});
    const auto found = std::find_if(block.rbegin(), block.rend(), test);
    if (found != block.rend()) return end - (found - block.rbegin());
  }
  return extent.begin;
}

TextFile::TextFile(Context context, const MatrixRequest& request)
    : name_(NameOf(request.path)), bytes_(OpenBytes(context, request)) {
  const std::string top = Read({0, std::min(bytes_->size(), kBlockBytes)});
  if (top.starts_with("\xFF\xFE") || top.starts_with("\xFE\xFF")) {
    Report({0, "the file is UTF-16 (save it as UTF-8)"});
  }
  if (top.starts_with(
          std::string_view(paged::binary::kMagic.data(), paged::binary::kMagic.size()))) {
    throw Error(name_ + ": this is a binary matrix, not text (pass --format graft)");
  }
  if (const size_t zero = top.find('\0'); zero != kAbsent) {
    Report({static_cast<int64_t>(zero),
            "a zero byte: the file is neither plain text nor gzip (export a workbook or Parquet "
            "as CSV; unpack an archive; or save the text as UTF-8)"});
  }
  text_ = TrimEnd({top.starts_with("\xEF\xBB\xBF") ? 3 : 0, bytes_->size()});
}

std::string TextFile::Read(Extent extent) const {
  std::string bytes(extent.end - extent.begin, '\0');
  bytes_->Read(extent.begin, std::ssize(bytes), bytes.data());
  return bytes;
}

Lines TextFile::ReadLines(Extent wanted, int64_t limit, std::string& buffer,
                          int64_t most_spare) const {
  int64_t held = 0;
  for (int64_t spare = 1 << 10;; spare = std::min(spare * 4, most_spare)) {
    const int64_t size = std::min(wanted.end + spare, limit) - wanted.begin;
    if (std::ssize(buffer) <= size) buffer.resize(size + 1);
    bytes_->Read(wanted.begin + held, size - held, &buffer[held]);
    held = size;
    if (wanted.begin + size == limit) {
      buffer[size] = '\n';
      return {std::string_view(buffer.data(), size + 1), wanted.begin};
    }
    // A CR at the very end may be half of a CRLF.
    const std::string_view text(buffer.data(), buffer[size - 1] == '\r' ? size - 1 : size);
    const auto whole = static_cast<int64_t>(text.find_last_of("\r\n") + 1);
    if (wanted.begin + whole >= wanted.end) return {text.substr(0, whole), wanted.begin};
    if (spare < most_spare) continue;
    Fail(wanted.begin + whole, "the line is {}", LongerThan(most_spare));
  }
}

Extent TextFile::TrimEnd(Extent extent, std::string_view characters) const {
  return {extent.begin, AfterLast(extent, [&](char c) { return characters.find(c) == kAbsent; })};
}

Extent TextFile::LastLine(Extent extent) const {
  // Any line that starts further back is refused when it is read.
  extent.begin = std::max(extent.begin, extent.end - kMaxLineBytes - kBlockBytes);
  return {AfterLast(extent, IsLineEnd), extent.end};
}

std::string TextFile::PlaceOf(int64_t offset) const {
  int64_t line = 1;
  char before = '\0';
  for (int64_t begin = 0; begin < offset; begin += kBlockBytes) {
    for (const char c : Read({begin, std::min(begin + kBlockBytes, offset)})) {
      if (c == '\r' || (c == '\n' && before != '\r')) ++line;
      before = c;
    }
  }
  return fmt::format("{}:{}", name_, line);
}

void TextFile::Report(const Fault& fault) const {
  RequireUnchanged();
  throw Error(fmt::format("{}: {}", PlaceOf(fault.offset), fault.what()));
}

}  // namespace graft::text
