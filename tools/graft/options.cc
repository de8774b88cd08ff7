#include "options.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/make_shared.hpp>
#include <boost/program_options/value_semantic.hpp>
#include <functional>
#include <string>
#include <vector>

#include "byte_size.h"
#include "graft/booster.h"

namespace graft::command {
namespace {

namespace po = boost::program_options;

constexpr unsigned kHelpWidth = 100;
constexpr int64_t kLeastMebibytes = 32;  // for the program itself, its threads and a few pages

template <class T>
po::typed_value<T>* Value(T* target, const char* placeholder) {
  return po::value(target)->value_name(placeholder);
}

template <class T = int64_t, class Target>
po::typed_value<T>* Count(Target* target, const char* option, int least) {
  return Value<T>(nullptr, "N")->notifier([=](T count) {
    if (count < least) {
      throw po::error(fmt::format("--{} must be at least {}, not {}", option, least, count));
    }
    *target = count;
  });
}

int64_t MemoryLimit(const std::string& text) {
  const std::optional<int64_t> bytes = ParseByteSize(text);
  if (!bytes)
    throw po::error(fmt::format("--memory-limit {}: give a size, as in 512M or 4G", text));
  if (*bytes < kLeastMebibytes << 20) {
    throw po::error(
        fmt::format("--memory-limit {}: {} bytes are too few to work in: give at least {}M", text,
                    *bytes, kLeastMebibytes));
  }
  return *bytes;
}

// Is told each option's key, value and help, and takes over the value.
using Add = std::function<void(std::string_view, const po::value_semantic*, const char*)>;

void AddFileOptions(const Add& add, Arguments& to) {
  add("model", Value(&to.model, "FILE")->required(),
      "The model: UBJSON if the name ends in .ubj, and else JSON.");
  add("output", Value(&to.output, "FILE"), "Write here, and not to standard output.");
  add("output/rounds", Value(&to.output, "FILE"), "Write every round's scores here, as CSV.");
  add("output/model", Value(&to.output, "FILE")->required(),
      "Where to save it: as UBJSON if the name ends in .ubj, and else as JSON.");
  add("output/matrix", Value(&to.output, "FILE")->required(),
      "Where to save it. Other commands know the binary form by the ending .graft.");
  add("config", Value(&to.config, "FILE"),
      "Take options and parameters from this file's `name = value` lines. The command line wins.");
  add("valid", Value(&to.valid, "FILE"), "Score this file too, at each round. Repeatable.");
  add("format", Value(&to.format, "NAME"),
      "The files' reader: csv, libsvm, graft or a plugin's. Default: by extension.");
  add("memory-limit", Value<std::string>(nullptr, "SIZE")->notifier([&](const std::string& text) {
    to.paging.memory_limit = MemoryLimit(text);
  }),
      "Work in this much memory, such as 512M or 4G, by reading the data in pieces and keeping "
      "pages on disk. The results are the same.");
  add("cache", Value(&to.paging.cache, "PREFIX"),
      "Keep pages on disk, in this folder or at paths that start so. Default under --memory-limit: "
      "the temporary folder.");
}

void AddColumnOptions(const Add& add, Arguments& to) {
  add("label", Value(&to.targets.labels, "COL"),
      "The column to predict: its name, or with no header its position, from 1 or from -1 for the "
      "last. Repeatable, for several targets. LIBSVM files need none.");
  add("label-lower", Value(&to.targets.lower, "COL"),
      "For survival: the earliest that each event may have come. Empty if that is not known.");
  add("label-upper", Value(&to.targets.upper, "COL"),
      "The latest that it may have come. Empty or inf if it has not come yet.");
  add("weight", Value(&to.targets.weight, "COL"), "The column that holds each row's weight.");
  add("qid", Value(&to.targets.query, "COL"),
      "For ranking: rows with the same text in this column are one group.");
  add("offset", Value(&to.targets.offset, "COL"),
      "A column that is added to each row's margin, such as the log of an exposure.");
  add("categorical", Value(&to.categorical, "COL"),
      "Read a column as categories, even if it holds numbers. Repeatable.");
  add("ignore", Value(&to.ignore, "COL"), "Leave a column out. Repeatable.");
}

void AddTrainingOptions(const Add& add, Arguments& to) {
  add("continue", Value(&to.start, "MODEL"),
      "Add rounds to this model, or with process_type=update revise its rounds.");
  add("checkpoint-every", Count(&to.checkpoint_every, "checkpoint-every", 1),
      "Save a checkpoint at the --model path after every N rounds.");
  add("resume", Value(&to.resume, "FILE"),
      "Go on from this checkpoint, to the model that the same command would have given unbroken.");
  add("rounds", Count(&to.rounds, "rounds", 0),
      fmt::format("Rounds of boosting. Default: {}.", Schedule().rounds).c_str());
  add("folds", Count(&to.folds, "folds", 2)->default_value(5), "How many folds.");
  add("early-stop", Count(&to.early_stop, "early-stop", 1),
      "Stop after N rounds with no better score on the last --valid file, or else on rows that "
      "are held out, and end the model at the best round.");
  add("early-stop/folds", Count(&to.early_stop, "early-stop", 1),
      "Stop after N rounds with no better mean score, and report the best round.");
  add("hold-out", Value<double>(nullptr, "SHARE")->notifier([&](double share) {
    if (!(share > 0 && share < 1)) {
      throw po::error(fmt::format("--hold-out must be above 0 and below 1, not {}", share));
    }
    to.hold_out = share;
  }),
      "Score this share of the rows after each round, and do not train on it. Default: 0.2 under "
      "--early-stop with no --valid.");
}

void AddModelOptions(const Add& add, Arguments& to) {
  add("rounds/range", Value(&to.range, "A:B"),
      "Use the rounds from A up to but not including B, counted from 0. Either may be left out, "
      "and A:B:STEP skips rounds. A plain N is the first N.");
  add("margin", po::bool_switch(&to.margin), "Write the margins, before the link.");
  add("classes", po::bool_switch(&to.classes), "Write the likeliest class's label.");
  add("leaves", po::bool_switch(&to.leaves), "Write the node at which each tree ends.");
  add("contribs", po::bool_switch(&to.contribs),
      "Write SHAP values: a column a feature, then the bias. They add up to the margin.");
  add("approximate", po::bool_switch(&to.approximate),
      "Write contributions that follow only each row's own path, which is quicker.");
  add("interactions", po::bool_switch(&to.interactions),
      "Write SHAP interaction values: a column for each pair of features.");
  add("keep", Value(&to.keep, "COL"), "Copy a column of the data, such as an id. Repeatable.");
  add("verbatim", po::bool_switch(&to.verbatim),
      "Write text as it is. By default, a ' comes before any that a spreadsheet would run.");
  add("importance", po::bool_switch(&to.importance),
      "Write only each feature's importance, of all five types, as CSV.");
  add("dump", Value(&to.dump, "FORM"), "Write only the trees, as text, json or dot.");
  add("plain", po::bool_switch(&to.plain), "Write the plainer form that Treelite and others load.");
  add("sample", Count(&to.sample, "sample", 1)->default_value(1000),
      "The most rows whose SHAP values are drawn.");
}

void AddRankOptions(const Add& add) {
  add("collective", Value<std::string>(nullptr, "NAME"),
      "Work with the other ranks of a job: mpi, under mpirun or srun. Each reads its share of a "
      "file, or its own file where the path has {rank} in it.");
  add("split", Value<std::string>(nullptr, "WAY"),
      "What the ranks divide among them: rows or columns. Default: rows.");
}

void AddAll(const Add& add, Arguments& to) {
  AddFileOptions(add, to);
  AddColumnOptions(add, to);
  AddTrainingOptions(add, to);
  AddModelOptions(add, to);
  AddRankOptions(add);
}

std::string NameOf(std::string_view key) { return std::string(key.substr(0, key.find('/'))); }

}  // namespace

po::options_description Options(std::span<const std::string_view> keys, Arguments& to) {
  po::options_description options("Options", kHelpWidth);
  AddAll(
      [&](std::string_view key, const po::value_semantic* value, const char* help) {
        const auto option =
            boost::make_shared<po::option_description>(NameOf(key).c_str(), value, help);
        if (std::ranges::count(keys, key) > 0) options.add(option);
      },
      to);
  auto add = options.add_options();
  add("threads", Count<int>(&to.host.threads, "threads", 0),
      "Default: 0, for all cores or a rank's share of them.");
  add("plugin-dir", Value<std::vector<std::string>>(nullptr, "DIR"),
      "Look for plugins here first. Repeatable.");
  add("help,h", "Show this help.");
  return options;
}

}  // namespace graft::command
