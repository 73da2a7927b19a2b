#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/bytes.hpp"
#include "input/formats/decoder.hpp"

// An xls file is a compound file, one of whose streams is a sequence of BIFF records.
namespace fareflow::input::xls {

/// Its message completes "cannot read FILE: ".
struct Damage : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class Word>
Word word_at(std::string_view bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Word)) throw Damage("it ends too soon");
  return load_word<Word>(bytes.data() + offset);
}

/// The stream `Workbook`, or Excel 95's `Book`.
std::string workbook_stream(std::string_view compound_file);

/// Reads records, and the fields of each, in order.
class Records {
 public:
  explicit Records(std::string_view stream) : rest_(stream) {}

  /// Returns its type. It is joined with the records that continue it.
  std::uint16_t next();
  std::size_t bytes_left() const { return body_.size() - offset_; }
  std::string_view bytes(std::size_t count);
  template <class Word>
  Word take() {
    return word_at<Word>(bytes(sizeof(Word)), 0);
  }
  /// Of this many characters, as UTF-8.
  std::string text(std::size_t length);
  /// Excel 95 has its texts in a code page, and later versions in Unicode.
  void set_code_page(int code_page);

 private:
  std::string decoded(std::string_view bytes);

  std::string_view rest_;
  std::string body_;
  std::vector<std::size_t> seams_;  ///< where the pieces of `body_` end
  std::size_t offset_ = 0;
  bool unicode_ = true;
  Decoder decoder_{"utf-16le"};
};

}  // namespace fareflow::input::xls
