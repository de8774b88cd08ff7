// Predictor::Explain, for any device.
//
// Rows are taken in batches, a row to a lane. No lane reads what another has written, so a row's
// results do not depend on its neighbours or on the width of the batch. A device supplies `Lanes`:
//
//   kCount                 the rows in a batch
//   Own<T>                 a local variable with a value for each lane
//   Each(body)             calls body(lane) for each lane
//   ScratchBytes(context)  about how much memory the rows that are in hand at once may take
//   Run(context, batches, parts, stack_size, job)
//                          calls job(batch, part, stack) for every pair, in any order, with
//                          `stack_size` floats a lane to work in
#pragma once

#include <algorithm>
#include <cstdint>

#include "graft/buffer.h"
#include "graft/page_view.h"
#include "graft/sdk/launch.h"
#include "tree/explain/shap.h"
#include "tree/lazy.h"

namespace graft::tree {

// Each part is this many trees, slots or terms.
inline constexpr int32_t kPartItems = 16;

template <class Lanes>
struct LeafJob {
  GRAFT_HD void operator()(int64_t batch, int64_t part, float* /*stack*/) const {
    const auto end = static_cast<int32_t>(Min((part + 1) * kPartItems, out.columns()));
    for (auto tree = static_cast<int32_t>(part * kPartItems); tree < end; ++tree) {
      Walk(batch * Lanes::kCount, tree);
    }
  }

  // The lanes take each step together, so that their loads overlap.
  GRAFT_HD void Walk(int64_t first_row, int32_t tree) const {
    const Node* nodes = forest.nodes + forest.roots[tree];
    typename Lanes::template Own<uint32_t> places{};
    for (uint32_t moved = nodes->fields; moved != 0;) {
      moved = 0;
      Lanes::Each([&](int32_t lane) {
        const int64_t row = first_row + lane;
        if (row >= page.rows()) return;
        const auto cell = [&](uint32_t slot) { return page.At(row, forest.columns[slot]); };
        places[lane] += forest.Step<false>(nodes[places[lane]], cell);
        moved |= nodes[places[lane]].fields;
      });
    }
    const int32_t* numbers = forest.model_nodes + forest.roots[tree];
    Lanes::Each([&](int32_t lane) {
      if (first_row + lane >= page.rows()) return;
      out(first_row + lane, forest.model_trees[tree]) = static_cast<float>(numbers[places[lane]]);
    });
  }

  ForestView forest;
  PageView page;
  View<float> out;
};

// The rows of a page that are in hand at once.
template <class Lanes>
struct Piece {
  GRAFT_HD float* Cells(int64_t batch) const { return cells + batch * slots * Lanes::kCount; }
  GRAFT_HD float* Sums(int64_t batch, int64_t grove) const {
    return sums + (batch * groves.count + grove) * terms * Lanes::kCount;
  }

  int64_t first_row;
  int64_t slots;
  int64_t terms;
  GrovesView groves;
  float* cells;  // batches x slots x lanes
  float* sums;   // batches x groves x terms x lanes
};

// The rows past the end of the page repeat its last.
template <class Lanes>
struct CellJob {
  GRAFT_HD void operator()(int64_t batch, int64_t part, float* /*stack*/) const {
    float* cells = piece.Cells(batch);
    const int64_t end = Min((part + 1) * kPartItems, piece.slots);
    Lanes::Each([&](int32_t lane) {
      const int64_t row = Min(piece.first_row + batch * Lanes::kCount + lane, page.rows() - 1);
      for (int64_t slot = part * kPartItems; slot < end; ++slot) {
        cells[slot * Lanes::kCount + lane] = page.At(row, columns[slot]);
      }
    });
  }

  Piece<Lanes> piece;
  PageView page;
  const int32_t* columns;
};

template <class Lanes, ShapLayout::Method kMethod>
struct GroveJob {
  using Pass = ShapPass<Lanes, kMethod == ShapLayout::kPairs>;

  static void Run(Context context, int64_t batches, const Piece<Lanes>& piece,
                  const ForestView& forest, const ShapLayout& layout) {
    const int64_t levels = kMethod == ShapLayout::kPaths ? 0 : layout.levels();
    Lanes::Run(context, batches, piece.groves.count, levels * Pass::LevelSize(layout.points()),
               GroveJob{piece, forest, layout.View()});
  }

  GRAFT_HD void operator()(int64_t batch, int64_t part, float* stack) const {
    const BatchArrays arrays{piece.Cells(batch), piece.Sums(batch, part), stack};
    for (int64_t term = 0; term < piece.terms; ++term) {
      Lanes::Each([&](int32_t lane) { arrays.sums[term * Lanes::kCount + lane] = 0; });
    }
    if constexpr (kMethod == ShapLayout::kPaths) {
      AddPaths<Lanes>(forest, shap, arrays, piece.groves.groves[part]);
    } else {
      Pass(forest, shap, arrays).Add(piece.groves.groves[part]);
    }
  }

  Piece<Lanes> piece;
  ForestView forest;
  ShapView shap;
};

// Adds the sums of each output's groves, in order, to those of its first.
template <class Lanes>
struct FoldJob {
  GRAFT_HD int64_t parts_an_output() const { return CeilDiv(piece.terms, kPartItems); }

  GRAFT_HD void operator()(int64_t batch, int64_t part, float* /*stack*/) const {
    const int32_t* groves = piece.groves.first_groves + part / parts_an_output();
    const int64_t begin = part % parts_an_output() * kPartItems;
    const int64_t end = Min(begin + kPartItems, piece.terms);
    float* totals = piece.Sums(batch, groves[0]);
    for (int32_t grove = groves[0] + 1; grove < groves[1]; ++grove) {
      const float* sums = piece.Sums(batch, grove);
      for (int64_t at = begin * Lanes::kCount; at < end * Lanes::kCount; at += Lanes::kCount) {
        Lanes::Each([&](int32_t lane) { totals[at + lane] += sums[at + lane]; });
      }
    }
  }

  Piece<Lanes> piece;
};

// Puts the sums and the biases in their places among the results, which start as zeros.
template <class Lanes>
struct WriteJob {
  GRAFT_HD int64_t parts_an_output() const { return piece.slots / kPartItems + 1; }

  GRAFT_HD void operator()(int64_t batch, int64_t part, float* /*stack*/) const {
    const int64_t output = part / parts_an_output();
    const int64_t begin = part % parts_an_output() * kPartItems;
    const int64_t end = Min(begin + kPartItems, piece.slots);
    const float* sums = piece.Sums(batch, piece.groves.first_groves[output]);
    const int64_t size = out.columns() / forest.outputs;
    Lanes::Each([&](int32_t lane) {
      const int64_t row = piece.first_row + batch * Lanes::kCount + lane;
      if (row >= out.rows()) return;
      float* values = &out(row, output * size);
      for (int64_t slot = begin; slot < end; ++slot) WriteSlot(slot, sums + lane, values);
      if (begin > 0) return;
      values[size - 1] = from_zero ? means[output] : forest.start_margins[output] + means[output];
    });
  }

  // Two columns share their interaction equally. A column keeps what is left of its SHAP value.
  GRAFT_HD void WriteSlot(int64_t slot, const float* sums, float* values) const {
    float* line = values + forest.columns[slot] * line_stride;
    float own = sums[(pairs ? PairTerm(slot, slot) : slot) * Lanes::kCount];
    for (int64_t other = 0; pairs && other < piece.slots; ++other) {
      if (other == slot) continue;
      const float half = sums[PairTerm(slot, other) * Lanes::kCount] / 2;
      line[forest.columns[other]] = half;
      own -= half;
    }
    line[forest.columns[slot]] = own;
  }

  Piece<Lanes> piece;
  ForestView forest;
  const float* means;
  View<float> out;
  int64_t line_stride;  // zero if an output has one line
  bool pairs;
  bool from_zero;
};

struct ZeroItem {
  GRAFT_HD void operator()(int64_t item) const { values[item] = 0; }
  float* values;
};

template <class Lanes, ShapLayout::Method kMethod>
void Attribute(Context context, const ForestView& forest, const ShapLayout& layout,
               const Explanation& task) {
  const int64_t slots = forest.slots;
  const int64_t terms = ShapLayout::Terms(kMethod, slots);
  const GrovesView groves = layout.Groves(kMethod);
  const int64_t batch_bytes = (1 + slots + groves.count * terms) * Lanes::kCount * sizeof(float);
  const int64_t most_batches = std::min(CeilDiv(Lanes::ScratchBytes(context), batch_bytes),
                                        CeilDiv(task.page.rows, Lanes::kCount));
  const Buffer<float> cells(context, most_batches * slots * Lanes::kCount);
  const Buffer<float> sums(context, most_batches * groves.count * terms * Lanes::kCount);

  const int64_t line_stride = task.kind == Explained::kInteractions ? task.columns + 1 : 0;
  for (int64_t first = 0; first < task.page.rows; first += most_batches * Lanes::kCount) {
    const int64_t rows = std::min(most_batches * Lanes::kCount, task.page.rows - first);
    const int64_t batches = CeilDiv(rows, Lanes::kCount);
    const Piece<Lanes> piece{first, slots, terms, groves, cells.data(), sums.data()};
    Lanes::Run(context, batches, CeilDiv(slots, kPartItems), 0,
               CellJob<Lanes>{piece, PageView(task.page), forest.columns});
    GroveJob<Lanes, kMethod>::Run(context, batches, piece, forest, layout);
    const FoldJob<Lanes> fold{piece};
    Lanes::Run(context, batches, forest.outputs * fold.parts_an_output(), 0, fold);

    ForEach(context, rows * task.out.columns(), ZeroItem{task.out.Rows(first, rows).data()});
    const WriteJob<Lanes> write{piece,         forest,      layout.View().means,
                                task.out,      line_stride, kMethod == ShapLayout::kPairs,
                                task.from_zero};
    Lanes::Run(context, batches, forest.outputs * write.parts_an_output(), 0, write);
  }
}

// `view` is of `forest`, on the context's device.
template <class Lanes>
void Explain(Context context, const FlatForest& forest, const ForestView& view,
             const Lazy<ShapLayout>& lazy_layout, const Explanation& task) {
  forest.CheckShapes(task);
  if (task.out.empty()) return;
  if (task.kind == Explained::kLeaves) {
    Lanes::Run(context, CeilDiv(task.page.rows, Lanes::kCount), CeilDiv(forest.trees(), kPartItems),
               0, LeafJob<Lanes>{view, PageView(task.page), task.out});
    return;
  }
  const ShapLayout& layout = lazy_layout.Get(context, forest);
  if (task.approximate) {
    Attribute<Lanes, ShapLayout::kPaths>(context, view, layout, task);
  } else if (task.kind == Explained::kInteractions) {
    Attribute<Lanes, ShapLayout::kPairs>(context, view, layout, task);
  } else {
    Attribute<Lanes, ShapLayout::kValues>(context, view, layout, task);
  }
}

}  // namespace graft::tree
