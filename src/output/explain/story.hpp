#pragma once

#include <string>
#include <utility>

#include <fmt/format.h>

#include "output/explain/dossier.hpp"

namespace fareflow::output {

/// What is told of one person, line by line.
class Story {
 public:
  explicit Story(const Dossier& dossier) : dossier_(dossier) {}

 protected:
  template <class... Arguments>
  void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    text_ += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
  }

  const Dossier& dossier_;
  std::string text_;
};

}  // namespace fareflow::output
