// Every option: its name, its help, and its place in Arguments.
#pragma once

#include <boost/program_options/options_description.hpp>
#include <span>
#include <string_view>

#include "commands.h"

namespace graft::command {

// Those with these keys, and then those that every command takes. A key is the option's name,
// followed by a slash and a word if the name means different things to different commands.
boost::program_options::options_description Options(std::span<const std::string_view> keys,
                                                    Arguments& to);

}  // namespace graft::command
