#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "comm/reduce.hpp"
#include "core/archive.hpp"
#include "engine/stage.hpp"

// The shapes whose results travel between ranks. Their types need a `serialize` member (core/archive.hpp).
namespace fareflow::engine {

/// For a stage that sums in its own way.
using comm::reduce;

/// Sums something over all buckets. Each rank has one partial, so the sums must be of integers, or otherwise
/// not depend on their order; a FitStage serves where they would.
template <class Partial>
class ReduceStage : public Stage {
 public:
  /// The partial of no buckets. Called after begin().
  virtual Partial start(Context& /*context*/) { return {}; }
  virtual void add(Bucket& bucket, Partial& partial) = 0;
  virtual void merge(Partial& into, Partial from) = 0;
  /// Called on every rank.
  virtual void finish(Context& context, Partial total) = 0;
  /// Asked after finish(). True starts another round over all buckets.
  virtual bool again() { return false; }

  Shape shape() const final { return Shape::reduce; }
  void take(Bucket& bucket) final { add(bucket, partial(bucket.context())); }
  bool conclude(Context& context) final {
    Partial total = comm::reduce(context, std::move(partial(context)),
                                 [&](Partial& into, Partial from) { merge(into, std::move(from)); });
    partial_.reset();
    finish(context, std::move(total));
    return again();
  }

 private:
  Partial& partial(Context& context) { return partial_ ? *partial_ : partial_.emplace(start(context)); }

  std::optional<Partial> partial_;
};

/// Learns from a sample of the people, which costs no full pass. Buckets are filled by a hash of the id, so
/// the first ones are a random sample that does not depend on the ranks.
template <class Example>
class FitStage : public Stage {
 public:
  SampleSize sample_size() const override = 0;
  virtual void sample(Bucket& bucket, std::vector<Example>& examples) = 0;
  /// Called on every rank, with the examples in the order of their buckets. spread() shares out heavy work.
  virtual void train(Context& context, std::vector<Example> examples) = 0;

  Shape shape() const final { return Shape::fit; }
  void take(Bucket& bucket) final { sample(bucket, by_bucket_[{bucket.space(), bucket.number()}]); }
  bool conclude(Context& context) final {
    ByBucket all;
    for (std::string& bytes : context.gather(to_bytes(std::exchange(by_bucket_, {}))))
      all.merge(from_bytes<ByBucket>(std::move(bytes)));
    std::vector<Example> examples;
    for (auto& entry : all) std::ranges::move(std::exchange(entry.second, {}), std::back_inserter(examples));
    train(context, std::move(examples));
    return false;
  }

 private:
  using ByBucket = std::map<std::pair<std::string, int>, std::vector<Example>>;

  ByBucket by_bucket_;
};

/// Runs `work(task)` for each of `tasks` independent tasks, each on one rank, and gives every rank all
/// results in order. It may be called wherever a stage has its Context and no bucket.
template <class Work, class Result = std::invoke_result_t<Work, std::size_t>>
std::vector<Result> spread(Context& context, std::size_t tasks, Work work) {
  std::vector<Result> results;
  results.reserve(tasks);
  for (std::string& bytes : context.spread(tasks, [&](std::size_t task) { return to_bytes(work(task)); })) {
    results.push_back(from_bytes<Result>(std::move(bytes)));
  }
  return results;
}

/// spread(), for a method that takes a ShareOut.
inline auto over_ranks(Context& context) {
  return [&context](std::size_t tasks, const auto& work) { return spread(context, tasks, work); };
}

}  // namespace fareflow::engine
