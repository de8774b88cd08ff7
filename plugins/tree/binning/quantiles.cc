#include "tree/binning/quantiles.h"

#include <algorithm>
#include <utility>

#include "graft/ranks.h"
#include "tree/binning/source.h"
#include "tree/random.h"

namespace graft::tree {
namespace {

constexpr float kNoValue = std::numeric_limits<float>::infinity();  // sorts after all values

// Those of this rank's rows that are in the sample, rising.
std::vector<uint32_t> SampleRows(Context context, Share rows) {
  constexpr int64_t kBlock = 1 << 18;
  const uint64_t key = StartingAt(Derive(0, Purpose::kCuts), rows.first);
  // A quarter to spare is over a hundred standard deviations.
  const Subset likely = Subset::WithChance(key, std::min(1.0, 1.25 * kSampleRows / rows.total));
  std::vector<std::vector<uint32_t>> blocks(CeilDiv(rows.count, kBlock));
  context.ParallelBlocks(rows.count, kBlock, [&](int64_t begin, int64_t end, int) {
    std::vector<uint32_t> found;
    for (int64_t row = begin; row < end; ++row) {
      if (likely.Has(row)) found.push_back(row);
    }
    blocks[begin / kBlock] = std::move(found);
  });
  std::vector<uint32_t> sample;
  for (const auto& block : blocks) sample.insert(sample.end(), block.begin(), block.end());
  if (rows.total <= kSampleRows) return sample;

  std::vector<uint32_t> draws(sample.size());
  std::ranges::transform(sample, draws.begin(), [&](uint32_t row) { return Draw(key, row); });
  draws = Concatenated(context, std::move(draws));
  const auto last = draws.begin() + std::min(kSampleRows, std::ssize(draws)) - 1;
  std::ranges::nth_element(draws, last);
  const Subset lowest{key, *last};
  std::erase_if(sample, [&](uint32_t row) { return !lowest.Has(row); });
  return sample;
}

// One column's share of a batch.
struct Segment {
  int32_t feature = 0;
  int32_t first_value = 0;
  int32_t capacity = 0;
  int32_t first_own = 0;  // where, among those, this rank's values go
  uint32_t stored = 0;    // of its sampled rows' cells
  int32_t first_cut = 0;
  int32_t limit = 0;
};

// A column's sampled values, rising: the stored ones, with the zeros that CSR left out among them.
class SortedColumn {
 public:
  GRAFT_HD SortedColumn(const float* values, int32_t capacity, int32_t unstored_zeros)
      : values_(values),
        zeros_(unstored_zeros),
        negatives_(PartitionPoint(0, capacity, [&](int32_t i) { return values[i] < 0; })),
        size_(zeros_ +
              PartitionPoint(0, capacity, [&](int32_t i) { return values[i] < kNoValue; })) {}

  GRAFT_HD int32_t size() const { return size_; }
  GRAFT_HD float operator[](int32_t rank) const {
    if (rank < negatives_) return values_[rank];
    return rank < negatives_ + zeros_ ? 0 : values_[rank - zeros_];
  }

 private:
  const float* values_;
  int32_t zeros_;
  int32_t negatives_;
  int32_t size_;
};

// Each bin aims at an equal share of the values that are left, and ends before the run of equal
// values at which it aimed; or after it, if the bin began with that run. So a frequent value gets
// a bin to itself, and the bins that it would have swallowed go to the rest.
GRAFT_HD void PickCuts(const SortedColumn& sorted, int32_t limit, float* lower) {
  int32_t start = 0;
  for (int32_t bin = 0; bin < limit && start < sorted.size(); ++bin) {
    lower[bin] = sorted[start];
    const int32_t aim = start + Max(1, (sorted.size() - start) / (limit - bin));
    if (aim == sorted.size()) return;
    const float value = sorted[aim];
    if (sorted[aim - 1] < value) {
      start = aim;
    } else if (sorted[start] < value) {
      start = PartitionPoint(start, aim, [&](int32_t rank) { return sorted[rank] < value; });
    } else {
      start =
          PartitionPoint(aim, sorted.size(), [&](int32_t rank) { return sorted[rank] <= value; });
    }
  }
}

struct Batch {
  Segment* segments;
  int32_t count;
  float* values;

  GRAFT_ON_DEVICE void Put(const Segment& segment, uint32_t place, float value) const {
    values[segment.first_value + segment.first_own + place] =
        IsMissing(value) ? kNoValue : Canonical(value);
  }
};

// `rows` are this page's part of the sample. In a dense source they start at `first` in each
// segment.
void Gather(Context context, const Page& page, bool dense_source, const uint32_t* rows,
            int64_t first, int64_t count, Batch batch) {
  const PageView view(page);
  const int64_t first_row = page.first_row;
  if (dense_source) {
    const auto gather = [=] GRAFT_ON_DEVICE(int64_t begin, int32_t size, int32_t index) {
      const Segment segment = batch.segments[index];
      for (int64_t place = begin; place < begin + size; ++place) {
        batch.Put(segment, first + place, view.At(rows[place] - first_row, segment.feature));
      }
    };
    ForEachColumnRun<kCachedRows>(context, count, batch.count, gather);
    return;
  }
  ForEach(context, count, [=] GRAFT_ON_DEVICE(int64_t place) {
    const RowView cells = view.Row(rows[place] - first_row);
    int32_t at = 0;
    for (int32_t entry = cells.Seek(batch.segments[0].feature); entry < cells.size; ++entry) {
      const int32_t feature = cells.column(entry);
      at = PartitionPoint(at, batch.count,
                          [&](int32_t i) { return batch.segments[i].feature < feature; });
      if (at == batch.count) return;
      Segment& segment = batch.segments[at];
      if (segment.feature == feature) {
        batch.Put(segment, AtomicAdd(segment.stored, 1), cells.value(entry));
      }
    }
  });
}

// Gives each rank the values that the others have put in their places. Flipped so, a place with no
// value has no bits, and a sum is a union. `count` is even.
void Pool(Context context, float* values, int64_t count) {
  auto* words = reinterpret_cast<uint64_t*>(values);
  const uint64_t none = BitCast<uint32_t>(kNoValue) * (uint64_t{1} << 32 | 1);
  const auto flip = [=] GRAFT_ON_DEVICE(int64_t word) { words[word] ^= none; };
  ForEach(context, count / 2, flip);
  context.SumOverRanks(words, count / 2, context.device());
  ForEach(context, count / 2, flip);
}

// The segments' cuts, one after another, each padded to its limit with kNoValue.
std::vector<float> CutBatch(Context context, DMatrix& source, const Census& census,
                            std::span<const uint32_t> sample, const Buffer<uint32_t>& device_sample,
                            std::span<const Segment> segments) {
  std::vector<int32_t> starts{0};
  for (const Segment& segment : segments) starts.push_back(segment.first_value + segment.capacity);
  const Buffer<Segment> device_segments(context, segments);
  const Buffer<float> values = Filled(context, starts.back() + starts.back() % 2, kNoValue);
  const Batch batch{device_segments.data(), static_cast<int32_t>(segments.size()), values.data()};
  ForEachPage(context, source, [&](const Page& page) {
    const int64_t first = std::ranges::lower_bound(sample, page.first_row) - sample.begin();
    const int64_t end =
        std::ranges::lower_bound(sample, page.first_row + page.rows) - sample.begin();
    Gather(context, page, census.dense, device_sample.data() + first, first, end - first, batch);
  });
  const Buffer<int64_t> unstored_zeros(context, batch.count);
  int64_t* zeros = unstored_zeros.data();
  const bool hides_zeros = census.absent_is_zero && !census.dense;
  const int64_t rows = std::ssize(sample);
  ForEach(context, batch.count, [=] GRAFT_ON_DEVICE(int64_t index) {
    zeros[index] = hides_zeros ? rows - batch.segments[index].stored : 0;
  });
  if (context.shares_rows()) {
    context.SumOverRanks(zeros, batch.count, context.device());
    Pool(context, values.data(), values.size());
  }
  SortSegments(context, values.data(), starts);

  const Buffer<float> all_cuts =
      Filled(context, segments.back().first_cut + segments.back().limit, kNoValue);
  float* cuts = all_cuts.data();
  const auto cut = [=] GRAFT_ON_DEVICE(int64_t index) {
    const Segment& segment = batch.segments[index];
    const SortedColumn sorted(batch.values + segment.first_value, segment.capacity,
                              static_cast<int32_t>(zeros[index]));
    PickCuts(sorted, segment.limit, cuts + segment.first_cut);
  };
  ForEach(context, batch.count, cut, 8 * segments[0].limit);
  return all_cuts.Download();
}

// Each with room for every rank's sampled values.
std::vector<Segment> SizeSegments(Context context, const Census& census,
                                  std::span<const int32_t> features, int64_t sampled_rows) {
  std::vector<Segment> segments;
  std::vector<int32_t> own;
  for (const int32_t feature : features) {
    segments.push_back({.feature = feature});
    own.push_back(static_cast<int32_t>(std::min(sampled_rows, census.columns[feature].stored)));
  }
  for (int rank = 0; const std::vector<int32_t>& room : FromEachRank(context, own)) {
    for (size_t at = 0; at < room.size(); ++at) {
      if (rank == context.rank()) segments[at].first_own = segments[at].capacity;
      segments[at].capacity += room[at];
    }
    ++rank;
  }
  return segments;
}

}  // namespace

std::vector<std::vector<float>> Quantiles(Context context, DMatrix& source, const Census& census,
                                          std::span<const int32_t> features,
                                          std::span<const int32_t> limits, int64_t batch_values) {
  std::vector<std::vector<float>> result;
  if (features.empty()) return result;
  const std::vector<uint32_t> sample = SampleRows(context, ShareOfRows(context, census.rows));
  const Buffer<uint32_t> device_sample(context, sample);
  const std::vector<Segment> all = SizeSegments(context, census, features, std::ssize(sample));
  batch_values = LeastOfAll(context, batch_values);
  while (result.size() < features.size()) {
    std::vector<Segment> segments;
    int32_t values = 0;
    int32_t cut_count = 0;
    for (Segment segment : std::span(all).subspan(result.size())) {
      segment.limit = limits[segment.feature];
      segment.first_value = std::exchange(values, values + segment.capacity);
      segment.first_cut = std::exchange(cut_count, cut_count + segment.limit);
      segments.push_back(segment);
      if (values >= batch_values) break;
    }
    const std::vector<float> cuts =
        CutBatch(context, source, census, sample, device_sample, segments);
    for (const Segment& segment : segments) {
      const float* first = &cuts[segment.first_cut];
      result.emplace_back(first, std::find(first, first + segment.limit, kNoValue));
    }
  }
  return result;
}

}  // namespace graft::tree
