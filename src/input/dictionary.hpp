#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/names.hpp"
#include "input/rows.hpp"

namespace fareflow::input {

/// Gives names their codes in one pass over the input. A name has three numbers in turn: a local one from
/// the rank that met it; a shared one, which all ranks agree on before its row is sent; and its code, which
/// is its place among the sorted names once all are known.
class Dictionary {
 public:
  using ByDomain = std::array<std::vector<std::string>, kDomains>;
  using Codes = std::array<std::vector<std::int32_t>, kDomains>;

  static constexpr std::size_t kMostNames = 4'000'000;  ///< of one domain: every rank holds them all
  static constexpr std::size_t kLongestName = 255;      ///< in bytes

  /// From the `aliases` input. They apply to the stations that are read afterwards.
  void set_aliases(const Rows& aliases);
  /// From the `gtfs` input: records may give a station or a line by its id in the feed.
  void set_feed_names(const Rows& feed);
  /// The name under which a station or a line is kept.
  std::string_view true_name(Domain domain, std::string_view name) const;
  bool has_aliases_by_line() const { return aliases_by_line_; }
  /// The station's name after its aliases for this line, then those for any line.
  std::string_view station_name(std::string_view name, std::string_view line) const;

  Value local_number(Domain domain, std::string_view name);

  /// The names in these rows that have no shared number yet. Those of rejected rows thus never get one.
  ByDomain unshared(const Rows& rows);
  /// Every rank calls it with every rank's unshared names, in the same order.
  void share(const ByDomain& names);
  void to_shared_numbers(Rows& rows) const;
  /// By shared number.
  ByDomain shared() const;

  /// The sorted names, and the code of each shared number.
  std::pair<Names, Codes> finish() const;

 private:
  struct Entries {
    std::unordered_map<std::string, std::int32_t> local;
    std::vector<const std::string*> names;  ///< by local number
    std::vector<std::int32_t> shared;       ///< by local number; negative until there is one
    std::int32_t shared_count = 0;
  };

  std::array<Entries, kDomains> domains_;
  std::map<std::pair<std::string, std::string>, std::string> aliases_;  ///< by name and line
  bool aliases_by_line_ = false;
  std::array<std::map<std::string, std::string, std::less<>>, kDomains> feed_names_;  ///< by id
};

}  // namespace fareflow::input
