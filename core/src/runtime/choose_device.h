// What the `device` parameter means.
#pragma once

#include <string>
#include <string_view>

#include "runtime/services.h"

namespace graft {

// Opens the device that this names, and returns its kind.
//
//   KIND[:N]  that kind's Nth device
//   gpu[:N]   the Nth of all vendors' GPUs, in the order of ListDevices
//   auto      the first GPU that opens, or else the CPU
std::string ChooseDevice(Services& services, std::string_view device);

}  // namespace graft
