#pragma once

#include <span>
#include <vector>

#include "learn/svr.hpp"

namespace fareflow {

struct SvrSolution {
  std::vector<double> weights;  ///< by sample
  double intercept = 0;
};

/// The rows of a kernel matrix are padded to a multiple of this.
inline constexpr std::size_t kKernelBlock = 32;

/// Sequential minimal optimisation, with libsvm's choice of pairs (Fan, Chen and Lin) and its test for the
/// end. `kernels` has a row for each target, and 1 on its diagonal.
SvrSolution solve_svr(std::span<const float> kernels, std::span<const double> targets,
                      const SvrSettings& settings);

}  // namespace fareflow
