#include "input/formats/bytes.hpp"

#include <arrow/buffer.h>
#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

#include "input/formats/arrow_errors.hpp"
#include "input/formats/gzip.hpp"
#include "input/formats/zip.hpp"

namespace fareflow::input {
namespace {

/// A zip's member, as Arrow's decompressors take it.
class MemberStream final : public arrow::io::InputStream {
 public:
  explicit MemberStream(ReadBytes read) : read_(std::move(read)) {}

  arrow::Status Close() override { return {}; }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return position_; }
  arrow::Result<std::int64_t> Read(std::int64_t bytes, void* out) override {
    const auto got =
        static_cast<std::int64_t>(read_({static_cast<char*>(out), static_cast<std::size_t>(bytes)}));
    position_ += got;
    return got;
  }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(std::int64_t bytes) override {
    std::string buffer(bytes, '\0');
    buffer.resize(*Read(bytes, buffer.data()));
    return arrow::Buffer::FromString(std::move(buffer));
  }

 private:
  ReadBytes read_;
  std::int64_t position_ = 0;
};

std::shared_ptr<arrow::io::InputStream> open_raw(const InputFile& file, std::int64_t offset) {
  if (file.member >= 0) return std::make_shared<MemberStream>(open_member(file.path, file.name, file.member));
  const auto raw = checked(arrow::io::ReadableFile::Open(file.path), file);
  check(raw->Seek(offset), file);
  return raw;
}

}  // namespace

FileBytes open_bytes(const InputFile& file, std::int64_t offset) {
  const auto raw = open_raw(file, offset);
  std::shared_ptr<arrow::io::InputStream> stream = raw;
  std::shared_ptr<arrow::util::Codec> codec;
  if (file.compression != Compression::none && file.compression != Compression::gzip) {
    using enum arrow::Compression::type;
    codec = checked(arrow::util::Codec::Create(file.compression == Compression::zstd ? ZSTD : BZ2), file);
    stream = checked(arrow::io::CompressedInputStream::Make(codec.get(), raw), file);
  }
  const ReadBytes read = [codec, stream, file](std::span<char> buffer) {
    return static_cast<std::size_t>(checked(stream->Read(std::ssize(buffer), buffer.data()), file));
  };
  return {file.compression == Compression::gzip ? gunzip(read, file) : read,
          [raw] { return raw->Tell().ValueOr(0); }};
}

Unpacked::Unpacked(const InputFile& file) : path(file.path) {
  if (!is_packed(file)) return;
  path = copy.emplace(File::scratch(temporary_folder())).open_path();
  const ReadBytes read = open_bytes(file, 0).read;
  std::string buffer(1 << 16, '\0');
  std::int64_t size = 0;
  for (std::size_t got = read(buffer); got > 0; got = read(buffer)) {
    copy->write_at(size, {buffer.data(), got});
    size += static_cast<std::int64_t>(got);
  }
}

}  // namespace fareflow::input
