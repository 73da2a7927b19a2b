#pragma once

#include <optional>
#include <set>
#include <string>

#include "engine/run_state.hpp"
#include "store/splice.hpp"
#include "store/stage_file.hpp"

namespace fareflow::engine {

/// One stage on its way through a run: begun, shown the buckets of its spaces, and stored.
class StageRun {
 public:
  StageRun(RunState& run, Step& step);

  const Step& step() const { return step_; }
  Shape shape() const { return step_.stage->shape(); }
  Context& context() { return context_; }
  Tally* tally() { return tally_ ? &*tally_ : nullptr; }
  const store::StageEntry& entry() const { return entry_; }

  bool begun() const { return begun_; }
  bool stored() const { return stored_; }
  /// Whether later stages can begin.
  bool available() const;
  /// The spaces whose buckets it has yet to see.
  const std::set<std::string>& awaits() const { return awaits_; }
  /// Whether its products for a bucket of the space can be had by visiting it.
  bool provides_in(const std::string& space) const { return begun_ && space == own_space(); }

  // All but visit() and write_wave() are collective.
  void begin();
  /// `working`: the pass is for the stage's own sake, not only for its products.
  void open_pass(const std::string& space, bool working);
  void visit(Bucket& bucket);
  void write_wave();
  void close_wave(bool last);
  void close_pass(const std::string& space);

 private:
  /// Where it works bucket by bucket; empty for other shapes.
  std::string own_space() const;
  void await_sources();
  /// In an update: the earlier rows that `splice_` does not join.
  void count_earlier(int waves);
  void open_file(bool shared);
  void store();

  RunState& run_;
  Step& step_;
  Context context_;
  std::size_t computing_;
  std::size_t writing_;
  bool begun_ = false;
  bool stored_ = false;
  bool working_ = false;
  bool counting_ = false;
  std::set<std::string> awaits_;
  std::optional<Tally> tally_;
  std::optional<comm::Exchange> tally_exchange_;
  std::optional<store::StageFile> file_;
  std::optional<store::Splice> splice_;
  store::StageEntry entry_;
};

}  // namespace fareflow::engine
