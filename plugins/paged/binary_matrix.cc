#include "paged/binary_matrix.h"

#include <algorithm>
#include <utility>

#include "graft/detail/memory_shares.h"
#include "paged/packing.h"

namespace graft::paged {

using binary::Section;
using binary::Tag;

BinaryMatrix::BinaryMatrix(Context context, const MatrixRequest& request)
    : context_(context), file_(context, request.path) {
  const std::vector<Run> stripes = FindStripes();
  info_ =
      described_.Read(file_, stripes.empty() ? 0 : stripes.back().first_row + stripes.back().rows);
  CheckUses(request, info_);
  info_.streamed = request.paging.on();
  if (!info_.streamed) file_.Map();
  for (const Run& stripe : stripes) {
    file_.Require(stripe.offsets != nullptr || stripe.values->columns == std::ssize(info_.columns),
                  "a stripe is of the wrong width");
    info_.entries += stripe.values->items();
    if (info_.streamed) {
      Divide(stripe, MemoryShares(request.paging).raw_page);
    } else {
      CheckEntries(Fetch(pages_.emplace_back(stripe)));
    }
  }
  info_.pages = std::max<int64_t>(std::ssize(pages_), 1);
}

Page BinaryMatrix::ReadPage(int64_t index) {
  if (pages_.empty()) return DensePage({nullptr, 0, std::ssize(info_.columns)});
  const std::scoped_lock lock(mutex_);
  if (!info_.streamed) file_.Map();
  const Page page = Fetch(pages_.at(index));
  if (info_.streamed) CheckEntries(page);
  return page;
}

std::vector<BinaryMatrix::Run> BinaryMatrix::FindStripes() const {
  std::vector<Run> stripes;
  int64_t rows = 0;
  for (std::span rest = file_.sections(); !rest.empty(); rest = rest.subspan(1)) {
    const Section& first = rest.front();
    if (first.tag == Tag::kDense) {
      stripes.push_back({.values = &first, .first_row = rows, .rows = first.rows});
    } else if (first.tag == Tag::kOffsets) {
      file_.Require(rest.size() > 2 && rest[1].tag == Tag::kIndices && rest[2].tag == Tag::kValues,
                    "a sparse stripe is incomplete");
      stripes.push_back({&rest[2], &first, &rest[1], rows, 0, first.items() - 1});
    } else {
      continue;
    }
    file_.Require(
        stripes.back().rows > 0 && !__builtin_add_overflow(rows, stripes.back().rows, &rows),
        "a stripe has an impossible count of rows");
  }
  return stripes;
}

void BinaryMatrix::Divide(const Run& stripe, int64_t page_bytes) {
  const auto entries_before = [&](int64_t row) {
    if (stripe.offsets == nullptr) return row * stripe.values->columns;
    return file_.Fetch<int64_t>(*stripe.offsets, row, 1, offsets_).front();
  };
  const int32_t layout = stripe.offsets == nullptr ? GRAFT_DENSE : GRAFT_CSR;
  for (int64_t begin = 0; begin < stripe.rows;) {
    const int64_t end = EndOfPage(layout, entries_before, begin, stripe.rows, page_bytes);
    pages_.push_back({stripe.values, stripe.offsets, stripe.indices, stripe.first_row + begin,
                      begin, end - begin});
    begin = end;
  }
}

Page BinaryMatrix::Fetch(const Run& run) {
  if (run.offsets == nullptr) {
    const int64_t width = run.values->columns;
    const auto values =
        file_.Fetch<float>(*run.values, run.skipped * width, run.rows * width, values_);
    return DensePage({values.data(), run.rows, width}, run.first_row);
  }
  auto offsets = file_.Fetch<int64_t>(*run.offsets, run.skipped, run.rows + 1, offsets_);
  const int64_t first = offsets.front();
  file_.Require(first >= 0 && first <= offsets.back() && (first == 0 || run.skipped > 0),
                "its offsets do not rise from 0");
  if (first != 0) offsets = FromZero(offsets, own_offsets_);
  return CsrPage(offsets, file_.Fetch<int32_t>(*run.indices, first, offsets.back(), indices_),
                 file_.Fetch<float>(*run.values, first, offsets.back(), values_), run.first_row);
}

void BinaryMatrix::CheckEntries(const Page& page) const {
  constexpr int64_t kBlockRows = 1024;
  if (page.layout == GRAFT_DENSE) return;
  const std::span offsets(View<const int64_t>(page.offsets).data(), page.rows + 1);
  const int32_t* indices = View<const int32_t>(page.indices).data();
  file_.Require(std::ranges::is_sorted(offsets), "its offsets do not rise from 0");
  context_.ParallelBlocks(page.rows, kBlockRows, [&](int64_t begin, int64_t end, int) {
    bool sound = true;
    for (int64_t row = begin; row < end; ++row) {
      int32_t last = -1;
      for (int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
        sound &= std::exchange(last, indices[entry]) < indices[entry];
      }
      sound &= last < std::ssize(info_.columns);
    }
    file_.Require(sound, "a row's indices do not rise within the columns");
  });
}

}  // namespace graft::paged
