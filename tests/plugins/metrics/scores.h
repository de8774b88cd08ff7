// A test of metrics, on one device.
#pragma once

#include "sdk/sample.h"
#include "support/devices.h"

namespace graft::test {

class MetricTest : public DeviceTest {
 protected:
  static double Score(const char* metric, const Sample& sample, const Parameters& parameters = {}) {
    return SampleOn(device(), sample).Evaluate(metric, parameters);
  }

  // With the sample's weights and without.
  static void ExpectTheBitsOfOneCpuThread(const Sample& weighted,
                                          const std::vector<std::string>& metrics,
                                          const Parameters& parameters = {}) {
    for (const Sample& sample : {weighted, weighted.Weighted({})}) {
      const SampleOn reference("cpu", sample, {.threads = 1});
      const SampleOn rows(device(), sample, {.threads = 7});
      for (const std::string& metric : metrics) {
        EXPECT_EQ(rows.Evaluate(metric, parameters), reference.Evaluate(metric, parameters))
            << metric;
      }
    }
  }
};

}  // namespace graft::test
