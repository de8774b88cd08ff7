// A DMatrix that reads .dat files: lines of numbers, separated by spaces, with the label first.
#include <graft/sdk/plugin.h>

#include <fstream>
#include <sstream>
#include <string>
#include <vector>

using namespace graft;

class DatMatrix final : public DMatrix {
 public:
  DatMatrix(Context /*context*/, const MatrixRequest& request) {
    std::ifstream file(request.path);
    if (!file) throw Error(request.path + ": cannot be read");
    int64_t number = 0;
    for (std::string line; std::getline(file, line);) {
      AddRow(line, request.path + ":" + std::to_string(++number));
    }
    if (info_.rows == 0) throw Error(request.path + ": there are no rows");
    info_.columns.resize(width_ - 1);
    info_.entries = info_.rows * (width_ - 1);
    info_.labels = Columns(0, 1);
  }

  const MatrixInfo& Info() const override { return info_; }
  Page ReadPage(int64_t /*index*/) override { return DensePage(Columns(1, width_ - 1)); }

 private:
  void AddRow(const std::string& line, const std::string& place) {
    std::istringstream words(line);
    int64_t count = 0;
    for (float value = 0; !(words >> std::ws).eof(); ++count) {
      if (!(words >> value))
        throw Error(place + ": cell " + std::to_string(count + 1) + " is not a number");
      cells_.push_back(value);
    }
    if (count == 0) return;
    if (info_.rows++ == 0) width_ = count;
    if (count != width_)
      throw Error(place + ": every line must have " + std::to_string(width_) + " numbers");
  }

  // Views have strides, so the labels and the features can stay side by side.
  View<const float> Columns(int64_t first, int64_t count) const {
    return {cells_.data() + first, info_.rows, count, width_, 1, GRAFT_HOST};
  }

  std::vector<float> cells_;
  int64_t width_ = 0;
  MatrixInfo info_;
};

GRAFT_PLUGIN(plugin) {
  // The alias claims the extension, and a reader serves any device.
  plugin.Add<DatMatrix>(
      {.name = "dat", .aliases = ".dat", .device = "", .help = "Reads lines of numbers."});
}
