#pragma once

#include "core/calendar.hpp"
#include "engine/inputs.hpp"
#include "engine/job.hpp"

namespace fareflow::engine {

/// The built-in calendars and the calendar files as one. Throws if a built-in one lacks a year that is
/// reported.
Calendar build_calendar(const Job& job, const Inputs& inputs);

}  // namespace fareflow::engine
