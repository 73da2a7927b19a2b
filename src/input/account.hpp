#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "core/days.hpp"
#include "input/schema.hpp"
#include "input/spelling.hpp"

namespace fareflow::input {

/// A file among an input's: its layout's place, and its own within that.
using FileKey = std::pair<int, int>;

struct Reject {
  FileKey file;
  std::int64_t line = 0;
  std::string reason;
};

/// What became of an input's rows while they were read. Each rank keeps one, and they merge in any order.
struct Account {
  /// The rows with one kind of fault, and the first of them.
  struct Cause {
    std::int64_t rows = 0;
    Reject first;

    void merge(const Cause& other) {
      if (rows == 0 || std::tie(other.first.file, other.first.line) < std::tie(first.file, first.line))
        first = other.first;
      rows += other.rows;
    }
    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & rows & first.file & first.line & first.reason;
    }
  };

  std::int64_t read = 0;
  std::int64_t ignored = 0;
  std::int64_t rejected = 0;
  std::int64_t emptied = 0;      ///< rows that were kept without an optional cell which could not be read
  std::int64_t passed_over = 0;  ///< repeated headers and totals, which are no records and so not `read`
  std::map<std::string, std::int64_t> ignored_for;  ///< by reason
  std::map<std::string, Cause> causes;              ///< of the rejected rows
  std::map<std::string, Cause> emptied_for;
  std::map<FileKey, Clues> clues;
  TimeRange main_times;  ///< of the first role that is a time or a date
  TimeRange all_times;
  RecordsByDate by_date;   ///< of an input of records
  Cause held;              ///< rows that an update is to refuse
  Seconds clock_step = 0;  ///< the longest that divides every count's time of day

  /// Whether some main time is more than a date.
  bool has_clock() const;
  /// Whether some file has nothing but dates.
  bool has_dates_alone() const;
  void merge(const Account& other);
  void ignore(const std::string& reason, std::int64_t rows = 1);
  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & read & ignored & rejected & emptied & passed_over & ignored_for & causes & emptied_for;
    archive & clues & main_times & all_times & by_date & held & clock_step;
  }
};

/// By layout and file.
using Spellings = std::vector<std::vector<Spelling>>;

/// What the job's settings say, before any value is read.
Spellings first_spellings(const std::vector<Layout>& layouts);
/// Settles them by the account's clues. True if the input must be read again.
bool settle(const std::vector<Layout>& layouts, const Account& account, Spellings& spellings);

/// Throws if an input of records is empty or has rows that an update refuses, or if too large a share of the
/// rows could not be read in full.
void refuse_if_unusable(const InputSchema& schema, const std::vector<Layout>& layouts, const Account& account,
                        double max_rejected);

}  // namespace fareflow::input
