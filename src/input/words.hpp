#pragma once

#include <map>
#include <string>
#include <string_view>

#include "input/schema.hpp"

namespace fareflow::input {

// What the words in exports mean. Each text is normalised already (core/text.hpp).

/// Empty, `-`, `NA`, `NULL` and their like.
bool means_missing(std::string_view text);
/// `#REF!` or `#####`: a spreadsheet's complaint, saved in place of a value.
bool is_spreadsheet_error(std::string_view text);

/// `Total` or `合计` alone, which no station is called.
bool names_a_total(std::string_view text);
/// Also `Total for May` and `(25 rows)`.
bool begins_a_total(std::string_view text);

/// A header's name without its case, spaces and punctuation.
std::string header_key(std::string_view name);

/// A choice's text without its case. `0.0` and `0` are one value: a spreadsheet saves the one as the other.
std::string choice_key(std::string_view text);
/// By key, the place of the choice that a word means beyond doubt.
std::map<std::string, int> choice_words(const Role& role);

}  // namespace fareflow::input
