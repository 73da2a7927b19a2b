#include "output/explain/explain.hpp"

#include "core/error.hpp"
#include "output/explain/dossier.hpp"

namespace fareflow::output {

std::string explain(const std::string& results, const std::string& id) {
  const Dossier dossier(results, id);
  std::string text;
  // Each kind of person has ids of its own, so one id may name several.
  for (const auto tell : {explain_passenger, explain_card}) {
    const std::string part = tell(dossier);
    text += text.empty() || part.empty() ? part : "\n" + part;
  }
  if (text.empty()) {
    throw InputError(results + " tells of nobody with that id. Write it as `fareflow export` shows it");
  }
  return text;
}

}  // namespace fareflow::output
