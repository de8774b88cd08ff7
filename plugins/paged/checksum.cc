#include "paged/checksum.h"

#include <string>

#include "paged/packing.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace graft::paged {
namespace {

template <class T>
uint64_t Checksum(Context context, View<const T> array) {
  constexpr int64_t kBlockItems = 1 << 16;
  if (array.empty()) return 0;
  const int64_t block = CeilDiv(kBlockItems, array.columns());
  std::vector<uint64_t> checksums(CeilDiv(array.rows(), block));
  std::vector<std::vector<T>> scratch(context.threads());
  context.ParallelBlocks(array.rows(), block, [&](int64_t begin, int64_t end, int worker) {
    checksums[begin / block] =
        ChecksumOfBytes(std::as_bytes(Packed(array.Rows(begin, end - begin), scratch[worker])));
  });
  return Combine(checksums);
}

uint64_t Checksum(std::span<const std::string> names) {
  uint64_t checksum = 0;
  for (const std::string& name : names) {
    checksum = XXH3_64bits_withSeed(name.data(), name.size(), checksum);
  }
  return checksum;
}

}  // namespace

uint64_t ChecksumOfBytes(std::span<const std::byte> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

uint64_t ChecksumOfFeatures(Context context, const Page& page) {
  if (page.layout == GRAFT_DENSE) return Checksum<float>(context, page.values);
  std::vector<int64_t> offsets;
  const Page own = Trimmed(page, offsets);
  return Combine({Checksum<float>(context, own.values), Checksum<int64_t>(context, own.offsets),
                  Checksum<int32_t>(context, own.indices)});
}

uint64_t ChecksumOfRowInfo(Context context, const RowInfo& info) {
  return Combine({Checksum(context, info.labels), Checksum(info.classes),
                  Checksum(context, info.weights), Checksum(context, info.base_margins),
                  Checksum(context, info.label_bounds), Checksum(context, info.queries)});
}

uint64_t ChecksumOfColumns(const std::vector<Column>& columns) {
  std::vector<uint64_t> checksums;
  for (const Column& column : columns) {
    checksums.insert(checksums.end(), {Checksum({&column.name, 1}), uint64_t{column.categorical},
                                       Checksum(column.categories)});
  }
  return Combine(checksums);
}

}  // namespace graft::paged
