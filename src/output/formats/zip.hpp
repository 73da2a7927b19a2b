#pragma once

#include <exception>
#include <memory>
#include <string>
#include <string_view>

#include "output/draft.hpp"

struct archive;

namespace fareflow::output {

/// Writes a zip as a stream, of at most 4 GiB: Excel refuses many writers' Zip64.
class ZipWriter {
 public:
  explicit ZipWriter(const Write& write);
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;

  /// Ends the member before, and begins this one with `bytes`.
  void begin(const std::string& name, std::string_view bytes = "");
  void append(std::string_view bytes);
  void close();

 private:
  void check(long status);

  const Write& write_;
  std::exception_ptr failure_;  ///< of `write_`, which must not throw through libarchive
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace fareflow::output
