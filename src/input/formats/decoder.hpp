#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace fareflow::input {

/// Turns bytes of one encoding into UTF-8.
class Decoder {
 public:
  /// Throws an InputError for an encoding that iconv does not know.
  explicit Decoder(std::string encoding);

  const std::string& encoding() const { return encoding_; }
  /// Whether a line end is more than one byte, so that the bytes cannot be cut into lines before decoding.
  bool is_wide() const;

  struct Decoded {
    std::string_view text;  ///< of the bytes that decoded; valid until the next call
    std::size_t bytes;      ///< fewer than were given, if the others are wrong or end within a character
  };
  Decoded decode(std::string_view bytes);

 private:
  std::string encoding_;
  bool is_utf8_;
  std::shared_ptr<void> converter_;
  std::string text_;
};

}  // namespace fareflow::input
