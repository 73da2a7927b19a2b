#include "output/export.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "output/csv.hpp"

namespace fareflow::output {
namespace {

namespace fs = std::filesystem;

void print(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void refuse_target(const ExportOptions& options) {
  if (fold(fs::path(options.file).extension().string()) != ".csv")
    throw InputError(options.file + ": the file's name must end in .csv");
  const fs::path folder = fs::absolute(options.file).parent_path();
  if (!fs::is_directory(folder)) throw InputError("there is no folder " + folder.string());
  if (fs::equivalent(folder, options.results)) {
    throw InputError(
        options.file +
        " would lie in the results folder, which the next run would then refuse: choose another place");
  }
}

}  // namespace

void export_table(const ExportOptions& options) {
  const auto table = store::Results(options.results).open(options.table);
  if (options.file.empty()) return write_csv(*table, Audience::programs, print);

  refuse_target(options);
  const std::string draft = fmt::format("{}.{}.part", options.file, getpid());
  File file(draft, O_WRONLY | O_CREAT | O_EXCL, table->schema().secret ? 0600 : 0666);
  try {
    std::int64_t size = 0;
    write_csv(*table, Audience::spreadsheets, [&](std::string_view bytes) {
      file.write_at(size, bytes);
      size += std::ssize(bytes);
    });
    fs::rename(draft, options.file);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

std::string list_tables(const std::string& results) {
  const store::Results stored(results);
  std::vector<const store::TableEntry*> tables;
  for (const store::StageEntry& stage : stored.manifest().stages) {
    for (const store::TableEntry& table : stage.tables) tables.push_back(&table);
  }
  std::ranges::sort(tables, {}, [](const store::TableEntry* table) { return table->schema.name; });
  std::string lines;
  for (const store::TableEntry* table : tables)
    lines += fmt::format("{:<24} {:>11} {:016x}\n", table->schema.name, table->rows, table->digest);
  return lines;
}

}  // namespace fareflow::output
