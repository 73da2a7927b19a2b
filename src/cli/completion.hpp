#pragma once

#include <span>
#include <string>
#include <vector>

// The shells' scripts know no command. At each press of Tab they ask the program, which looks at its own
// definitions and at the results that the line names.
namespace fareflow::cli {

/// As the first argument, it asks for completions of the last one.
inline constexpr const char* kCompleteRequest = "--complete";

struct ArgumentSummary {
  std::string name;  ///< `--only`, or `JOB` for a positional one
  std::string about;
  std::string value;  ///< as --help shows it, such as `STAGE,...` or `TEXT:{rail,metro}`; empty for a flag
};

struct CommandSummary {
  std::string name;  ///< empty for the program itself
  std::string about;
  std::vector<ArgumentSummary> arguments;
};

/// For `bash` or `zsh`.
std::string completion_script(const std::string& shell);

/// What the last of the words may become, a line each, with a tab and a description after it. Nothing where
/// the shell should offer files. The words are as typed, after the program's name.
std::string complete(std::span<const CommandSummary> commands, std::span<const std::string> typed);

}  // namespace fareflow::cli
