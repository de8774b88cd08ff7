#include "graft/binary.h"

#include <fmt/ranges.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <vector>

#include "arrays/described_matrix.h"
#include "data/binary.h"
#include "data/host_matrix.h"
#include "graft/arrays.h"
#include "graft/detail/fail.h"
#include "graft/detail/sink.h"
#include "graft/internal/atomic_file.h"
#include "graft/runtime.h"

namespace graft {
namespace {

constexpr const char* kTypesNote = "graft.feature_types";

class Noted final : public DMatrix {
 public:
  Noted(DMatrix& source, const Notes& notes) : source_(source) {
    for (const auto& [name, value] : notes) {
      strings_.insert(strings_.end(), {name.c_str(), value.c_str()});
    }
    strings_.push_back(nullptr);
  }

  const MatrixInfo& Info() const override { return source_.Info(); }
  Page ReadPage(int64_t index) override { return source_.ReadPage(index); }
  const void* Native(std::string_view layout) const override {
    return layout == GRAFT_NOTES_LAYOUT ? static_cast<const void*>(strings_.data()) : nullptr;
  }

 private:
  DMatrix& source_;
  std::vector<const char*> strings_;
};

Notes NotesIn(const DMatrix& matrix) {
  Notes notes;
  const auto* at = static_cast<const char* const*>(matrix.Native(GRAFT_NOTES_LAYOUT));
  for (; at != nullptr && *at != nullptr; at += 2) notes.emplace(at[0], at[1]);
  return notes;
}

}  // namespace

void Save(const Dataset& data, const std::filesystem::path& path, std::string_view device,
          const Host& host, const Notes& notes) {
  About(path.string() + ": cannot save the matrix", [&] {
    const Runtime runtime(device, host);
    AtomicFile file(path);
    const GraftSink sink{sizeof sink, &file, [](void* self, const void* bytes, int64_t count) {
                           const std::string_view piece(static_cast<const char*>(bytes), count);
                           return Guard([&] { static_cast<AtomicFile*>(self)->Write(piece); });
                         }};
    HostMatrix on_host(data, runtime.context());
    Notes all = notes;
    if (const auto* described = DescribedMatrix::Of(*data.matrix());
        described != nullptr && !described->types.empty()) {
      all[kTypesNote] = fmt::format("{}", fmt::join(described->types, ","));
    }
    Noted source(on_host, all);
    runtime.MakeMatrix("graft_writer", {.source = &source, .input = &sink});
    file.Commit();
  });
}

Notes NotesOf(const Dataset& data) {
  Notes notes = NotesIn(*data.matrix());
  notes.erase(kTypesNote);
  return notes;
}

Dataset WithSavedTypes(const Dataset& data, const Host& host) {
  const Notes notes = NotesIn(*data.matrix());
  if (!notes.contains(kTypesNote)) return data;
  std::vector<std::string> types;
  boost::split(types, notes.at(kTypesNote), boost::is_any_of(","));
  return With(data, {{"feature_type", types}}, host);
}

}  // namespace graft
