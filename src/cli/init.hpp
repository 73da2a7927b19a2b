#pragma once

#include <string>
#include <vector>

namespace fareflow::cli {

struct InitOptions {
  std::vector<std::string> files;
  std::string encoding = "utf-8";
};

struct DraftJob {
  std::string yaml;
  std::vector<std::string> advice;  ///< what to edit, and which guesses to confirm
};

DraftJob draft_job(const InitOptions& options);

}  // namespace fareflow::cli
