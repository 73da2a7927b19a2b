#pragma once

#include "core/hash.hpp"

namespace fareflow::rail {

/// Of a cross-validation.
inline constexpr int kFolds = 5;

/// All examples of one person lie in one fold, so that no one is scored by a model that has seen them.
template <class Example>
int fold_of(const Example& example) {
  return static_cast<int>(mix(example.person) % kFolds);
}

}  // namespace fareflow::rail
