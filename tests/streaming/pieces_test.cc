// Results that come in pieces, and matrices that go to the device in slices.
#include "graft/context.h"
#include "streaming/stream.h"
#include "support/errors.h"

namespace graft::test {
namespace {

using Pieces = TrainingTest;
GRAFT_ON_EACH_DEVICE(Pieces);

struct Received {
  std::vector<float> values;
  int64_t most_rows = 0;
};

Received Receive(const Scorer& scorer, const Dataset& data, Output output) {
  Received received;
  const auto receive = [&](int64_t first_row, View<const float> piece) {
    EXPECT_EQ(first_row * scorer.Width(output), std::ssize(received.values));
    received.values.insert(received.values.end(), piece.data(),
                           piece.data() + piece.rows() * piece.columns());
    received.most_rows = std::max(received.most_rows, piece.rows());
  };
  scorer.PredictInPieces(data, receive, output);
  return received;
}

TEST_P(Pieces, MakeUpTheWholeOfEachOutputAndKeepToThePageSize) {
  const Table table = Named(300, 3);
  const Scorer scorer(Train(table, "objective=multi:softmax max_depth=3", 2), On(""), host_);
  std::vector<float> margins(900);
  for (size_t i = 0; i < margins.size(); ++i) margins[i] = static_cast<float>(i % 17) / 8;
  const auto stream = std::make_shared<Stream>(Reversed(table));
  stream->info.base_margins = View(margins.data(), 300, 3);
  std::vector<float> cells = oracle::Joined(table.features);
  const Dataset whole = Dataset::Dense(View<float>::ColumnMajor(cells.data(), 300, 5),
                                       {.base_margins = stream->info.base_margins}, table.columns);

  for (const Output output : {Output::kPrediction, Output::kMargin, Output::kLeaves,
                              Output::kContributions, Output::kInteractions}) {
    const std::vector<float> expected = scorer.Predict(whole, output);
    EXPECT_TRUE(SameBits(scorer.Predict(Dataset(stream), output), expected));
    stream->reads.clear();
    const Received received = Receive(scorer, Dataset(stream).Paged({.page_bytes = 200}), output);
    EXPECT_TRUE(SameBits(received.values, expected));
    EXPECT_EQ(received.most_rows, CeilDiv(50, scorer.Width(output)));
    EXPECT_EQ(stream->reads, Stream::Passes(1));
  }
}

TEST_P(Pieces, APagedMatrixInMemoryIsCutIntoSlicesInAnyLayout) {
  const Table table = Named();
  const Scorer scorer(Train(table, "", 3), On(""), host_);
  for (const Layout layout :
       {Layout::kRowMajor, Layout::kColumnMajor, Layout::kCsrWithoutMissing}) {
    const Dataset whole = ToDataset(table, {layout});
    const Dataset paged = whole.Paged({.page_bytes = 1000});
    const Received received = Receive(scorer, paged, Output::kPrediction);
    EXPECT_TRUE(SameBits(received.values, scorer.Predict(whole)));
    EXPECT_LE(received.most_rows, 50);
    EXPECT_EQ(scorer.Evaluate(paged)[0].value, scorer.Evaluate(whole)[0].value);
  }
}

TEST_P(Pieces, AReceiverThatReadsTheSameDataIsRefusedAndTheDataStaysUsable) {
  const Table table = Named();
  const Scorer scorer(Train(table, ""), On(""), host_);
  const Dataset data = Streamed(table);
  const auto again = [&](int64_t, View<const float>) { scorer.Predict(data.Part({1, 2})); };
  EXPECT_THAT([&] { scorer.PredictInPieces(data, again); }, FailsWith("within a callback"));
  EXPECT_TRUE(SameBits(scorer.Predict(data), scorer.Predict(ToDataset(table))));
}

}  // namespace
}  // namespace graft::test
