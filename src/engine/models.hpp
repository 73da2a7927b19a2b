#pragma once

#include <string>

#include "core/archive.hpp"
#include "core/error.hpp"
#include "engine/context.hpp"
#include "store/results.hpp"

// A stored model must open in every later version: when its type changes, raise its BOOST_CLASS_VERSION and
// go on reading the old ones. Codes differ from run to run, so a model holds names.
namespace fareflow::engine {

/// Stores it with the stage's tables.
template <class Model>
void save_model(Context& context, const Model& model) {
  context.keep_model(to_bytes(model));
}

/// What `stage` saved in an earlier run's results.
template <class Model>
Model load_model(const std::string& results, const std::string& stage) {
  auto bytes = store::Results(results).model(stage);
  if (!bytes)
    throw InputError(results + " holds no model of stage " + stage + ": that run did not train one");
  return from_bytes<Model>(std::move(*bytes));
}

}  // namespace fareflow::engine
