#include "input/timezone.hpp"

#include <chrono>

#include "core/error.hpp"
#include "input/parse_time.hpp"

namespace fareflow::input {

Timezone::Timezone(std::string name) : name_(std::move(name)) {
  if (const auto offset = parse_offset(name_)) {
    offset_ = *offset;
    from_ = std::numeric_limits<Seconds>::min();
    until_ = std::numeric_limits<Seconds>::max();
  } else if (known()) {
    look_up(0);
  }
}

void Timezone::look_up(Seconds utc) {
  try {
    const auto rule =
        std::chrono::locate_zone(name_)->get_info(std::chrono::sys_seconds{std::chrono::seconds{utc}});
    offset_ = rule.offset.count();
    from_ = rule.begin.time_since_epoch().count();
    until_ = rule.end.time_since_epoch().count();
  } catch (const std::runtime_error&) {
    throw InputError("unknown timezone '" + name_ +
                     "': write a name such as Asia/Shanghai, or an offset such as +08:00");
  }
}

}  // namespace fareflow::input
