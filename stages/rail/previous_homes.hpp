#pragma once

#include <memory>
#include <vector>

#include "stages/rail/products.hpp"
#include "store/results.hpp"

namespace fareflow::stages {

/// The `residence` table of the job's `previous` results. A passenger has the same bucket in every run.
class PreviousHomes {
 public:
  explicit PreviousHomes(const engine::Context& context);

  /// Gives each passenger the latest home from before the year of their last ticket.
  void add_to(Histories& histories, const engine::Bucket& bucket);

 private:
  std::unique_ptr<store::TableReader> table_;
  std::vector<City> cities_;  ///< this run's code for each of that run's
};

}  // namespace fareflow::stages
