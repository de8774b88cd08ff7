// Parameters are declared once. Parsing, validation, help and the saved configuration follow.
//
//   struct Options {
//     double eta = 0.3;  // the default
//     void Declare(Declarations& declare) {
//       declare(eta, "eta", "Shrinks each leaf.").Alias("learning_rate").AtLeast(0);
//     }
//   };
#pragma once

#include <cstdint>
#include <limits>
#include <locale>
#include <span>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include "graft/abi/plugin.h"

namespace graft {

// Points into the options that declared themselves to it, so those must outlive it.
class Declarations {
 public:
  Declarations& operator()(double& field, const char* name, const char* help) {
    return Add(&field, name, help, GRAFT_REAL, {field, 0, ""});
  }
  Declarations& operator()(int64_t& field, const char* name, const char* help) {
    return Add(&field, name, help, GRAFT_INTEGER, {0, field, ""});
  }
  Declarations& operator()(std::string& field, const char* name, const char* help) {
    return Add(&field, name, help, GRAFT_TEXT, {0, 0, field.c_str()});
  }
  Declarations& operator()(bool& field, const char* name, const char* help) {
    return Add(&field, name, help, GRAFT_BOOLEAN, {0, field ? 1 : 0, ""});
  }
  // Its default is no numbers.
  Declarations& operator()(std::vector<double>& field, const char* name, const char* help) {
    return Add(&field, name, help, GRAFT_REALS, {0, 0, ""});
  }

  // These refine the latest declaration. Names are separated by commas.
  Declarations& Alias(const char* names) { return Set(&GraftParameter::aliases, names); }
  Declarations& OneOf(const char* names) { return Set(&GraftParameter::choices, names); }
  Declarations& List() { return Set(&GraftParameter::type, int32_t{GRAFT_LIST}); }
  Declarations& AtLeast(double least) { return Set(&GraftParameter::minimum, least); }
  Declarations& AtMost(double most) { return Set(&GraftParameter::maximum, most); }
  Declarations& Above(double bound) {
    return AtLeast(bound).Set(&GraftParameter::above_minimum, 1);
  }

  std::span<const GraftParameter> parameters() const { return parameters_; }

  // Stores a value for each parameter, in order, in its field.
  void Assign(const GraftValue* values) const {
    for (const Field& field : fields_) {
      std::visit([&](auto* target) { Store(*values, *target); }, field);
      ++values;
    }
  }

 private:
  using Field = std::variant<double*, int64_t*, std::string*, bool*, std::vector<double>*>;

  static void Store(const GraftValue& value, double& field) { field = value.real; }
  static void Store(const GraftValue& value, int64_t& field) { field = value.integer; }
  static void Store(const GraftValue& value, std::string& field) { field = value.text; }
  static void Store(const GraftValue& value, bool& field) { field = value.integer != 0; }
  static void Store(const GraftValue& value, std::vector<double>& field) {
    field.clear();
    std::istringstream text(value.text);
    text.imbue(std::locale::classic());
    for (double number = 0; text >> number; text.ignore()) field.push_back(number);
  }

  Declarations& Add(Field field, const char* name, const char* help, int32_t type,
                    GraftValue initial) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    fields_.push_back(field);
    parameters_.push_back({name, "", help, type, 0, -kInfinity, kInfinity, "", initial});
    return *this;
  }

  template <class T>
  Declarations& Set(T GraftParameter::* member, T value) {
    parameters_.back().*member = value;
    return *this;
  }

  std::vector<Field> fields_;
  std::vector<GraftParameter> parameters_;
};

}  // namespace graft
