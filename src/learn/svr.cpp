#include "learn/svr.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>

#include "core/processor.hpp"
#include "learn/lanes.hpp"
#include "learn/statistics.hpp"
#include "learn/svr_solver.hpp"

namespace fareflow {
namespace {

constexpr std::size_t kLanes = 8;
/// Points that meet each block of support vectors together, so that it is loaded once for them.
constexpr std::size_t kBatch = 8;
using Floats = float __attribute__((vector_size(kLanes * sizeof(float))));
using Integers = std::int32_t __attribute__((vector_size(kLanes * sizeof(float))));

/// exp(x) for x <= 0, to a relative 3e-7: a power of two times a polynomial of the rest.
[[gnu::always_inline]] inline void exponentiate(Floats& x) {
  constexpr float kLeast = -60;  // far from the denormal numbers, which are slow
  x = x > kLeast ? x : kLeast;
  const Integers power = __builtin_convertvector(x * 1.44269504F - 0.5F, Integers);
  const Floats rest = x - __builtin_convertvector(power, Floats) * 0.693147181F;
  const Floats high_terms = ((rest * (1.F / 720) + 1.F / 120) * rest + 1.F / 24) * rest + 1.F / 6;
  const Floats series = ((high_terms * rest + 0.5F) * rest + 1.F) * rest + 1.F;
  const Integers bits = (power + 127) << 23;
  std::memcpy(&x, &bits, sizeof x);
  x *= series;
}

/// `batch` holds -gamma |x|^2 for each point and then each feature for each point. `sums` has kLanes values
/// for each output and point. Lanes never mix, so every processor rounds alike.
FAREFLOW_ALSO_AVX2 void add_kernels(std::span<const float> blocks, std::size_t features, std::size_t outputs,
                                    const float* batch, float* sums) {
  for (const float* next = blocks.data(); next != blocks.data() + blocks.size();) {
    Floats values;
    const auto load = [&] {
      std::memcpy(&values, next, sizeof values);
      next += kLanes;
    };
    Floats kernels[kBatch];
    load();
#pragma GCC unroll 8
    for (std::size_t p = 0; p < kBatch; ++p) kernels[p] = values + batch[p];
    for (std::size_t j = 1; j <= features; ++j) {
      load();
#pragma GCC unroll 8
      for (std::size_t p = 0; p < kBatch; ++p) kernels[p] += values * batch[j * kBatch + p];
    }
#pragma GCC unroll 8
    for (Floats& kernel : kernels) exponentiate(kernel);
    for (std::size_t output = 0; output < outputs; ++output) {
      load();
#pragma GCC unroll 8
      for (std::size_t p = 0; p < kBatch; ++p) {
        Floats sum;
        float* const place = sums + (output * kBatch + p) * kLanes;
        std::memcpy(&sum, place, sizeof sum);
        sum += values * kernels[p];
        std::memcpy(place, &sum, sizeof sum);
      }
    }
  }
}

double squared_length(std::span<const double> point) { return dot(point, point); }

/// As solve_svr() takes them.
FAREFLOW_ALSO_AVX2 std::vector<float> kernel_rows(const Matrix& points, float gamma) {
  const std::size_t width = round_up(points.rows(), kKernelBlock);
  std::vector<float> across(points.columns() * width), kernels(points.rows() * width);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t j = 0; j < points.columns(); ++j) across[j * width + i] = points(i, j);
  }
  for (std::size_t i = 0; i < points.rows(); ++i) {
    for (std::size_t first = 0; first < width; first += kLanes) {
      Floats kernel{}, step;
      for (std::size_t j = 0; j < points.columns(); ++j) {
        std::memcpy(&step, &across[j * width + first], sizeof step);
        step -= across[j * width + i];
        kernel += step * step;
      }
      kernel *= -gamma;
      exponentiate(kernel);
      std::memcpy(&kernels[i * width + first], &kernel, sizeof kernel);
    }
  }
  return kernels;
}

/// Each sample's weight in each output; fills `intercepts`.
Matrix solve(const Matrix& points, const Matrix& targets, const SvrSettings& settings,
             std::vector<double>& intercepts) {
  const std::vector<float> kernels = kernel_rows(points, static_cast<float>(settings.gamma));
  Matrix weights(points.rows(), targets.columns());
  std::vector<double> target(points.rows());
  for (std::size_t output = 0; output < targets.columns(); ++output) {
    for (std::size_t i = 0; i < target.size(); ++i) target[i] = targets(i, output);
    const SvrSolution solution = solve_svr(kernels, target, settings);
    for (std::size_t i = 0; i < target.size(); ++i) weights(i, output) = solution.weights[i];
    intercepts.push_back(solution.intercept);
  }
  return weights;
}

}  // namespace

Svr::Svr(const Matrix& points, const Matrix& targets, const SvrSettings& settings) : gamma_(settings.gamma) {
  const Matrix weights = solve(points, targets, settings, intercepts_);
  std::size_t support_vectors = 0;
  const std::size_t block_size = (1 + points.columns() + targets.columns()) * kLanes;
  for (std::size_t i = 0; i < points.rows(); ++i) {
    if (squared_length(weights.row(i)) == 0) continue;
    const std::size_t lane = support_vectors++ % kLanes;
    if (lane == 0) blocks_.resize(blocks_.size() + block_size);
    std::size_t place = blocks_.size() - block_size + lane;
    blocks_[place] = -gamma_ * squared_length(points.row(i));
    for (const double feature : points.row(i)) blocks_[place += kLanes] = 2 * gamma_ * feature;
    for (const double weight : weights.row(i)) blocks_[place += kLanes] = weight;
  }
}

Matrix Svr::predict(const Matrix& points) const {
  Matrix result(points.rows(), intercepts_.size());
  std::vector<float> batch((1 + points.columns()) * kBatch);
  std::vector<float> sums(intercepts_.size() * kBatch * kLanes);
  for (std::size_t first = 0; first < points.rows(); first += kBatch) {
    const std::size_t count = std::min(kBatch, points.rows() - first);
    for (std::size_t p = 0; p < count; ++p) {
      batch[p] = -gamma_ * squared_length(points.row(first + p));
      for (std::size_t j = 0; j < points.columns(); ++j) batch[(j + 1) * kBatch + p] = points(first + p, j);
    }
    std::ranges::fill(sums, 0);
    add_kernels(blocks_, points.columns(), intercepts_.size(), batch.data(), sums.data());
    for (std::size_t output = 0; output < intercepts_.size(); ++output) {
      for (std::size_t p = 0; p < count; ++p) {
        const float* const lanes = &sums[(output * kBatch + p) * kLanes];
        result(first + p, output) = std::accumulate(lanes, lanes + kLanes, intercepts_[output]);
      }
    }
  }
  return result;
}

}  // namespace fareflow
