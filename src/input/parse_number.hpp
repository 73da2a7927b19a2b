#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "input/layout.hpp"

namespace fareflow::input {

/// What is known of a number beforehand, which tells what a mark before three digits is.
enum class Expect { anything, whole, no_thousands };

/// A finite number with a decimal point or comma, and perhaps with grouped thousands or a currency sign.
/// Adds to `clues` what it shows of the file's decimal mark.
std::optional<double> parse_number(std::string_view text, Expect expect, DecimalMark mark,
                                   std::uint32_t& clues);

/// `37031563.0` as `37031563`, the way in which a column of ids with gaps comes out of pandas; else as it is.
std::string_view without_point_zero(std::string_view text);

/// Whether it looks like `1.23457E+17`.
bool is_rounded_id(std::string_view text);

/// A number from a file that stores it as one, spelt so that it needs no clues. From `exact_below` on it
/// looks like a rounded id, which it would be.
std::string spell_number(double number, double exact_below, std::string shortest = "");

bool all_digits(std::string_view text);

}  // namespace fareflow::input
