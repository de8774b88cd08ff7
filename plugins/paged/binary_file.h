// A .graft file's sections. No byte is handed over before its checksum has been compared.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graft/context.h"
#include "paged/binary_format.h"

namespace graft::paged {

class BinaryFile {
 public:
  // Room for what is fetched from a file that is not mapped: whole chunks, from `begin` to `end`.
  struct Window {
    std::vector<std::byte> bytes;
    int64_t begin = 0;
    int64_t end = 0;
  };

  // Checks the header, the trailer and the directory.
  BinaryFile(Context context, std::string path);

  std::span<const binary::Section> sections() const { return sections_; }

  // Maps the whole, and checks it. A later call checks it again if the file has been written to.
  void Map();

  // Some of a section's items: in the mapping, or else in the window until its next use.
  template <class T>
  std::span<const T> Fetch(const binary::Section& section, int64_t first, int64_t count,
                           Window& window) const {
    Require(section.item_bytes == sizeof(T), "a section has items of the wrong size");
    Require(first >= 0 && count >= 0 && count <= section.items() - first, "a section is too short");
    constexpr int64_t kItem = sizeof(T);
    return {
        reinterpret_cast<const T*>(Bytes(section.offset + first * kItem, count * kItem, window)),
        static_cast<size_t>(count)};
  }

  // For what the checksums let through, which only a faulty writer can have made.
  void Require(bool holds, std::string_view fault) const {
    if (!holds) FailDamaged(fault);
  }

 private:
  struct Descriptor {
    explicit Descriptor(int opened) : number(opened) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();
    int number;
  };
  struct Unmap {
    int64_t bytes;
    void operator()(std::byte* mapping) const;
  };

  void ReadHeader(int64_t size) const;
  binary::Trailer ReadChecksums(int64_t size);
  void ReadDirectory(int64_t count);

  struct stat Status() const;
  void Read(int64_t offset, std::span<std::byte> to) const;
  void Verify(int64_t offset, std::span<const std::byte> chunk) const;
  const std::byte* Bytes(int64_t offset, int64_t count, Window& window) const;
  [[noreturn]] void FailDamaged(std::string_view fault) const;
  [[noreturn]] void FailCall() const;

  Context context_;
  std::string path_;
  Descriptor descriptor_;
  int64_t body_bytes_ = 0;
  std::vector<uint64_t> checksums_;
  std::vector<binary::Section> sections_;
  std::unique_ptr<std::byte, Unmap> mapping_;
  timespec verified_{};  // when the mapped file was last written, as of its last check
};

}  // namespace graft::paged
