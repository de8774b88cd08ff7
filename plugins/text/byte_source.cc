#include "byte_source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "graft/detail/limits.h"
#include "growing_array.h"
#include "paged/spill_file.h"
#include "paged/transfer.h"

namespace graft::text {
namespace {

constexpr int64_t kBlockBytes = 64 << 10;

void Require(bool succeeded, const std::string& name) {
  if (succeeded) return;
  throw Error(name + ": cannot read the file: " + std::generic_category().message(errno));
}

class File : public ByteSource {
 public:
  explicit File(const std::string& path)
      : name_(NameOf(path)),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    Require(descriptor_ >= 0 && fstat(descriptor_, &opened_) == 0, name_);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() override { close(descriptor_); }

  int64_t size() const override { return opened_.st_size; }

  void Read(int64_t offset, int64_t bytes, char* to) const override {
    if (paged::Transfer(pread, descriptor_, to, bytes, offset)) return;
    Require(errno == 0, name_);
    FailAsChanged(name_);
  }

  void RequireUnchanged() const override {
    struct stat now{};
    Require(fstat(descriptor_, &now) == 0, name_);
    if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
        now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
      FailAsChanged(name_);
    }
  }

  bool IsPlain() const {
    if (!S_ISREG(opened_.st_mode)) return false;
    std::string magic(std::min<int64_t>(size(), 2), '\0');
    Read(0, std::ssize(magic), magic.data());
    return magic != "\x1F\x8B";
  }

  // Hands over the rest of the text, in blocks that are all full but the last. zlib passes on
  // unchanged whatever is not gzip.
  template <class Take>
  void Unpack(const Take& take) const {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> stream(gzdopen(dup(descriptor_), "rb"),
                                                               gzclose);
    Require(stream != nullptr, name_);
    gzbuffer(stream.get(), kBlockBytes);
    std::vector<char> block(kBlockBytes);
    int64_t unended = 0;  // bytes, in whole blocks, since a line last ended
    for (int bytes = 0; (bytes = gzread(stream.get(), block.data(), kBlockBytes)) > 0;) {
      const std::string_view text(block.data(), bytes);
      const bool ends = text.find('\n') != text.npos || text.find('\r') != text.npos;
      unended = ends ? 0 : unended + bytes;
      if (unended > kMaxLineBytes) throw Error(name_ + ": a line is " + LongerThan(kMaxLineBytes));
      take(std::span(text));
    }
    int status = Z_OK;
    gzerror(stream.get(), &status);
    Require(status != Z_ERRNO, name_);
    if (status == Z_OK) return;
    throw Error(name_ + ": the gzip data is " + (status == Z_BUF_ERROR ? "cut short" : "damaged") +
                " (copy or compress the file again)");
  }

 private:
  std::string name_;
  int descriptor_;
  struct stat opened_{};
};

class MemoryCopy : public ByteSource {
 public:
  explicit MemoryCopy(const File& file) {
    file.Unpack([&](std::span<const char> block) {
      bytes_.Resize(bytes_.size() + std::ssize(block));
      std::ranges::copy(block, bytes_.items().last(block.size()).begin());
    });
  }

  int64_t size() const override { return bytes_.size(); }
  void Read(int64_t offset, int64_t bytes, char* to) const override {
    std::copy_n(bytes_.data() + offset, bytes, to);
  }

 private:
  GrowingArray<char> bytes_;
};

class DiskCopy : public ByteSource {
 public:
  DiskCopy(const File& file, Context context, const std::string& cache)
      : context_(context), spill_(cache) {
    file.Unpack([&](std::span<const char> block) {
      blocks_.push_back(spill_.Append(context, std::as_bytes(block)));
      size_ += std::ssize(block);
    });
  }

  int64_t size() const override { return size_; }
  void Read(int64_t offset, int64_t bytes, char* to) const override {
    std::vector<char> block(kBlockBytes);
    for (const int64_t end = offset + bytes; offset < end;) {
      spill_.Read(context_, blocks_[offset / kBlockBytes],
                  std::as_writable_bytes(std::span(block)).data());
      const int64_t count = std::min(end - offset, kBlockBytes - offset % kBlockBytes);
      to = std::copy_n(&block[offset % kBlockBytes], count, to);
      offset += count;
    }
  }

 private:
  Context context_;
  paged::SpillFile spill_;
  std::vector<paged::SpillFile::Block> blocks_;
  int64_t size_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> OpenBytes(Context context, const MatrixRequest& request) {
  auto file = std::make_unique<File>(request.path);
  if (request.path != "-" && file->IsPlain()) return file;
  if (request.paging.on()) return std::make_unique<DiskCopy>(*file, context, request.paging.cache);
  return std::make_unique<MemoryCopy>(*file);
}

std::string NameOf(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string LongerThan(int64_t most_bytes) {
  return "longer than the limit of " + std::to_string(most_bytes >> 20) + " MiB (is it a table?)";
}

void FailAsChanged(const std::string& name) {
  throw Error(name + ": the file changed while it was in use (leave it be until the run ends)");
}

}  // namespace graft::text
