// The predictions that a metric scores.
#pragma once

#include <cstdint>

#include "graft/buffer.h"
#include "graft/sdk/launch.h"
#include "graft/sdk/link.h"
#include "graft/sdk/rows.h"

namespace graft {

// The rows' margins after the link, and class probabilities under argmax. Each column is
// contiguous. The result is in `storage`, unless it is the margins themselves.
inline View<const float> Predictions(Context context, const Rows& rows, Buffer<float>& storage) {
  const View<const float> margins = rows.margins;
  const Link link{rows.link};
  if (link == Link::kIdentity) return margins;
  storage.Resize(margins.rows() * margins.columns());
  const auto out =
      View<float>::ColumnMajor(storage.data(), margins.rows(), margins.columns(), context.device());
  if (link == Link::kLogistic || link == Link::kExp) {
    for (int64_t output = 0; output < margins.columns(); ++output) {
      const float* from = margins.Column(output);
      float* to = out.Column(output);
      if (link == Link::kExp) {
        ForEach(context, out.rows(), [=] GRAFT_HD(int64_t row) { to[row] = Exp(from[row]); });
      } else {
        ForEach(context, out.rows(), [=] GRAFT_HD(int64_t row) { to[row] = Sigmoid(from[row]); });
      }
    }
  } else if (link != Link::kSoftmax && link != Link::kArgmax) {
    ForEach(context, margins.rows(), [=] GRAFT_HD(int64_t row) {
      for (int64_t k = 0; k < margins.columns(); ++k) out(row, k) = margins(row, k);
      ApplyLink(link, out, row);
    });
  } else {
    ForEachBatch(context, margins.rows(), [=] GRAFT_HD(int64_t first, int64_t count) {
      Softmax<kBatchItems>(Batch(margins, first, count), Batch(out, first, count));
    });
  }
  return out;
}

}  // namespace graft
