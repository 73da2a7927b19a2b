#include "metro/routes/training.hpp"

#include <algorithm>

#include "core/random.hpp"
#include "learn/statistics.hpp"
#include "metro/routes/inputs.hpp"

namespace fareflow::metro {
namespace {

/// The pairs that have a choice, in a random order, so that any run of them is a sample.
RouteExamples shuffled(const RouteExamples& examples, std::uint64_t seed) {
  std::vector<std::pair<std::uint64_t, std::size_t>> order;
  for (std::size_t i = 0; i < examples.sets.pairs.size(); ++i) {
    if (examples.sets.pairs[i].size > 1) order.emplace_back(Random(seed, "route examples", i).bits(), i);
  }
  std::ranges::sort(order);
  RouteExamples result;
  for (const auto& [key, i] : order) result.copy_pair(examples, examples.sets.pairs[i]);
  return result;
}

RouteExamples slice(const RouteExamples& examples, std::size_t first, std::size_t count) {
  RouteExamples result;
  const auto pairs = examples.sets.pairs | std::views::drop(first) | std::views::take(count);
  for (const Pair& pair : pairs) result.copy_pair(examples, pair);
  return result;
}

/// Some examples as each model sees them, once the logit has been fitted to them.
class Trainer {
 public:
  Trainer(RouteExamples examples, const Matrix& memberships, std::span<const double> start,
          const RouteTrainingSettings& settings)
      : examples_(std::move(examples)), memberships_(memberships), settings_(settings) {
    const Choices choices = choices_of(examples_, logit_inputs(examples_.sets, memberships));
    logit_ = settings.refit_logit ? fit_logit(choices, start, settings.logit_precision)
                                  : std::vector(start.begin(), start.end());
    utilities_ = logit_utilities(choices.features, logit_);
    const std::vector<std::size_t> ranking = rank_routes(examples_.sets, utilities_);
    svr_inputs_ = svr_inputs(examples_.sets, ranking);
    svr_targets_ = Matrix(size(), kSvrRoutes);
    for (std::size_t i = 0; i < size(); ++i) {
      const Pair& pair = examples_.sets.pairs[i];
      for (std::size_t k = 0; k < std::min(pair.size, kSvrRoutes); ++k) {
        svr_targets_(i, k) = examples_.shares[ranking[pair.first + k]];
      }
    }
  }

  /// The SVRs' parameters that do best on some of these examples when trained on others.
  SvrSettings tune(const ShareOut<Learner>& share_out) const {
    std::vector<SvrSettings> grid;
    for (const double cost : settings_.svr_costs) {
      for (const double gamma : settings_.svr_gammas) grid.push_back({cost, settings_.svr_epsilon, gamma});
    }
    const std::size_t trained = std::min<std::size_t>(settings_.min_svr_pairs, size() * 3 / 4);
    if (trained == 0 || grid.size() == 1) return grid.front();
    const RouteExamples tried = slice(examples_, trained, settings_.max_svr_pairs);
    const std::vector<Learner> results = share_out(grid.size(), [&](std::size_t i) {
      const RouteModel model{.logit = logit_, .svr = train_svr(first_rows(trained), grid[i])};
      const auto shares = model.predict(tried.sets, memberships_, RouteMethod::svr);
      return Learner{.error = share_error(tried, shares, settings_.limits).absolute};
    });
    return grid[std::ranges::min_element(results, {}, &Learner::error) - results.begin()];
  }

  /// Sets the logit, and the learners of `only` or of all methods.
  void train(std::optional<RouteMethod> only, const ShareOut<Learner>& share_out, RouteModel& model) const {
    model.logit = logit_;
    // The first two tasks are the trees and the single SVR; the ensemble's learners follow.
    const auto wanted = [&](RouteMethod method) { return only.value_or(method) == method; };
    const std::size_t types = wanted(RouteMethod::ensemble) ? memberships_.columns() : 0;
    std::vector<Learner> learners = share_out(2 + types * types, [&](std::size_t task) -> Learner {
      if (task >= 2) return {.svr = train_svr(rows_of_type_pair(task - 2), model.svr_settings)};
      if (task == 0 && wanted(RouteMethod::boosted_trees)) return {.trees = train_trees()};
      if (task == 1 && wanted(RouteMethod::svr)) {
        return {.svr = train_svr(first_rows(settings_.max_svr_pairs), model.svr_settings)};
      }
      return {};
    });
    if (wanted(RouteMethod::boosted_trees)) model.trees = std::move(learners[0].trees);
    if (wanted(RouteMethod::svr)) model.svr = std::move(learners[1].svr);
    if (wanted(RouteMethod::ensemble)) model.ensemble.clear();
    for (Learner& learner : learners | std::views::drop(2)) model.ensemble.push_back(std::move(learner.svr));
  }

 private:
  std::size_t size() const { return examples_.sets.pairs.size(); }

  Choices choices_of(const RouteExamples& examples, Matrix inputs) const {
    return to_choices(examples.sets, std::move(inputs), examples.shares, settings_.riders_per_pair);
  }

  std::vector<std::size_t> first_rows(std::size_t count) const {
    return first_numbers(std::min(count, size()));
  }

  /// As many pairs as the type pair's memberships add up to, within the limits: those that belong to it most.
  std::vector<std::size_t> rows_of_type_pair(std::size_t type_pair) const {
    const auto weight = [&](std::size_t i) {
      return type_pair_weight(memberships_, examples_.sets.pairs[i], type_pair);
    };
    std::vector<std::size_t> rows = first_rows(size());
    double own = 0;
    for (const std::size_t i : rows) own += weight(i);
    std::ranges::stable_sort(rows, std::greater{}, weight);
    const double count =
        std::min<double>(std::max<double>(own, settings_.min_svr_pairs), settings_.max_svr_pairs);
    rows.resize(std::min<std::size_t>(count, size()));
    return rows;
  }

  Svr train_svr(std::span<const std::size_t> rows, const SvrSettings& settings) const {
    return {svr_inputs_.select_rows(rows), svr_targets_.select_rows(rows), settings};
  }

  std::vector<BoostedTrees> train_trees() const {
    const RouteExamples some = slice(examples_, 0, settings_.max_tree_pairs);
    std::vector<double> utilities(utilities_.begin(), utilities_.begin() + std::ssize(some.shares));
    std::vector<BoostedTrees> passes;
    for (int pass = 0; pass < settings_.tree_passes; ++pass) {
      const Choices choices = choices_of(some, tree_inputs(some.sets, memberships_, utilities));
      passes.emplace_back(choices, utilities, settings_.boosting).add_to(choices.features, utilities);
    }
    return passes;
  }

  RouteExamples examples_;
  const Matrix& memberships_;
  const RouteTrainingSettings& settings_;
  std::vector<double> logit_, utilities_;
  Matrix svr_inputs_, svr_targets_;
};

}  // namespace

TrainedRoutes train_route_models(const RouteExamples& examples, const Matrix& memberships,
                                 const RouteModel& start, const RouteTrainingSettings& settings,
                                 const ShareOut<Learner>& share_out) {
  TrainedRoutes result{start};
  RouteModel& model = result.model;
  const RouteExamples all = shuffled(examples, settings.seed);
  const std::size_t count = all.sets.pairs.size();
  if (settings.method && (count > 0 || *settings.method <= RouteMethod::logit))
    model.method = *settings.method;
  if (count == 0) return result;

  const auto held_out_count = static_cast<std::size_t>(count * settings.held_out_share);
  const RouteExamples held_out = slice(all, 0, held_out_count);
  const Trainer trainer(slice(all, held_out_count, count), memberships, start.logit, settings);
  model.svr_settings = trainer.tune(share_out);
  trainer.train({}, share_out, model);
  for (std::size_t i = 0; i < result.errors.size(); ++i) {
    const auto shares = model.predict(held_out.sets, memberships, static_cast<RouteMethod>(i));
    result.errors[i] = share_error(held_out, shares, settings.limits);
  }

  const auto best =
      std::ranges::min_element(result.errors, {}, &ShareError::absolute) - result.errors.begin();
  const bool enough = count >= static_cast<std::size_t>(settings.min_pairs) && held_out_count > 0;
  model.method = settings.method.value_or(enough ? static_cast<RouteMethod>(best) : RouteMethod::logit);
  Trainer(all, memberships, start.logit, settings).train(model.method, share_out, model);
  return result;
}

}  // namespace fareflow::metro
