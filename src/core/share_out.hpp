#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace fareflow {

/// Runs independent tasks, perhaps elsewhere, and gives their results in order.
template <class Result>
using ShareOut =
    std::function<std::vector<Result>(std::size_t tasks, const std::function<Result(std::size_t)>& work)>;

}  // namespace fareflow
