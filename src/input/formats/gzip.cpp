#include "input/formats/gzip.hpp"

#include <algorithm>
#include <memory>

#include <isa-l/igzip_lib.h>

#include "input/formats/arrow_errors.hpp"

namespace fareflow::input {

ReadBytes gunzip(ReadBytes packed, const InputFile& file) {
  const auto state = std::make_shared<inflate_state>();
  isal_inflate_init(state.get());
  state->crc_flag = ISAL_GZIP;
  Window window;
  window.open(std::move(packed));
  return [state, window, file](std::span<char> buffer) mutable {
    const auto room = static_cast<std::uint32_t>(std::min<std::size_t>(buffer.size(), 1 << 30));
    state->next_out = reinterpret_cast<std::uint8_t*>(buffer.data());
    for (state->avail_out = room; state->avail_out == room && room > 0;) {
      const std::string_view bytes = window.peek(64 << 10);
      if (state->block_state == ISAL_BLOCK_FINISH) {
        if (bytes.empty()) break;
        isal_inflate_reset(state.get());
        state->crc_flag = ISAL_GZIP;
      }
      state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes.data()));
      state->avail_in = bytes.size();
      const bool failed = isal_inflate(state.get()) != ISAL_DECOMP_OK;
      if (failed || (bytes.empty() && state->avail_out == room && state->block_state != ISAL_BLOCK_FINISH))
        check(arrow::Status::IOError("the gzip stream is broken"), file);
      window.drop(bytes.size() - state->avail_in);
    }
    return std::size_t{room - state->avail_out};
  };
}

}  // namespace fareflow::input
