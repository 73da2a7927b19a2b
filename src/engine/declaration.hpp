#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/settings.hpp"
#include "store/schema.hpp"

namespace fareflow::engine {

// The sets of buckets that inputs fill. A tally's cells are one more, named after their stage.
inline constexpr const char* kPassengers = "passengers";
inline constexpr const char* kCards = "cards";
inline constexpr const char* kCounts = "counts";

/// Something that a stage works from.
struct Source {
  enum Kind { input, stage, setting } kind;
  std::string name;
};

/// Any one of these will do; the stage gets all that are there.
struct Need {
  std::vector<Source> any_of;
};

inline Need from_input(std::string name) { return {{{Source::input, std::move(name)}}}; }
inline Need from_stage(std::string name) { return {{{Source::stage, std::move(name)}}}; }
/// Met when the job sets the key, such as `residence.model` or `previous`.
inline Need job_sets(std::string key) { return {{{Source::setting, std::move(key)}}}; }

inline Need operator|(Need first, const Need& second) {
  first.any_of.insert(first.any_of.end(), second.any_of.begin(), second.any_of.end());
  return first;
}

/// All that the engine knows of a stage. The plan, the checks of the job file, the reuse of results and the
/// reference in the docs come from it.
struct Declaration {
  std::string name;
  std::string about;
  std::vector<std::string> visits;  ///< sets of buckets; exactly one for a per-bucket stage
  /// It runs in an update, whose buckets hold only the new days. Other stages that visit buckets are skipped
  /// then.
  bool updates = false;
  std::vector<Need> needs;  ///< without these it is skipped
  std::vector<Need> uses;   ///< if they are there
  std::string replaced_by;  ///< a key, such as `residence.model`, that leaves it nothing to do
  std::vector<Setting> settings;
  std::vector<store::TableSchema> tables;
};

/// The columns of a result table. store/schema.hpp explains the types.
namespace column {

using Column = store::ColumnSchema;

template <store::Type kType>
struct Plain {
  Column operator()(std::string name, std::string about = "") const {
    return {std::move(name), kType, std::move(about)};
  }
};

inline constexpr Plain<store::Type::person> person;
inline constexpr Plain<store::Type::ordinal> ordinal;
inline constexpr Plain<store::Type::small> small;
inline constexpr Plain<store::Type::integer> integer;
inline constexpr Plain<store::Type::real> real;
inline constexpr Plain<store::Type::fraction> fraction;
inline constexpr Plain<store::Type::time> time;
inline constexpr Plain<store::Type::date> date;
inline constexpr Plain<store::Type::clock> clock;
inline constexpr Plain<store::Type::text> text;

/// A name from the inputs, given as its code.
template <class Code>
Column name(std::string name, std::string about = "") {
  return {std::move(name), store::Type::name, std::move(about), {}, domain_of(Code::none)};
}

/// One of `words`, given as its place; -1 for none.
Column choice(std::string name, std::span<const std::string_view> words, std::string about = "");
Column choice(std::string name, std::initializer_list<std::string_view> words, std::string about = "");
/// Any of `words`, given as bits.
Column flags(std::string name, std::initializer_list<std::string_view> words, std::string about = "");

}  // namespace column
}  // namespace fareflow::engine
