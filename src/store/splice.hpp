#pragma once

#include <cstdint>
#include <string>

#include "core/buckets.hpp"
#include "core/names.hpp"
#include "core/time.hpp"
#include "store/manifest.hpp"

namespace fareflow::store {

/// Joins rows of an earlier table to a new one without copying them. The earlier files are linked into the
/// new folder, and the new table's columns are HDF5 virtual datasets over them.
///
/// It is for a stage with one table, which is in order of its column `date` and holds no text or person.
class Splice {
 public:
  /// Of the earlier rows, those outside `period` go, and those near the days `changed` are not joined: the
  /// caller writes them again. Nothing is joined if `names` gives other codes, or the files would be many.
  Splice(std::string earlier_folder, const std::string& stage, const Names& names, DayRange period,
         DayRange changed);

  /// The earlier buckets that are not joined run from the first up to the end.
  int first_bucket() const { return first_bucket_; }
  int end_bucket() const { return end_bucket_; }
  /// About their size.
  std::int64_t bytes_left() const;

  /// On one rank, once the file that `entry` names in `folder` is closed. Syncs the files that it makes.
  void join(const std::string& folder, StageEntry& entry) const;

 private:
  std::string earlier_folder_;
  StageEntry earlier_;
  DayRange period_;
  int first_bucket_ = 0;
  int end_bucket_ = kBuckets;
  std::int64_t rows_left_ = 0;
};

}  // namespace fareflow::store
