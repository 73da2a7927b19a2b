#include "input/formats/decoder.hpp"

#include <cstdint>

#include <iconv.h>
#include <simdjson.h>

#include "core/error.hpp"
#include "input/words.hpp"

namespace fareflow::input {

Decoder::Decoder(std::string encoding)
    : encoding_(std::move(encoding)), is_utf8_(header_key(encoding_).starts_with("utf8")) {
  iconv_t converter = iconv_open("UTF-8", is_utf8_ ? "UTF-8" : encoding_.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw InputError("unknown encoding '" + encoding_ +
                     "': write one such as utf-8, gb18030, big5, utf-16le or windows-1252");
  }
  converter_.reset(converter, iconv_close);
}

bool Decoder::is_wide() const {
  const std::string key = header_key(encoding_);
  return key.starts_with("utf16") || key.starts_with("utf32") || key.starts_with("ucs");
}

Decoder::Decoded Decoder::decode(std::string_view bytes) {
  if (is_utf8_ && simdjson::validate_utf8(bytes.data(), bytes.size())) return {bytes, bytes.size()};
  text_.resize(4 * bytes.size());
  char* in = const_cast<char*>(bytes.data());
  char* out = text_.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text_.size();
  iconv(static_cast<iconv_t>(converter_.get()), &in, &in_left, &out, &out_left);
  return {{text_.data(), out}, bytes.size() - in_left};
}

}  // namespace fareflow::input
