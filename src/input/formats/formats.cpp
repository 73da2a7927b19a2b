#include "input/formats/formats.hpp"

#include "input/formats/parquet_file.hpp"
#include "input/formats/text_file.hpp"

namespace fareflow::input {
namespace {

bool is_parquet(const InputFile& file) {
  const std::string ending = ending_of(file.path);
  return ending == ".parquet" || ending == ".pq";
}

}  // namespace

Sharing sharing_of(const InputFile& file, const Layout& layout) {
  if (is_parquet(file)) return Sharing::parts;
  return TextFile::can_split(file, layout) ? Sharing::ranges : Sharing::whole;
}

std::unique_ptr<BlockStream> open_stream(const InputFile& file, const InputSchema& schema,
                                         const Layout& layout, std::int64_t begin, std::int64_t end,
                                         std::size_t block_bytes) {
  if (is_parquet(file)) return open_parquet(file, schema, layout, begin, end);
  return std::make_unique<TextFile>(file, schema, layout, block_bytes);
}

std::int64_t text_bytes_of(const InputFile& file) {
  return file.bytes * (is_parquet(file) || is_compressed(file) ? 5 : 1);
}

}  // namespace fareflow::input
