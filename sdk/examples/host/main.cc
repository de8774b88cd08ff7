// A host program that links no vendor's library, and picks its GPU when it runs.
//
//   host                  lists the devices, and trains on the best
//   host cpu cuda hip     trains on each in turn, and compares the models
#include <graft/booster.h>

#include <cstdlib>
#include <iostream>
#include <random>
#include <set>
#include <string>
#include <vector>

namespace {

void ShowDevices() {
  for (const graft::DeviceKind& found : graft::ListDevices()) {
    if (found.names.empty())
      std::cout << found.kind << " is unavailable: " << found.problem << '\n';
    for (size_t ordinal = 0; ordinal < found.names.size(); ++ordinal) {
      std::cout << found.kind << ':' << ordinal << " is " << found.names[ordinal] << '\n';
    }
  }
}

// Returns the model's file.
std::string Train(const graft::Dataset& data, const std::string& device) {
  const graft::Host host{
      .log = [](graft::LogLevel, std::string_view text) { std::cout << text << '\n'; }};
  graft::Booster booster(data, {{"objective", "binary:logistic"}, {"device", device}}, host);
  double loss = 0;
  const graft::Model model = booster.Train({
      .rounds = 50,
      .score_training = true,
      .on_round = [&](int64_t, std::span<const graft::Score> scores) { loss = scores[0].value; },
  });
  std::cout << "trained on " << device << " to a log loss of " << loss << '\n';
  return graft::ToJson(model);
}

}  // namespace

int main(int argc, char** argv) try {
  ShowDevices();

  // Points in a cube, labelled by whether they lie in a ball.
  constexpr int64_t kRows = 100'000;
  std::vector<float> points(3 * kRows);
  std::vector<float> labels(kRows);
  std::mt19937 random(1);
  for (float& x : points) x = std::uniform_real_distribution<float>(-1, 1)(random);
  for (int64_t row = 0; row < kRows; ++row) {
    const float* x = &points[3 * row];
    labels[row] = x[0] * x[0] + x[1] * x[1] + x[2] * x[2] < 1 ? 1 : 0;
  }
  const auto data =
      graft::Dataset::Dense({points.data(), kRows, 3}, {.labels = {labels.data(), kRows}});

  std::vector<std::string> devices(argv + 1, argv + argc);
  if (devices.empty()) devices = {"auto"};
  std::set<std::string> files;
  for (const std::string& device : devices) files.insert(Train(data, device));
  if (files.size() > 1) throw graft::Error("the models differ");
  if (devices.size() > 1) std::cout << "all " << devices.size() << " models have the same bytes\n";
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
