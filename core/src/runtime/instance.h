// A live component inside a plugin. Every call into one goes through here.
#pragma once

#include <memory>
#include <utility>

#include "float_environment.h"
#include "graft/context.h"
#include "graft/detail/fail.h"
#include "graft/internal/components.h"
#include "graft/registry.h"
#include "graft/status.h"
#include "parameters/values.h"

namespace graft {

// What a message about a component ends with.
inline std::string Origin(const Component& component) {
  return fmt::format("[{}]",
                     component.file.empty() ? component.name : component.file.filename().c_str());
}

// Whether the component can work with its twins on the other ranks.
inline bool IsJoint(const Component& component, Context context) {
  return (component.splits & context.abi()->split) != 0;
}

inline void RequireJoint(const Component& component, Context context) {
  if (context.ranks() == 1 || IsJoint(component, context)) return;
  Fail("the {} {}{} cannot work on data that is split by {}: use one process, or another {} {}",
       InterfaceName(component.interface_id), component.name,
       *component.aliases == '\0' ? "" : std::string(" (") + component.aliases + ")",
       context.shares_rows() ? "rows" : "columns", InterfaceName(component.interface_id),
       Origin(component));
}

template <class Table>
class Instance {
 public:
  // `context` keeps alive all that the component was lent, its entry in the registry included.
  // `creation` has what is particular to a matrix or a metric.
  Instance(const Component& component, std::shared_ptr<const GraftContext> context,
           const Parameters& given, GraftCreation creation = {})
      : component_(&component),
        table_(TableOf<Table>(component)),
        context_(std::move(context)),
        self_(nullptr, component.destroy) {
    const DefaultFloatEnvironment environment;
    const Parameters resolved = Resolve(DeclaredBy(component), given);
    const std::vector<GraftValue> values = ToValues(DeclaredBy(component), resolved);
    creation.size = sizeof creation;
    creation.context = context_.get();
    creation.values = values.data();
    void* self = nullptr;
    Blame(component.create(&creation, &self));
    self_.reset(self);
  }

  template <class Function, class... Args>
  void Call(Function Table::* function, Args... args) const {
    const DefaultFloatEnvironment environment;
    Blame((table_.*function)(self(), args...));
  }

  const Table& table() const { return table_; }
  Context context() const { return Context(context_.get()); }
  void* self() const { return self_.get(); }

 private:
  void Blame(GraftStatus status) const {
    try {
      Check(status);
    } catch (const Error& error) {
      // A failure that has passed through several plugins names only the one where it began.
      if (std::string_view(error.what()).ends_with(".so]")) throw;
      Fail("{} {}", error.what(), Origin(*component_));
    }
  }

  const Component* component_;
  Table table_;
  std::shared_ptr<const GraftContext> context_;
  std::unique_ptr<void, void (*)(void*)> self_;
};

}  // namespace graft
