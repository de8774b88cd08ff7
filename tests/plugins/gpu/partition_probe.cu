// Shows the partitioner's order, which no model does. It divides the rows by their labels, and then
// the right child by their margins: 0 goes left. The "gradients" are the rows in their final order.
#include <vector>

#include "gpu/partition.h"
#include "graft/sdk/plugin.h"

namespace graft::test {

class PartitionProbe final : public Objective {
 public:
  static constexpr ObjectiveTraits kTraits{};

  explicit PartitionProbe(Context context) : context_(context) {}

  void Start(const Rows& /*rows*/, std::span<float> /*scores*/) override {}

  void Differentiate(const Rows& given, int64_t /*round*/, const Gradients& out) override {
    const View<const float> first = given.labels;
    const View<const float> second = given.margins;
    const auto count = static_cast<uint32_t>(first.rows());
    const Buffer<uint8_t> tile(context_, 2 * count);
    const Buffer<uint32_t> lists(context_, 2 * count);
    uint8_t* cells = tile.data();
    uint32_t* a = lists.data();
    uint32_t* b = a + count;
    ForEach(context_, count, [=] GRAFT_HD(int64_t row) {
      cells[2 * row] = first(row) != 0;
      cells[2 * row + 1] = second(row) != 0;
      a[row] = row;
    });

    const uint32_t left = Divide(cells, 0, a, b, count);
    const uint32_t middle = Divide(cells, 1, b + left, a + left, count - left);
    const View<float> rows = out.gradients;
    const View<float> nodes = out.hessians;
    ForEach(context_, count, [=] GRAFT_HD(int64_t place) {
      rows(place) = place < left ? b[place] : a[place];
      nodes(place) = place < left ? 1 : place < left + middle ? 3 : 4;
    });
  }

 private:
  // Returns the rows that went left.
  uint32_t Divide(const uint8_t* cells, int64_t column, const uint32_t* from, uint32_t* to,
                  uint32_t count) const {
    if (count == 0) return 0;
    std::vector<gpu::Job> jobs(1);
    jobs[0].column = {.offset = column, .bins = 2, .storage = tree::Storage::kBytes, .stride = 2};
    jobs[0].from = from;
    jobs[0].to = to;
    jobs[0].rows = count;
    const int32_t blocks = gpu::PlanPartition(jobs);
    const Buffer<gpu::Job> on_device(context_, jobs);
    const Buffer<uint32_t> bin_zero(context_, std::vector<uint32_t>{1});
    gpu::Divide(context_, {on_device.data(), 1, blocks}, {cells}, bin_zero.data());
    return on_device.Download()[0].left_rows;
  }

  Context context_;
};

}  // namespace graft::test

GRAFT_PLUGIN(plugin) { plugin.Add<graft::test::PartitionProbe>({.name = "partition"}); }
