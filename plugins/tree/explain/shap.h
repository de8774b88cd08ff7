// Exact SHAP values and interactions, and the approximate form, for a batch of rows.
//
// Let each column be known with chance t. At a split on a known column a row goes its own way, and
// at any other it goes both ways, by their shares of the cover. A column's SHAP value is the
// derivative of the expected leaf by that column's chance, integrated over t from 0 to 1 (Owen,
// 1972). The integrand is a polynomial, so a few Gauss-Legendre points integrate it exactly
// (Quadrature-TreeSHAP: Wettenstein, Mitchell and Yu, 2026).
//
// At each point, a split sends a row left with the chance
//
//   p = left share + known * lean
//
// where the lean is the right share if the row's own way is left, and minus the left share if it is
// right. It is zero if the row's cell has already strayed from the path at a split on the same
// column, which therefore cannot be known. One pass down a tree finds each node's reach: the
// product of the chances above it. One pass back up finds its expected leaf, and credits the
// split's column with
//
//   reach * dp/dt * (the left child's expected leaf - the right child's).
//
// An interaction is the same with two derivatives: at a split, and at one above on another column.
#pragma once

#include <cstdint>

#include "graft/sdk/maths.h"
#include "tree/explain/layout.h"

namespace graft::tree {

// Where the sum for two slots lies, in a triangle. A slot's own SHAP value is on the diagonal.
GRAFT_HD constexpr int64_t PairTerm(int64_t a, int64_t b) {
  return Max(a, b) * (Max(a, b) + 1) / 2 + Min(a, b);
}

// Every array has the lanes as its last index.
struct BatchArrays {
  const float* cells;  // one a slot
  float* sums;         // one a term
  float* stack;
};

template <class Lanes, bool kPairs>
class ShapPass {
 public:
  // A level has a lean and two frames. A frame has a node's reach at each point, which gives way
  // to its expected leaf; and for pairs, the derivative of the logarithm of the last chance.
  GRAFT_HD static constexpr int32_t LevelSize(int32_t points) {
    return 1 + 2 * kFrameArrays * points;
  }

  GRAFT_HD ShapPass(const ForestView& forest, const ShapView& shap, const BatchArrays& arrays)
      : forest_(forest), shap_(shap), arrays_(arrays) {}

  GRAFT_HD void Add(Grove grove) const {
    for (int32_t index = grove.begin; index < grove.end; ++index) {
      Descend(shap_.splits[index]);
      for (int32_t done = index; done != kNone && shap_.splits[done].last == index;) {
        Ascend(shap_.splits[done]);
        if (kPairs) CreditPairs(shap_.splits[done]);
        done = shap_.splits[done].parent;
      }
    }
  }

 private:
  using Floats = typename Lanes::template Own<float>;
  static constexpr int32_t kNone = ShapSplit::kNone;
  static constexpr int32_t kLanes = Lanes::kCount;
  static constexpr int32_t kFrameArrays = kPairs ? 2 : 1;
  static constexpr int32_t kSpareFrame = 1;  // a root has no sibling

  GRAFT_HD float* Leans(int32_t level, int32_t points) const {
    return arrays_.stack + int64_t{level} * LevelSize(points) * kLanes;
  }
  GRAFT_HD float* Frame(int32_t frame, int32_t points) const {
    return Leans(frame >> 1, points) + (1 + (frame & 1) * kFrameArrays * points) * kLanes;
  }
  GRAFT_HD static int32_t ChildFrame(const ShapSplit& split, int32_t side) {
    return (split.frame | 1) + 1 + side;
  }

  GRAFT_HD void Descend(const ShapSplit split) const {
    if (split.parent == kNone) {
      float* reach = Frame(0, split.points);
      for (int32_t point = 0; point < split.points; ++point, reach += kLanes) {
        const float weight = shap_.curves[split.curve + split.points + point].known;
        Lanes::Each([&](int32_t lane) { reach[lane] = weight; });
      }
    }
    if (split.node.kind() == Node::kNumber) {
      FindLeans<true>(split);
    } else {
      FindLeans<false>(split);
    }
    if (split.left().split != kNone) Reach<0>(split, split.left().share);
    if (split.right().split != kNone) Reach<1>(split, split.right().share);
  }

  template <bool kPlain>
  GRAFT_HD void FindLeans(const ShapSplit& split) const {
    const float* cells = arrays_.cells + int64_t{split.slot} * kLanes;
    float* leans = Leans(split.frame >> 1, split.points);
    const Node node = split.node;
    const float if_left = split.right().share;
    const float if_right = -split.left().share;
    Lanes::Each([&](int32_t lane) {
      leans[lane] = forest_.Side<kPlain>(node, cells[lane]) != 0 ? if_right : if_left;
    });
    if (split.earlier == kNone) return;
    const float* earlier = Leans((split.earlier >> 1) - 1, split.points);
    const float way = (split.earlier & 1) == 0 ? 1 : -1;
    Lanes::Each([&](int32_t lane) { leans[lane] = earlier[lane] * way > 0 ? leans[lane] : 0; });
  }

  template <int32_t kSide>
  GRAFT_HD void Reach(const ShapSplit& split, float share) const {
    const float* leans = Leans(split.frame >> 1, split.points);
    const float* from = Frame(split.frame, split.points);
    float* to = Frame(ChildFrame(split, kSide), split.points);
    const int32_t slopes = split.points * kLanes;
    for (int32_t point = 0; point < split.points; ++point, from += kLanes, to += kLanes) {
      const CurvePoint curve = shap_.curves[split.curve + point];
      Lanes::Each([&](int32_t lane) {
        const float lean = kSide == 0 ? leans[lane] : -leans[lane];
        const float chance = share + curve.known * lean;
        to[lane] = from[lane] * chance;
        if (kPairs) to[slopes + lane] = chance > 0 ? curve.slope * lean / chance : 0;
      });
    }
  }

  GRAFT_HD void Ascend(const ShapSplit split) const {
    const bool left_leaf = split.left().split == kNone;
    if (split.right().split == kNone) {
      left_leaf ? Credit<true, true>(split) : Credit<false, true>(split);
    } else {
      left_leaf ? Credit<true, false>(split) : Credit<false, false>(split);
    }
  }

  template <bool kLeftLeaf, bool kRightLeaf>
  GRAFT_HD void Credit(const ShapSplit& split) const {
    const float* leans = Leans(split.frame >> 1, split.points);
    float* own = Frame(split.frame, split.points);
    float* spare = Frame(kSpareFrame, split.points);
    const float* lefts = Frame(ChildFrame(split, 0), split.points);
    const float* rights = Frame(ChildFrame(split, 1), split.points);
    const ShapSplit::Branch left = split.left();
    const ShapSplit::Branch right = split.right();
    Floats credit{};
    for (int32_t point = 0; point < split.points; ++point) {
      const CurvePoint curve = shap_.curves[split.curve + point];
      const int32_t first = point * kLanes;
      Lanes::Each([&](int32_t lane) {
        const int32_t at = first + lane;
        const float if_right = kRightLeaf ? right.mean : rights[at];
        const float gap = (kLeftLeaf ? left.mean : lefts[at]) - if_right;
        const float change = own[at] * (curve.slope * gap);
        credit[lane] += change;
        if (kPairs) spare[at] = change;
        own[at] = if_right + (left.share + curve.known * leans[lane]) * gap;
      });
    }
    AddTo(kPairs ? PairTerm(split.slot, split.slot) : split.slot, leans, credit);
  }

  // Credit has left its change at each point in the spare frame.
  GRAFT_HD void CreditPairs(const ShapSplit& split) const {
    const float* leans = Leans(split.frame >> 1, split.points);
    const float* changes = Frame(kSpareFrame, split.points);
    const int32_t size = split.points * kLanes;
    int32_t frame = split.frame;
    for (int32_t index = split.parent; index != kNone;) {
      const ShapSplit& above = shap_.splits[index];
      if (above.slot != split.slot) {
        const float* slopes = Frame(frame, split.points) + size;
        Floats credit{};
        for (int32_t first = 0; first < size; first += kLanes) {
          Lanes::Each(
              [&](int32_t lane) { credit[lane] += changes[first + lane] * slopes[first + lane]; });
        }
        AddTo(PairTerm(above.slot, split.slot), leans, credit);
      }
      frame = above.frame;
      index = above.parent;
    }
  }

  GRAFT_HD void AddTo(int64_t term, const float* leans, Floats& credit) const {
    float* sums = arrays_.sums + term * kLanes;
    Lanes::Each([&](int32_t lane) { sums[lane] += leans[lane] * credit[lane]; });
  }

  const ForestView& forest_;
  ShapView shap_;
  BatchArrays arrays_;
};

// The approximate form (Saabas): each split on the row's own path is credited with the change in
// the mean leaf.
template <class Lanes>
GRAFT_HD void AddPaths(const ForestView& forest, const ShapView& shap, const BatchArrays& arrays,
                       Grove grove) {
  for (int32_t root = grove.begin; root < grove.end; root = shap.splits[root].last + 1) {
    typename Lanes::template Own<int32_t> places{};
    Lanes::Each([&](int32_t lane) { places[lane] = root; });
    for (bool walking = true; walking;) {
      walking = false;
      Lanes::Each([&](int32_t lane) {
        if (places[lane] == ShapSplit::kNone) return;
        const ShapSplit& split = shap.splits[places[lane]];
        const int64_t at = int64_t{split.slot} * Lanes::kCount + lane;
        const uint32_t side = forest.Side<false>(split.node, arrays.cells[at]);
        const ShapSplit::Branch& taken = split.branches[side];
        const ShapSplit::Branch& other = split.branches[1 - side];
        arrays.sums[at] += other.share * (taken.mean - other.mean);
        places[lane] = taken.split;
        walking |= taken.split != ShapSplit::kNone;
      });
    }
  }
}

}  // namespace graft::tree
