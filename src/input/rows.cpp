#include "input/rows.hpp"

#include <stdexcept>

namespace fareflow::input {

Column Rows::operator[](std::string_view role) const {
  const int place = schema->find(role);
  if (place < 0) throw std::logic_error("input " + schema->name + " has no role " + std::string(role));
  return {values[place].empty() ? nullptr : values[place].data(), &texts};
}

Column Rows::optional(std::string_view role) const {
  return schema->find(role) >= 0 ? (*this)[role] : Column(nullptr, &texts);
}

int Rows::compare(std::size_t first, std::size_t second) const {
  for (std::size_t role = 0; role < values.size(); ++role) {
    if (values[role].empty()) continue;
    const Value left = values[role][first];
    const Value right = values[role][second];
    if (left == right) continue;
    const Kind kind = schema->roles[role].kind;
    if (kind != Kind::text && kind != Kind::id) return left < right ? -1 : 1;
    if (const int order = texts[left].compare(texts[right]); order != 0) return order;
  }
  return 0;
}

void Rows::clear() {
  size = 0;
  for (auto& column : values) column.clear();
  texts.bytes.clear();
}

}  // namespace fareflow::input
