#include "output/formats/zip.hpp"

#include <stdexcept>

#include <archive.h>
#include <archive_entry.h>

namespace fareflow::output {

ZipWriter::ZipWriter(const Write& write) : write_(write), archive_(archive_write_new(), archive_write_free) {
  const auto take = [](archive*, void* owner, const void* bytes, std::size_t size) -> la_ssize_t {
    auto* self = static_cast<ZipWriter*>(owner);
    try {
      self->write_({static_cast<const char*>(bytes), size});
      return static_cast<la_ssize_t>(size);
    } catch (...) {
      self->failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  check(archive_write_set_format_zip(archive_.get()));
  check(archive_write_set_options(archive_.get(), "compression=deflate,compression-level=1,!zip64"));
  check(archive_write_set_bytes_in_last_block(archive_.get(), 1));  // no padding
  check(archive_write_open(archive_.get(), this, nullptr, take, nullptr));
}

void ZipWriter::check(long status) {
  if (failure_) std::rethrow_exception(failure_);
  if (status >= 0) return;
  const char* cause = archive_error_string(archive_.get());
  throw std::runtime_error(std::string("cannot write the zip: ") + (cause != nullptr ? cause : "too large"));
}

void ZipWriter::begin(const std::string& name, std::string_view bytes) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  check(archive_write_header(archive_.get(), entry.get()));
  append(bytes);
}

void ZipWriter::append(std::string_view bytes) {
  if (!bytes.empty()) check(archive_write_data(archive_.get(), bytes.data(), bytes.size()));
}

void ZipWriter::close() { check(archive_write_close(archive_.get())); }

}  // namespace fareflow::output
