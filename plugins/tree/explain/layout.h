// A forest laid out for SHAP values. shap.h says how they are found.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "graft/buffer.h"
#include "graft/context.h"
#include "tree/forest.h"

namespace graft::tree {

// A tree's splits are in depth-first order, and refer to one another by their places in the forest.
struct alignas(16) ShapSplit {
  static constexpr int32_t kNone = -1;

  struct Branch {
    float share;    // of the two children's cover; never zero
    float mean;     // of the leaves below, weighted by cover
    int32_t split;  // kNone for a leaf
  };

  constexpr Branch left() const { return branches[0]; }
  constexpr Branch right() const { return branches[1]; }

  Node node;
  std::array<Branch, 2> branches;
  int32_t slot;
  int32_t parent;  // kNone at a root
  int32_t last;    // of the splits below it, or itself
  // Twice its depth, plus one if it is a right child. No two splits on a path have the same.
  int32_t frame;
  // The frame into which the path turned at its latest split on the same slot, or kNone.
  int32_t earlier;
  int32_t points;  // of its tree's quadrature
  int64_t curve;   // its first place in `curves`
};

// What a split knows at one point t of the quadrature.
struct alignas(8) CurvePoint {
  float known;  // the chance that its column is known, to a row that has come this way
  float slope;  // the derivative of that by t
};

// A run of whole trees of one output. Each has sums of its own, so many can be explained at once.
// The runs depend on the model alone, and so then does the order of every addition.
struct Grove {
  int32_t begin;  // of its splits
  int32_t end;
};

struct GrovesView {
  const Grove* groves;
  const int32_t* first_groves;  // where each output's start, and the end. Each has at least one
  int64_t count;
};

struct ShapView {
  const ShapSplit* splits;
  // A root's curve of n points is followed by n items whose `known` is the point's weight.
  const CurvePoint* curves;
  const float* means;  // one an output: the sum of its trees' mean leaves
};

// On the context's device.
class ShapLayout {
 public:
  enum Method { kPaths, kValues, kPairs };

  // Throws if the forest has no covers.
  ShapLayout(Context context, const FlatForest& forest);

  ShapView View() const { return {splits_.data(), curves_.data(), means_.data()}; }
  GrovesView Groves(Method method) const {
    const Division& division = divisions_[method];
    return {division.groves.data(), division.first_groves.data(), division.groves.size()};
  }
  int32_t levels() const { return levels_; }  // of splits, in the deepest tree
  int32_t points() const { return points_; }  // of the largest rule

  // How many sums a row has in each grove: one for each slot, or each pair of slots.
  static constexpr int64_t Terms(Method method, int64_t slots) {
    return method == kPairs ? slots * (slots + 1) / 2 : slots;
  }

 private:
  struct Division {
    Buffer<Grove> groves;
    Buffer<int32_t> first_groves;
  };

  Buffer<ShapSplit> splits_;
  Buffer<CurvePoint> curves_;
  Buffer<float> means_;
  std::vector<Division> divisions_;  // by method
  int32_t levels_ = 0;
  int32_t points_ = 0;
};

}  // namespace graft::tree
