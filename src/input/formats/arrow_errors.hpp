#pragma once

#include <string>

#include <arrow/result.h>

#include "core/error.hpp"
#include "input/layout.hpp"

namespace fareflow::input {

inline void check(const arrow::Status& status, const InputFile& file) {
  if (!status.ok())
    throw InputError("cannot read " + file.name + " (is it cut off or damaged?): " + status.message());
}

template <class T>
T checked(arrow::Result<T> result, const InputFile& file) {
  check(result.status(), file);
  return std::move(result).ValueUnsafe();
}

}  // namespace fareflow::input
