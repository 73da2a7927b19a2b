#pragma once

#include <stdexcept>

namespace fareflow {

/// Bad settings or input: the user can mend it, so the message names the place, the cause and the cure.
/// The program ends with status 2; any other exception ends it with 1.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace fareflow
