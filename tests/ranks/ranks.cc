#include "ranks/ranks.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <barrier>
#include <memory>
#include <thread>

namespace graft::test {
namespace {

struct Meeting {
  explicit Meeting(int ranks) : barrier(ranks), offers(ranks) {}

  std::barrier<> barrier;
  std::vector<const void*> offers;
};

class ThreadCollective final : public Collective {
 public:
  ThreadCollective(Meeting& meeting, int rank) : meeting_(meeting), rank_(rank) {}

  Place Describe() override { return {rank_, static_cast<int>(meeting_.offers.size())}; }

  void Sum(std::span<uint64_t> words) override {
    std::vector<uint64_t> sums(words.size());
    Meet(words.data(), [&](int /*rank*/, const uint64_t* theirs) {
      for (size_t at = 0; at < sums.size(); ++at) sums[at] += theirs[at];
    });
    std::ranges::copy(sums, words.begin());
  }

  void Gather(char* all, std::span<const int64_t> starts) override {
    Meet(all, [&](int rank, const char* theirs) {
      if (rank != rank_)
        std::copy(theirs + starts[rank], theirs + starts[rank + 1], all + starts[rank]);
    });
  }

 private:
  template <class T, class Read>
  void Meet(const T* own, const Read& read) {
    meeting_.offers[rank_] = own;
    meeting_.barrier.arrive_and_wait();
    for (int rank = 0; const void* offer : meeting_.offers)
      read(rank++, static_cast<const T*>(offer));
    meeting_.barrier.arrive_and_wait();
  }

  Meeting& meeting_;
  int rank_;
};

template <class T>
std::vector<T> Part(const std::vector<T>& all, int64_t begin, int64_t end) {
  return all.empty() ? all : std::vector(all.begin() + begin, all.begin() + end);
}

}  // namespace

std::vector<std::string> ErrorsOnRanks(int ranks, Split split, const Work& work) {
  Meeting meeting(ranks);
  std::vector<std::string> errors(ranks);
  std::vector<std::jthread> threads;
  threads.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      try {
        const Host host{.threads = 1 + rank % 2,
                        .log = [](LogLevel, std::string_view) {},
                        .team = Team(std::make_shared<ThreadCollective>(meeting, rank), split)};
        host.team.Together([&] { work(host, rank); });
      } catch (const std::exception& error) {
        errors[rank] = error.what();
      }
    });
  }
  threads.clear();
  return errors;
}

void OnRanks(int ranks, Split split, const Work& work) {
  EXPECT_THAT(ErrorsOnRanks(ranks, split, work), testing::Each("")) << ranks << " ranks";
}

Table RowsOf(const Table& table, int64_t begin, int64_t end) {
  Table part = table;
  for (auto* columns : {&part.features, &part.targets, &part.bounds}) {
    for (std::vector<float>& column : *columns) column = Part(column, begin, end);
  }
  part.weights = Part(table.weights, begin, end);
  part.queries = Part(table.queries, begin, end);
  return part;
}

Table ColumnsOf(const Table& table, int64_t begin, int64_t end, bool labelled) {
  Table part = labelled ? table : Table();
  part.features = Part(table.features, begin, end);
  part.columns = Part(table.columns, begin, end);
  return part;
}

Table ShareOf(const Table& table, Split split, int rank, int ranks) {
  if (split == Split::kColumns) {
    const auto start = [&](int64_t at) {
      return at + (std::ssize(table.features) - ranks) * at * at / ranks / ranks;
    };
    return ColumnsOf(table, start(rank), start(rank + 1), /*labelled=*/rank % 2 == 0);
  }
  const auto start = [&](int64_t at) {
    if (ranks > 2 && at == 1) ++at;
    int64_t row = table.rows() * at * at / ranks / ranks;
    while (row > 0 && row < std::ssize(table.queries) &&
           table.queries[row] == table.queries[row - 1])
      ++row;
    return row;
  };
  return RowsOf(table, start(rank), start(rank + 1));
}

}  // namespace graft::test
