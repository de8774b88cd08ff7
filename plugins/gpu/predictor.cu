#include <span>
#include <vector>

#include "gpu/predictor.h"
#include "graft/page_view.h"
#include "graft/sdk/link.h"
#include "vendor.h"

namespace graft::gpu {
namespace {

// Gathers arrays, so that one copy takes them all to the device.
class Bundle {
 public:
  // Returns the array's offset in bytes.
  template <class T>
  size_t Add(const std::vector<T>& items) {
    const size_t offset = CeilDiv(bytes_.size(), alignof(T)) * alignof(T);
    const std::span<const std::byte> added = std::as_bytes(std::span(items));
    bytes_.resize(offset);
    bytes_.insert(bytes_.end(), added.begin(), added.end());
    return offset;
  }

  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

template <class T>
void Point(const T*& pointer, const std::byte* place) {
  pointer = reinterpret_cast<const T*>(place);
}

}  // namespace

void GpuPredictor::Load(const Forest& forest) {
  forest_ = tree::FlatForest(forest);
  Bundle bundle;
  const size_t offsets[] = {bundle.Add(forest_.nodes),        bundle.Add(forest_.large_splits),
                            bundle.Add(forest_.categories),   bundle.Add(forest_.roots),
                            bundle.Add(forest_.first_trees),  bundle.Add(forest_.columns),
                            bundle.Add(forest_.start_margins)};
  memory_.Upload(bundle.bytes());
  view_ = forest_.View();
  Point(view_.nodes, memory_.data() + offsets[0]);
  Point(view_.large_splits, memory_.data() + offsets[1]);
  Point(view_.categories, memory_.data() + offsets[2]);
  Point(view_.roots, memory_.data() + offsets[3]);
  Point(view_.first_trees, memory_.data() + offsets[4]);
  Point(view_.columns, memory_.data() + offsets[5]);
  Point(view_.start_margins, memory_.data() + offsets[6]);
}

void GpuPredictor::Predict(const Prediction& prediction) const {
  forest_.CheckShapes(prediction);
  const PageView page(prediction.page);
  const tree::ForestView forest = view_;
  const View<float> margins = prediction.margins;
  const bool accumulate = prediction.accumulate;
  const Link link = prediction.apply_link ? forest_.link : Link::kIdentity;
  ForEach(context_, page.rows(), [=] GRAFT_HD(int64_t row) {
    const auto cell = [&](uint32_t slot) { return page.At(row, forest.columns[slot]); };
    for (int32_t output = 0; output < forest.outputs; ++output) {
      float sum = accumulate ? margins(row, output) : forest.start_margins[output];
      for (int32_t t = forest.first_trees[output]; t < forest.first_trees[output + 1]; ++t) {
        const tree::Node* node = forest.nodes + forest.roots[t];
        while (!node->is_leaf()) node += forest.Step<false>(*node, cell);
        sum += node->number();
      }
      margins(row, output) = sum;
    }
    ApplyLink(link, margins, row);
  });
}

}  // namespace graft::gpu
