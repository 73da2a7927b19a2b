#pragma once

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

namespace fareflow::engine {

/// What stages hand to later ones, found by its type. A stage sees only what comes from those that it
/// declared, or from theirs in turn: anything else could change without its results being made again.
class Products {
 public:
  void put(const std::type_info& type, std::size_t stage, std::shared_ptr<const void> value) {
    entries_.push_back({&type, stage, std::move(value)});
  }

  /// The newest of that type, or null.
  const void* find(const std::type_info& type, const std::vector<bool>& visible_stages) const {
    const auto found = std::find_if(entries_.rbegin(), entries_.rend(), [&](const Entry& entry) {
      return *entry.type == type && visible_stages[entry.stage];
    });
    return found == entries_.rend() ? nullptr : found->value.get();
  }

  void clear() { entries_.clear(); }

  template <class T>
  static const T& required(const T* product) {
    if (product == nullptr)
      throw std::logic_error(std::string("no stage that was declared provides ") + typeid(T).name());
    return *product;
  }

 private:
  struct Entry {
    const std::type_info* type;
    std::size_t stage;
    std::shared_ptr<const void> value;
  };

  std::vector<Entry> entries_;
};

}  // namespace fareflow::engine
