#include "boosting/explanations.h"

#include <algorithm>
#include <vector>

#include "graft/buffer.h"

namespace graft {
namespace {

// The most results that pass between the host and a device at once, unless one row has more.
constexpr int64_t kPieceValues = 64 << 20;

Explained KindOf(Output output) {
  if (output == Output::kLeaves) return Explained::kLeaves;
  const bool pairs = output == Output::kInteractions || output == Output::kApproximateInteractions;
  return pairs ? Explained::kInteractions : Explained::kContributions;
}

// Each output's last value is its bias. The core has no kernels, so a device's pass by the host.
void AddToBiases(Context context, View<const float> margins, int64_t outputs, View<float> out) {
  std::vector<float> copy(out.device() == GRAFT_HOST ? 0 : out.rows() * out.columns());
  context.Copy(copy.data(), out.data(), std::ssize(copy));
  context.Wait();
  const View<float> values = copy.empty() ? out : View(copy.data(), out.rows(), out.columns());
  const int64_t size = out.columns() / outputs;
  for (int64_t row = 0; row < out.rows(); ++row) {
    for (int64_t output = 0; output < outputs; ++output) {
      values(row, (output + 1) * size - 1) += margins(row, output);
    }
  }
  context.Copy(out.data(), copy.data(), std::ssize(copy));
  context.Wait();
}

}  // namespace

int64_t ExplanationWidth(const Model& model, Output output) {
  const Explained kind = KindOf(output);
  if (kind == Explained::kLeaves) return std::ssize(model.trees);
  const int64_t line = std::ssize(model.columns) + 1;
  return model.outputs() * line * (kind == Explained::kInteractions ? line : 1);
}

void Explain(Context context, const Predictor& predictor, const Model& model, const Page& page,
             View<const float> base_margins, Output output, View<float> out) {
  if (out.empty()) return;
  Explanation task{.columns = std::ssize(model.columns),
                   .kind = KindOf(output),
                   .approximate = output == Output::kApproximateContributions ||
                                  output == Output::kApproximateInteractions,
                   .from_zero = !base_margins.empty()};

  const int64_t width = out.columns();
  const bool in_place = out.device() == context.device();
  const int64_t piece_rows = std::clamp<int64_t>(kPieceValues / width, 1, out.rows());
  const Buffer<float> scratch(context, in_place ? 0 : piece_rows * width);
  for (int64_t first = 0; first < page.rows; first += piece_rows) {
    const int64_t rows = std::min(piece_rows, page.rows - first);
    task.page = RowsOf(page, first, rows);
    const View<float> piece = out.Rows(first, rows);
    task.out = {in_place ? piece.data() : scratch.data(), rows, width, context.device()};
    predictor.Explain(task);
    if (!in_place) context.Copy(piece.data(), scratch.data(), rows * width);
    if (task.from_zero) {
      AddToBiases(context, base_margins.Rows(first, rows), model.outputs(), piece);
    }
  }
  context.Wait();
}

}  // namespace graft
