#pragma once

#include <span>
#include <string>
#include <string_view>

namespace fareflow {

bool is_ascii(std::string_view text);

void append_utf8(std::string& text, char32_t character);

/// Without the ASCII white space around it.
std::string_view trim(std::string_view text);

/// UTF-8 text in one spelling: NFKC (so full-width digits become plain ones), trimmed, and without
/// invisible marks. Bytes that are not UTF-8 stay as they are.
std::string normalise(std::string_view text);

/// As `normalise`, and in lower case: for comparing keywords.
std::string fold(std::string_view text);

/// The candidate that takes the fewest edits to reach from `word`; empty if there are no candidates.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

}  // namespace fareflow
