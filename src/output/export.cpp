#include "output/export.hpp"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "output/formats/csv.hpp"
#include "output/formats/geojson.hpp"
#include "output/formats/matrices.hpp"
#include "output/formats/parquet.hpp"
#include "output/formats/xlsx.hpp"

namespace fareflow::output {
namespace {

namespace fs = std::filesystem;

/// One export to a file.
struct FileExport {
  const ExportOptions& options;
  const store::Results& results;
  const Choice& choice;
  Selection& table;
  Draft& draft;
  std::vector<std::string>& notes;
  Write write = [this](std::string_view bytes) { draft.write(bytes); };

  void csv() {
    const CsvWritten written = write_csv(table, Audience::spreadsheets, write);
    if (written.numeric_texts)
      notes.emplace_back("a spreadsheet would round some ids or drop their zeros: for that, export .xlsx");
    if (written.rows > kSheetRows)
      notes.push_back(fmt::format("Excel opens only {} of the {} rows", kSheetRows, written.rows));
  }

  void xlsx() {
    if (const int sheets = write_xlsx(table, write); sheets > 1)
      notes.push_back(fmt::format("the rows fill {} sheets", sheets));
  }

  void parquet() { write_parquet(table, draft.path()); }

  void omx() {
    if (const auto left_out = write_matrices(results, options.table, choice, options.by, draft.path()))
      notes.push_back(fmt::format("{} rows lack an origin or a destination, and are left out", left_out));
  }

  void geojson() {
    if (const auto unplaced = write_geojson(results, options.table, choice, write))
      notes.push_back(fmt::format("{} features have no geometry, for lack of positions", unplaced));
  }

  void gtfs() {
    if (!options.columns.empty()) throw InputError("a GTFS feed has fixed columns: leave out --columns");
    notes = write_gtfs(results, options.table, options.rows, options.agency, write);
  }
};

struct FileFormat {
  std::string_view ending;
  void (FileExport::*write)();
};

constexpr FileFormat kFileFormats[] = {{".csv", &FileExport::csv},         {".xlsx", &FileExport::xlsx},
                                       {".parquet", &FileExport::parquet}, {".omx", &FileExport::omx},
                                       {".geojson", &FileExport::geojson}, {".zip", &FileExport::gtfs}};

const FileFormat& format_of(const std::string& file) {
  const auto* format =
      std::ranges::find(kFileFormats, fold(fs::path(file).extension().string()), &FileFormat::ending);
  if (format != std::end(kFileFormats)) return *format;
  throw InputError(fmt::format("{}: the file's name must end in one of {}", file,
                               fmt::join(kFileFormats | std::views::transform(&FileFormat::ending), " ")));
}

Choice choice_of(const ExportOptions& options, const store::Results& results) {
  Choice choice{options.columns, options.rows};
  if (options.pseudonyms || !options.key_file.empty())
    choice.pseudonyms = read_pseudonym_key(options.key_file);
  if (!options.file.empty()) choice.spill.folder = folder_outside(results, options.file);
  if (!options.scratch.empty()) {
    if (!fs::is_directory(options.scratch)) throw InputError("there is no folder " + options.scratch);
    choice.spill.folder = options.scratch;
  }
  return choice;
}

}  // namespace

std::vector<std::string> export_table(const ExportOptions& options) {
  const store::Results results(options.results);
  const FileFormat& format = options.file.empty() ? kFileFormats[0] : format_of(options.file);
  if (!options.by.empty() && format.ending != ".omx") throw InputError("--by is for files that end in .omx");
  const Choice choice = choice_of(options, results);
  // A feed's dates are those of its service, and its rows those of the timetables.
  Selection table(results, options.table, format.ending == ".zip" ? Choice{} : choice);

  std::vector<std::string> notes;
  if (table.filter().widens_to_years())
    notes.push_back(options.table + " is by year, so it shows the whole years that those dates touch");
  if (options.file.empty()) {
    if (table.schema().secret) keep_standard_output_secret();
    write_csv(table, Audience::programs, write_standard_output);
    return notes;
  }
  Draft draft(options.file, table.schema().secret);
  FileExport file{options, results, choice, table, draft, notes};
  (file.*format.write)();
  draft.commit();
  return notes;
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
