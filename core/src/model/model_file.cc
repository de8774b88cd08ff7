// A model on disk.
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <string>
#include <system_error>

#include "fail.h"
#include "graft/model.h"

namespace graft {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

void CheckCall(bool succeeded) {
  if (!succeeded) throw Error(std::generic_category().message(errno));
}

File Open(const fs::path& path, const char* mode) {
  File file(std::fopen(path.c_str(), mode));
  CheckCall(file != nullptr);
  return file;
}

std::string ReadAll(const File& file) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    CheckCall(std::ferror(file.get()) == 0);
  }
  return bytes;
}

void WriteAll(const File& file, std::string_view bytes) {
  CheckCall(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
  CheckCall(std::fflush(file.get()) == 0);
}

void Replace(const fs::path& path, std::string_view bytes) {
  const fs::file_status old = fs::status(path);
  // Renaming would put a plain file in the place of a device or a pipe.
  if (fs::exists(old) && !fs::is_regular_file(old)) return WriteAll(Open(path, "we"), bytes);

  const fs::path target = fs::exists(old) ? fs::canonical(path) : path;  // a link stays a link
  const fs::path temporary =
      target.parent_path() / fmt::format(".graft-{}-{:x}.tmp", getpid(), std::random_device()());
  const File file = Open(temporary, "wxe");
  try {
    std::error_code unsupported;  // by some file systems
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), unsupported);
    WriteAll(file, bytes);
    CheckCall(fsync(fileno(file.get())) == 0);
    fs::rename(temporary, target);
  } catch (...) {
    unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

void Save(const Model& model, const fs::path& path) {
  const auto fail = [&](std::string_view cause) {
    Fail("{}: cannot save the model: {}", path.string(), cause);
  };
  try {
    Replace(path, path.extension() == ".ubj" ? ToUbjson(model) : ToJson(model));
  } catch (const fs::filesystem_error& error) {
    fail(error.code().message());
  } catch (const Error& error) {
    fail(error.what());
  }
}

Model LoadModel(const fs::path& path) {
  try {
    return ModelFromJson(ReadAll(Open(path, "re")));
  } catch (const Error& error) {
    Fail("{}: cannot load the model: {}", path.string(), error.what());
  }
}

}  // namespace graft
