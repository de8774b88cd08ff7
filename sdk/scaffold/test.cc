// Values worked out by hand. Run it with ctest.
#include <cstdio>

#include "loss.h"

int main() {
  int failures = 0;
  const auto expect = [&](const char* what, float actual, float expected) {
    if (actual == expected) return;
    std::printf("%s is %g, not %g\n", what, actual, expected);
    ++failures;
  };

  Loss loss;
  loss.under_cost = 3;
  expect("the loss 2 above the label", loss.Value(7, 5), 2);
  expect("the loss 2 below the label", loss.Value(3, 5), 6);
  expect("the gradient there", loss(3, 5).gradient, -6);
  expect("the Hessian there", loss(3, 5).hessian, 3);
  return failures;
}
