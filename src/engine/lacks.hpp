#pragma once

#include <string>
#include <vector>

namespace fareflow::engine {

/// What a job must give before a stage can run: one thing out of each of some lists.
class Lacks {
 public:
  Lacks() = default;
  explicit Lacks(std::string thing) : lists_{{std::move(thing)}} {}

  bool empty() const { return lists_.empty(); }
  /// Such as "network; and taps or trips".
  std::string spell() const;

  void add(const Lacks& more);
  /// What is lacking where either will do.
  static Lacks either(const Lacks& one, const Lacks& other);

 private:
  using List = std::vector<std::string>;

  /// No list says again what a shorter one does.
  void add_list(const List& list);

  std::vector<List> lists_;
};

}  // namespace fareflow::engine
