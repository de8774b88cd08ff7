#include "tree/ranks/histogram_exchange.h"

#include <algorithm>
#include <bit>

#include "graft/sdk/reduce.h"

namespace graft::tree {
namespace {

constexpr int kWordBits = 64;

// Has the highest bit of any of some magnitudes.
struct Bits {
  uint64_t any = 0;

  GRAFT_HD static Bits Of(int64_t sum) { return {static_cast<uint64_t>(Max(sum, -sum))}; }
  GRAFT_HD void Merge(const Bits& other) { any |= other.any; }
};

// The bins to be sent, cut into runs. An item is a run of one plane.
struct Runs {
  static constexpr int32_t kPacks = GRAFT_GPU ? 1 : 256;  // in a run

  Sums* const* planes;
  const int32_t* sent_bins;
  int32_t bins;
  int32_t fields;  // in a word: the bins of one pack

  GRAFT_HD int32_t packs() const { return (bins + fields - 1) / fields; }
  GRAFT_HD int32_t count() const { return (packs() + kPacks - 1) / kPacks; }

  // Calls visit(the pack's number among all, its plane, its bins, how many those are).
  template <class Visit>
  GRAFT_HD void ForEachPack(int64_t item, const Visit& visit) const {
    const int64_t plane = item / count();
    const auto first = static_cast<int32_t>(item % count() * kPacks);
    const int32_t all = packs();
    for (int32_t pack = first; pack < Min(first + kPacks, all); ++pack) {
      visit(plane * all + pack, planes[plane], sent_bins + pack * fields,
            Min(fields, bins - pack * fields));
    }
  }
};

// How many bits, with the sign, hold any bin's sum over the ranks.
int Width(Context context, Runs runs, int64_t planes) {
  const auto own = Reduce<Bits>(context, planes * runs.count(), [=] GRAFT_HD(int64_t item) {
    Bits bits;
    runs.ForEachPack(item, [&](int64_t, const Sums* plane, const int32_t* bin, int32_t) {
      bits.Merge(Bits::Of(plane[*bin].g));
      bits.Merge(Bits::Of(plane[*bin].h));
    });
    return bits;
  });
  unsigned __int128 bound = 0;
  for (const Bits& rank : FromEachRank(context, own)) bound += rank.any;
  return bound >> (kWordBits - 1) != 0 ? kWordBits
                                       : std::bit_width(static_cast<uint64_t>(bound)) + 1;
}

GRAFT_HD int64_t Pushed(int64_t word, int64_t field, int width) {
  return static_cast<int64_t>((static_cast<uint64_t>(word) << width % kWordBits) + field);
}

// Takes the lowest field, which is signed, off a word.
GRAFT_HD int64_t Pop(int64_t& word, int width) {
  const int64_t field = word << (kWordBits - width) >> (kWordBits - width);
  word = static_cast<int64_t>(static_cast<uint64_t>(word) - field) >> width % kWordBits;
  return field;
}

void Pack(Context context, Runs runs, int64_t planes, Sums* packed) {
  const int width = kWordBits / runs.fields;
  const auto pack = [=] GRAFT_HD(int64_t item) {
    runs.ForEachPack(item, [&](int64_t at, const Sums* plane, const int32_t* bins, int32_t count) {
      Sums words;
      for (int32_t field = count - 1; field >= 0; --field) {
        const Sums bin = plane[bins[field]];
        words = {Pushed(words.g, bin.g, width), Pushed(words.h, bin.h, width)};
      }
      packed[at] = words;
    });
  };
  ForEach(context, planes * runs.count(), pack, Runs::kPacks);
}

void Unpack(Context context, Runs runs, int64_t planes, const Sums* packed) {
  const int width = kWordBits / runs.fields;
  const auto unpack = [=] GRAFT_HD(int64_t item) {
    runs.ForEachPack(item, [&](int64_t at, Sums* plane, const int32_t* bins, int32_t count) {
      Sums words = packed[at];
      for (int32_t field = 0; field < count; ++field) {
        plane[bins[field]] = {Pop(words.g, width), Pop(words.h, width)};
      }
    });
  };
  ForEach(context, planes * runs.count(), unpack, Runs::kPacks);
}

}  // namespace

void HistogramExchange::StartTree(const TreePlan& plan) {
  targets_ = plan.rules.targets;
  std::vector<BinnedColumn> columns(bins_.columns.begin(),
                                    bins_.columns.begin() + bins_.stored_columns);
  std::ranges::sort(columns, {}, &BinnedColumn::feature);
  std::vector<int32_t> sent;
  for (const BinnedColumn& column : columns) {
    if (!Admits(BitsOf(plan.features), column.feature)) continue;
    for (int32_t bin = 0; bin < column.bins; ++bin) sent.push_back(column.first_bin + bin);
  }
  sent_bins_.Upload(sent);
}

void HistogramExchange::Sum(std::span<Sums* const> histograms) {
  if (histograms.empty() || sent_bins_.size() == 0) return;
  std::vector<Sums*> planes;
  for (Sums* histogram : histograms) {
    for (int64_t k = 0; k < targets_; ++k) planes.push_back(histogram + k * bins_.stored_bins);
  }
  planes_.Upload(planes);
  Runs runs{planes_.data(), sent_bins_.data(), static_cast<int32_t>(sent_bins_.size()), 1};
  runs.fields = kWordBits / Width(context_, runs, planes_.size());
  packed_.Resize(planes_.size() * runs.packs());
  Pack(context_, runs, planes_.size(), packed_.data());
  context_.SumOverRanks(packed_.data(), packed_.size(), context_.device());
  Unpack(context_, runs, planes_.size(), packed_.data());
}

}  // namespace graft::tree
