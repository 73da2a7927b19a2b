#include "engine/declaration.hpp"

namespace fareflow::engine::column {

Column choice(std::string name, std::span<const std::string_view> words, std::string about) {
  return {std::move(name), store::Type::name, std::move(about), {words.begin(), words.end()}};
}

Column choice(std::string name, std::initializer_list<std::string_view> words, std::string about) {
  return choice(std::move(name), std::span(words), std::move(about));
}

Column flags(std::string name, std::initializer_list<std::string_view> words, std::string about) {
  return {std::move(name), store::Type::flags, std::move(about), {words.begin(), words.end()}};
}

}  // namespace fareflow::engine::column
