#include "input/formats/bytes.hpp"

#include <optional>

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

#include "core/text.hpp"
#include "input/formats/arrow_errors.hpp"

namespace fareflow::input {
namespace {

std::optional<arrow::Compression::type> compression_of(const InputFile& file) {
  const std::string ending = ending_of(file.path);
  if (ending == ".gz" || ending == ".gzip") return arrow::Compression::GZIP;
  if (ending == ".zst" || ending == ".zstd") return arrow::Compression::ZSTD;
  if (ending == ".bz2") return arrow::Compression::BZ2;
  return std::nullopt;
}

}  // namespace

std::string ending_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? "" : fold(path.substr(dot));
}

bool is_compressed(const InputFile& file) { return compression_of(file).has_value(); }

FileBytes open_bytes(const InputFile& file, std::int64_t offset) {
  const std::shared_ptr<arrow::io::ReadableFile> raw =
      checked(arrow::io::ReadableFile::Open(file.path), file);
  check(raw->Seek(offset), file);
  std::shared_ptr<arrow::io::InputStream> stream = raw;
  std::shared_ptr<arrow::util::Codec> codec;
  if (const auto compression = compression_of(file)) {
    codec = checked(arrow::util::Codec::Create(*compression), file);
    stream = checked(arrow::io::CompressedInputStream::Make(codec.get(), raw), file);
  }
  return {[codec, stream, file](std::span<char> buffer) {
            return static_cast<std::size_t>(checked(stream->Read(std::ssize(buffer), buffer.data()), file));
          },
          [raw] { return raw->Tell().ValueOr(0); }};
}

}  // namespace fareflow::input
