// A model on disk.
#include <array>
#include <cstdio>
#include <filesystem>
#include <string>

#include "c_file.h"
#include "graft/detail/fail.h"
#include "graft/internal/atomic_file.h"
#include "graft/model.h"

namespace graft {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

void Save(const Model& model, const fs::path& path) {
  About(path.string() + ": cannot save the model", [&] {
    const std::string bytes = path.extension() == ".ubj" ? ToUbjson(model) : ToJson(model);
    AtomicFile file(path);
    file.Write(bytes);
    file.Commit();
  });
}

Model LoadModel(const fs::path& path) {
  try {
    return ModelFromJson(ReadAll(Open(path, "re")));
  } catch (const Error& error) {
    Fail("{}: cannot load the model: {}", path.string(), error.what());
  }
}

}  // namespace graft
