#include "learn/svr.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>

#include <svm.h>

#include "learn/statistics.hpp"

#if defined(__x86_64__) && defined(__GLIBC__)
#define FAREFLOW_WIDE_VECTORS [[gnu::target_clones("avx2", "default")]]
#else
#define FAREFLOW_WIDE_VECTORS
#endif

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
FAREFLOW_WIDE_VECTORS void add_kernels(std::span<const float> blocks, std::size_t features,
                                       std::size_t outputs, const float* batch, float* sums) {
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

/// In libsvm's precomputed form: each row starts with its own number, counted from 1.
std::vector<svm_node> kernel_rows(const Matrix& points, double gamma) {
  const std::size_t width = points.rows() + 1;
  std::vector<svm_node> nodes(points.rows() * width);
  for (std::size_t i = 0; i < points.rows(); ++i) {
    nodes[i * width] = {0, i + 1.0};
    for (std::size_t j = 0; j <= i; ++j) {
      const double kernel = std::exp(-gamma * squared_distance(points.row(i), points.row(j)));
      nodes[i * width + j + 1] = {static_cast<int>(j + 1), kernel};
      nodes[j * width + i + 1] = {static_cast<int>(i + 1), kernel};
    }
  }
  return nodes;
}

/// Each sample's weight in each output; fills `intercepts`.
Matrix solve(const Matrix& points, const Matrix& targets, const SvrSettings& settings,
             std::vector<double>& intercepts) {
  const std::size_t count = points.rows();
  std::vector<svm_node> nodes = kernel_rows(points, settings.gamma);
  std::vector<svm_node*> rows(count);
  for (std::size_t i = 0; i < count; ++i) rows[i] = &nodes[i * (count + 1)];
  const svm_parameter parameter{.svm_type = EPSILON_SVR,
                                .kernel_type = PRECOMPUTED,
                                .cache_size = 32,
                                .eps = settings.tolerance,
                                .C = settings.cost,
                                .p = settings.epsilon,
                                .shrinking = 1};
  svm_set_print_string_function([](const char*) {});

  Matrix weights(count, targets.columns());
  std::vector<double> target(count);
  for (std::size_t output = 0; output < targets.columns(); ++output) {
    for (std::size_t i = 0; i < count; ++i) target[i] = targets(i, output);
    const svm_problem problem{static_cast<int>(count), target.data(), rows.data()};
    const auto destroy = [](svm_model* model) { svm_free_and_destroy_model(&model); };
    const std::unique_ptr<svm_model, decltype(destroy)> model(svm_train(&problem, &parameter));
    for (int k = 0; k < model->l; ++k) weights(model->sv_indices[k] - 1, output) = model->sv_coef[0][k];
    intercepts.push_back(-model->rho[0]);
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
