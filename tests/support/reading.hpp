#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <unistd.h>

#include "input/dictionary.hpp"
#include "input/layout.hpp"

namespace fareflow::testing {

/// A file that lives in memory.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes) : bytes_(write(descriptor_, bytes.data(), bytes.size())) {}
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  input::InputFile named(std::string name) const {
    return {"/proc/self/fd/" + std::to_string(descriptor_), std::move(name), bytes_};
  }

 private:
  int descriptor_ = memfd_create("input", 0);
  std::int64_t bytes_;
};

/// Each row's values that are not missing, joined by bars. The rows must hold the dictionary's local numbers.
inline std::vector<std::string> show_rows(input::Rows rows, input::Dictionary& dictionary) {
  dictionary.share(dictionary.unshared(rows));
  dictionary.to_shared_numbers(rows);
  const auto coded = dictionary.finish();
  const auto show = [&](const input::Role& role, Value value) -> std::string {
    using enum input::Kind;
    if (role.kind == id || role.kind == text) return std::string(rows.texts[value]);
    if (role.kind == name)
      return coded.first.sorted[index(role.domain)][coded.second[index(role.domain)][value]];
    if (role.kind == choice) return role.choices[value];
    if (role.kind == time) return format_time(value);
    if (role.kind == date) return format_date(day_of(value));
    return role.kind == number || is_degrees(role.kind) ? fmt::to_string(to_number(value))
                                                        : fmt::to_string(value);
  };
  std::vector<std::string> lines;
  for (std::size_t row = 0; row < rows.size; ++row) {
    std::vector<std::string> cells;
    for (std::size_t role = 0; role < rows.values.size(); ++role) {
      if (!rows.values[role].empty() && rows.values[role][row] != kMissing &&
          rows.schema->roles[role].kind != input::Kind::rest)
        cells.push_back(show(rows.schema->roles[role], rows.values[role][row]));
    }
    lines.push_back(fmt::to_string(fmt::join(cells, "|")));
  }
  return lines;
}

}  // namespace fareflow::testing
