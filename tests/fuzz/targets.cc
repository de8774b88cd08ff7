#include "fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <stdexcept>

#include "graft/arrays.h"
#include "graft/binary.h"
#include "graft/booster.h"
#include "graft/inspect.h"
#include "graft/internal/array_access.h"
#include "paged/binary_format.h"
#include "paged/checksum.h"
#include "support/files.h"

namespace graft::test {
namespace {

constexpr std::string_view kCsv =
    "a,wood,\"c,d\",y\n1,oak,0.5,yes\n2,\"el\"\"m\",,no\n-3e2,oak,NA,yes\n4,ash,7,maybe\n";
constexpr std::string_view kLibsvm = "1 qid:1 0:1 3:0.5\n0 qid:1 1:-2 # note\n2 qid:2 3:1e9 2:0\n";

const Host& Quiet() {
  static const Host host{.threads = 1, .log = [](LogLevel, std::string_view) {}};
  return host;
}

// Unlike an Error, this is a fault.
void Insist(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

Dataset Read(std::string_view bytes, const char* format, FileRequest request = {}) {
  static const int file = memfd_create("input", 0);
  Insist(
      ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "cannot write the input");
  request.path = "/proc/self/fd/" + std::to_string(file);
  return Dataset::Read(request, format, {}, Quiet());
}

FileRequest Labelled() { return {.uses = {{"y", Role::kLabel}}}; }

std::string Cells(const Dataset& data) {
  std::string cells;
  const auto visit = [&](int64_t row, int32_t column, float value) {
    Insist(row < data.Info().rows && column < std::ssize(data.Info().columns), "a cell is outside");
    cells += std::to_string(row) + ',' + std::to_string(column) + '=' + std::to_string(value) + ' ';
  };
  VisitCells(data, visit, {}, Quiet());
  return cells;
}

// Whatever is read whole is read alike in pages.
void ReadBothWays(std::string_view bytes, const char* format, FileRequest request = {}) {
  const std::string whole = Cells(Read(bytes, format, request));
  request.paging.page_bytes = 64;
  Insist(Cells(Read(bytes, format, request)) == whole, "pages hold other cells");
}

// The first byte chooses the columns' roles.
void RunCsv(std::string_view bytes) {
  if (bytes.empty()) return;
  const std::array<FileRequest, 4> requests{
      FileRequest{}, Labelled(), FileRequest{.uses = {{"-1", Role::kLabel}, {"1", Role::kWeight}}},
      FileRequest{.uses = {{"a", Role::kNumber}, {"wood", Role::kCategory}, {"y", Role::kQuery}},
                  .other_role = Role::kIgnored}};
  ReadBothWays(bytes.substr(1), "csv", requests[bytes[0] & 3]);
}

std::vector<std::string> CsvSeeds() {
  return {"0" + std::string(kCsv), "1" + std::string(kCsv), "3" + std::string(kCsv),
          "27 8 9\n4 5 6\n", "1\xEF\xBB\xBFsep=;\r\nTitle\r\na;y\r\n1,5;2\r\n2,5;3\r\n;\r\n"};
}

// A file's checksums would stop every change at the door, so its body is sealed afresh. The last
// byte counts the sections.
void RunBinary(std::string_view bytes) {
  namespace binary = paged::binary;
  if (bytes.empty() || std::ssize(bytes) > binary::kChunkBytes) return;
  std::string file(bytes.substr(0, bytes.size() - 1));
  const std::vector<uint64_t> words{paged::ChecksumOfBytes(std::as_bytes(std::span(file))),
                                    file.size(), static_cast<uint8_t>(bytes.back())};
  const uint64_t seal = paged::Combine(words);
  file.append(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t));
  file.append(reinterpret_cast<const char*>(&seal), sizeof seal);
  file.append(binary::kMagic.data(), binary::kMagic.size());
  ReadBothWays(file, "graft");
}

std::vector<std::string> BinarySeeds() {
  const TempDirectory folder;
  std::vector<std::string> seeds;
  for (const Dataset& data : {Read(kCsv, "csv", Labelled()), Read(kLibsvm, "libsvm")}) {
    Save(data, folder.path() / "seed", {}, Quiet(), {{"name", "value"}});
    const std::string file = ReadFile(folder.path() / "seed");
    paged::binary::Trailer trailer{};
    std::memcpy(&trailer, &file[file.size() - sizeof trailer], sizeof trailer);
    seeds.push_back(file.substr(0, trailer.body_bytes) + static_cast<char>(trailer.sections));
  }
  return seeds;
}

// Whatever loads can be shown, walked and saved, and then loads as the same.
void RunModel(std::string_view bytes) {
  const Model model = ModelFromJson(bytes);
  if (model.outputs() > 64) return;  // sound, but slow
  Dump(model, DumpFormat::kJson, /*statistics=*/true);
  Importance(model, ImportanceType::kGain);
  const Scorer scorer(model, {}, Quiet());
  const int64_t width = std::ssize(model.columns);
  const int64_t rows = width < 16 ? 130 : 1;  // enough for the batches' kernels
  std::vector<float> cells(rows * width);
  for (size_t at = 0; at < cells.size(); ++at) cells[at] = static_cast<float>(at % 5);
  const std::vector<float> margins(rows * model.outputs());
  const Dataset data = Dataset::Dense({cells.data(), rows, width},
                                      {.base_margins = {margins.data(), rows, model.outputs()}});
  for (const Output output : {Output::kPrediction, Output::kLeaves, Output::kContributions}) {
    scorer.Predict(output == Output::kContributions ? data.Part({0}) : data, output);
  }
  const std::string saved = ToUbjson(model);
  Insist(ToUbjson(ModelFromJson(ToJson(ModelFromJson(saved)))) == ToUbjson(ModelFromJson(saved)),
         "saving changes the model");
  Plain(Slice(model, CourseOf(model).done / 2, model.rounds()));
}

std::vector<std::string> ModelSeeds(std::string (*save)(const Model&)) {
  std::vector<std::string> seeds;
  const Parameters small{{"min_child_weight", "0"}, {"max_depth", "2"}, {"max_cat_to_onehot", "1"}};
  for (const auto& more : Parameters{{"multi_strategy", "multi_output_tree"},
                                     {"one_drop", "true"},
                                     {"lambdarank_unbiased", "true"}}) {
    const Dataset data =
        more.first == "multi_strategy" ? Read(kCsv, "csv", Labelled()) : Read(kLibsvm, "libsvm");
    Parameters parameters = small;
    parameters.push_back(more);
    Booster booster(data, parameters, Quiet());
    booster.AddValidation("valid", data);
    Schedule schedule;
    schedule.rounds = 3;
    schedule.checkpoint_every = 2;
    schedule.on_checkpoint = [&](const Model& checkpoint) { seeds.push_back(save(checkpoint)); };
    booster.Train(schedule);
  }
  return seeds;
}

// The addresses are the caller's word, so nothing is read from them.
void RunInterface(std::string_view bytes) {
  const char* kind = bytes.size() % 2 == 0 ? "cpu" : "cuda";
  const Array array = Array::FromInterface(bytes, kind);
  Insist(array.rows >= 0 && array.columns >= 0, "a negative size");
}

std::vector<std::string> InterfaceSeeds() {
  return {R"({"data":[4096,true],"shape":[3,2],"strides":[-8,4],"typestr":">f4","version":3})",
          R"({"data":[64,false],"shape":[9],"strides":null,"typestr":"<i8","stream":1,)"
          R"("mask":{"data":[128,true],"shape":[9],"typestr":"|t1"}})"};
}

}  // namespace

std::span<const FuzzTarget> FuzzTargets() {
  static constexpr FuzzTarget kTargets[] = {
      {"csv", RunCsv, CsvSeeds},
      {"libsvm", [](std::string_view bytes) { ReadBothWays(bytes, "libsvm"); },
       [] { return std::vector<std::string>{std::string(kLibsvm), "1:2 5:1\r\n0:1\r\n"}; }},
      {"binary", RunBinary, BinarySeeds},
      {"json", RunModel, [] { return ModelSeeds(ToJson); }},
      {"ubjson", RunModel, [] { return ModelSeeds(ToUbjson); }},
      {"interface", RunInterface, InterfaceSeeds}};
  return kTargets;
}

}  // namespace graft::test
