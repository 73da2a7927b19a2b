#include "input/formats/formats.hpp"

#include "input/formats/osm.hpp"
#include "input/formats/parquet_file.hpp"
#include "input/formats/sheet.hpp"
#include "input/formats/text_file.hpp"
#include "input/gtfs/feeds.hpp"

namespace fareflow::input {
namespace {

bool is_text(const InputFile& file) {
  return file.format == Format::delimited || file.format == Format::json_lines;
}

NextRow rows_of(const Grid& grid) {
  return [&grid, row = std::int64_t{0}](std::vector<std::string>& cells) mutable -> std::int64_t {
    if (row == std::ssize(grid)) return 0;
    cells = grid[row];
    return ++row;
  };
}

NextRow rows_of(const std::shared_ptr<Workbook>& workbook, int sheet) {
  return [workbook, next = workbook->rows(sheet)](std::vector<std::string>& cells) { return next(cells); };
}

}  // namespace

Sharing sharing_of(const InputFile& file, const Layout& layout) {
  if (is_packed(file)) return Sharing::whole;
  if (file.format == Format::parquet) return Sharing::parts;
  return is_text(file) && TextFile::can_split(file, layout) ? Sharing::ranges : Sharing::whole;
}

std::unique_ptr<BlockStream> open_stream(const InputFile& file, const InputSchema& schema,
                                         const Layout& layout, std::int64_t begin, std::int64_t end,
                                         std::size_t block_bytes) {
  if (is_text(file)) return std::make_unique<TextFile>(file, schema, layout, block_bytes);
  if (file.format == Format::parquet) return open_parquet(file, schema, layout, begin, end);
  if (file.format == Format::osm) return open_rows(osm_roads(file), file, schema, layout);
  return open_rows(file.format == Format::gtfs ? rows_of(layout.feeds->table(schema.name))
                                               : rows_of(open_workbook(file), file.sheet),
                   file, schema, layout);
}

std::int64_t text_bytes_of(const InputFile& file) {
  const bool is_dense =
      file.format == Format::parquet || file.format == Format::xlsx || file.compression != Compression::none;
  return file.bytes * (is_dense ? 5 : 1);
}

}  // namespace fareflow::input
