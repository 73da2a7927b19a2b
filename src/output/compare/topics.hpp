#pragma once

#include <string>
#include <vector>

#include "store/results.hpp"

namespace fareflow::output {

/// One thing to compare: a table's column, added up by some others.
struct Topic {
  enum Kind {
    kTally,   ///< amounts of unlike things, which have no total
    kShares,  ///< a few parts of a whole, all shown in order
    kMovers,  ///< many parts of a whole, of which those that changed most are shown
    kFlows,   ///< likewise, but between pairs, of which one that a run lacks merely had no trip
    kLevels,  ///< a value for each group, such as a time: only groups in both runs compare
  };

  Kind kind;
  std::string title;
  std::string table;
  std::vector<std::string> keys;
  std::string measure;  ///< empty to count the rows
  std::vector<std::string> where;
};

const std::vector<Topic>& topics_to_compare();

/// A titled table of changes; nothing if there are none. Both runs have the topic's table.
std::string compare_topic(const Topic& topic, const store::Results& before, const store::Results& after,
                          int top);

/// Names on one line: at most `most`, and then how many more there are of `count`.
std::string list_some(const std::vector<std::string>& names, std::size_t count, std::size_t most);

}  // namespace fareflow::output
