#pragma once

#include <memory>
#include <vector>

#include "engine/bucket.hpp"
#include "engine/context.hpp"
#include "engine/declaration.hpp"

namespace fareflow::engine {

enum class Shape { per_bucket, tally, reduce, fit, global };

/// A fit looks at the first buckets that hold this many rows of these inputs between them.
struct SampleSize {
  std::vector<std::string> inputs;
  std::int64_t rows = 0;
};

/// A step of the pipeline. Derive from one of the shapes here or in engine/shapes.hpp. A stage sees no rank:
/// each rank has its own instance, and the engine makes the result the same for any number of them.
class Stage {
 public:
  virtual ~Stage() = default;

  virtual Shape shape() const = 0;
  /// Called once, before the job is read. Its settings are bound to the stage's members.
  virtual Declaration declare() = 0;
  /// Called on every rank, once the global results of the stages that it needs are there.
  virtual void begin(Context& /*context*/) {}

  // The shapes fill these in.
  virtual void take(Bucket& /*bucket*/) {}
  /// After the last bucket. True to visit all again.
  virtual bool conclude(Context& /*context*/) { return false; }
  virtual SampleSize sample_size() const { return {}; }
};

using Stages = std::vector<std::unique_ptr<Stage>>;

/// Works on one bucket at a time: adds rows to its tables, and provides products to later stages. It may see
/// a bucket again in a later pass, and must then provide the same.
class BucketStage : public Stage {
 public:
  virtual void visit(Bucket& bucket) = 0;

  Shape shape() const override { return Shape::per_bucket; }
  void take(Bucket& bucket) final { visit(bucket); }
};

/// Counts into a large array, whose cells then form buckets of their own: it visits those, and so may later
/// stages that name it under `visits`.
class TallyStage : public BucketStage {
 public:
  /// Called after begin().
  virtual TallyShape tally_shape(Context& context) = 0;
  virtual void count(Bucket& bucket, Tally& tally) = 0;
  /// In an update: counts what the earlier results hold in their buckets from `first` up to `end`.
  virtual void count_earlier(Context& /*context*/, int /*first*/, int /*end*/, Tally& /*tally*/) {}

  Shape shape() const final { return Shape::tally; }
};

/// Works on what every rank holds: small inputs and the products of earlier stages.
class GlobalStage : public Stage {
 public:
  virtual void run(Context& context) = 0;

  Shape shape() const final { return Shape::global; }
  void begin(Context& context) final { run(context); }
};

}  // namespace fareflow::engine
