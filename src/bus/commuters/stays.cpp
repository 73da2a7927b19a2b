#include "bus/commuters/stays.hpp"

#include <algorithm>

namespace fareflow::bus {
namespace {

constexpr Seconds kSmallHours = 3 * kHour;
/// An inferred stop was mostly inferred from the card's other stops, so it adds little to them.
constexpr float kInferredWeight = 0.1F;
/// A place reaches no further than this share of the card's mean journey.
constexpr double kPlaceShare = 0.3;
/// Rides the other way are strays, and tell nothing of the stay, unless they come on one in this many days.
constexpr int kStrayDays = 3;

/// From one time of day to another, the short way round.
Seconds clock_offset(Seconds from, Seconds to) {
  const Seconds ahead = to - from;
  return ahead > kDay / 2 ? ahead - kDay : ahead < -kDay / 2 ? ahead + kDay : ahead;
}

Seconds middle_of(std::vector<Seconds>& values) {
  if (values.empty()) return kNoTime;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

StayFinder::StayFinder(const StopMap& map, const WorkingDays& days, const CommuterSettings& settings)
    : map_(map),
      days_(days),
      settings_(settings),
      needed_days_(days.needed(settings.min_share, settings)),
      needed_returns_(days.needed(std::max(settings.return_share, settings.min_share), settings)),
      places_(map) {}

void StayFinder::list_moves(std::span<const Journey> journeys) {
  moves_.clear();
  places_.clear();
  for (const Journey& journey : journeys) {
    if (journey.start.time == kNoTime || journey.start.station == Station::none) continue;
    const Day day = days_.service.of(journey.start.time);
    if (days_.holds(day))
      moves_.push_back({&journey.start, &journey.end, -1, -1, day, time_of_day(journey.start.time),
                        journey.end.time > journey.start.time});
  }
  const auto place = [&](const JourneyEnd& end) {
    if (end.station == Station::none || end.confidence < settings_.min_confidence) return -1;
    return places_.add(end.stop, end.station, end.inferred ? kInferredWeight : 1);
  };
  for (std::size_t i = 0, first_today = 0; i < moves_.size(); ++i) {
    Move& move = moves_[i];
    if (move.day != moves_[first_today].day) first_today = i;
    const bool last = i + 1 == moves_.size() || moves_[i + 1].day != move.day;
    if (move.end->station == Station::none) move.end = moves_[last ? first_today : i + 1].start;
    move.from = place(*move.start);
    move.to = place(*move.end);
  }
  // The places of someone who makes short journeys are small.
  float whole_metres = 0;
  int measured = 0;
  for (const Move& move : moves_) {
    const float length = metres(map_.point(move.start->stop), map_.point(move.end->stop));
    whole_metres += length > 0 ? length : 0;
    measured += length > 0 ? 1 : 0;
  }
  places_.settle(
      std::min<double>(settings_.place_metres, kPlaceShare * whole_metres / std::max(measured, 1)));
  for (Move& move : moves_) {
    move.from = places_.place_of(move.from);
    move.to = places_.place_of(move.to);
  }
}

template <class Counts>
int StayFinder::days_with(const Counts& counts) const {
  int days = 0;
  const Move* last = nullptr;
  for (const Move& move : moves_) {
    if ((last != nullptr && last->day == move.day) || !counts(move)) continue;
    last = &move;
    ++days;
  }
  return days;
}

// Someone who goes home for lunch leaves twice a day. What counts is the first time out, and the last back.
StayFinder::Habit StayFinder::habit(int from, int to, Side way, Seconds window) {
  values_.clear();
  Day day = 0;
  for (const Move& move : moves_) {
    if (move.from != from || move.to != to) continue;
    if (values_.empty() || move.day != day) values_.push_back(move.clock);
    if (way == kWork) values_.back() = move.clock;
    day = move.day;
  }
  Habit best{from, to, window};
  for (const Seconds clock : values_) {
    const auto days = std::ranges::count_if(
        values_, [&](Seconds other) { return std::abs(clock_offset(clock, other)) <= window; });
    if (days > best.days) best = {from, to, window, clock, static_cast<int>(days)};
  }
  if (best.days == 0) return best;
  for (Seconds& value : values_) value = clock_offset(best.clock, value);
  std::erase_if(values_, [&](Seconds offset) { return std::abs(offset) > window; });
  const Seconds middle = middle_of(values_);
  best.clock = time_of_day(best.clock + middle);
  for (const Seconds offset : values_) best.scatter += std::abs(offset - middle) / best.days;
  return best;
}

bool StayFinder::Habit::holds(const Move& move) const {
  return days > 0 && move.from == from && move.to == to &&
         std::abs(clock_offset(clock, move.clock)) <= window;
}

// Home is where the longer stay is. But a long working day can outlast the night at home, so three more signs
// each count for an hour or two. People sleep at home. Days off lengthen only the stays at home, so those at
// work are more often seen to end within a day. And people leave for work more punctually than they leave it.
bool StayFinder::leaves_home(const Habit& out, const Habit& back) const {
  constexpr Seconds kNight = 90 * kMinute;
  constexpr Seconds kMostForSign = 2 * kHour;
  constexpr int kScatterFactor = 8;
  const Seconds away = time_of_day(back.clock - out.clock);
  const bool away_at_night = time_of_day(kSmallHours - out.clock) < away;
  int closed = 0;
  const Move* before = nullptr;
  for (const Move& move : moves_) {
    if (!out.holds(move) && !back.holds(move)) continue;
    if (before != nullptr && before->from != move.from && move.start->time - before->start->time < kDay)
      closed += move.from == back.from ? 1 : -1;
    before = &move;
  }
  const auto bounded = [&](Seconds sign) { return std::clamp(sign, -kMostForSign, kMostForSign); };
  return away < kDay / 2 + (away_at_night ? -kNight : kNight) + bounded(closed * kHour) +
                    bounded(kScatterFactor * (back.scatter - out.scatter));
}

Commute StayFinder::judge(int a, int b) {
  Habit out = habit(a, b, kHome, settings_.return_seconds);
  Habit back = habit(b, a, kHome, settings_.return_seconds);
  // A stray ride the other way tells nothing of the stay.
  const bool both_ways = kStrayDays * std::min(out.days, back.days) > std::max(out.days, back.days);
  const auto since_dawn = [](const Habit& usual) { return time_of_day(usual.clock - kSmallHours); };
  if (both_ways ? since_dawn(back) < since_dawn(out) : out.days < back.days) std::swap(out, back);
  if (both_ways ? !leaves_home(out, habit(back.from, back.to, kWork, settings_.return_seconds))
                : since_dawn(out) >= time_of_day(settings_.homeward_from - kSmallHours))
    std::swap(out, back);
  out = habit(out.from, out.to, kHome, settings_.outbound_seconds);
  back = habit(back.from, back.to, kWork, settings_.return_seconds);

  Commute commute;
  commute.days = days_with([&](const Move& move) { return out.holds(move) || back.holds(move); });
  const Seconds stay = out.days > 0 && back.days > 0 ? time_of_day(back.clock - out.clock) : kDay;
  const bool only_returns = 2 * out.days < needed_days_;
  if ((both_ways && stay < settings_.min_stay_seconds) ||
      (stay < settings_.full_stay_seconds && commute.days < settings_.short_stay_days)) {
    commute.verdict = Verdict::short_stay;
  } else if (commute.days < (only_returns ? needed_returns_ : needed_days_) ||
             out.days + back.days <= settings_.min_days) {
    commute.verdict = Verdict::irregular;
  } else {
    commute.verdict = Verdict::commuter;
    describe(out, back, commute);
  }
  return commute;
}

void StayFinder::describe(const Habit& out, const Habit& back, Commute& commute) {
  const Habit& main = out.days > 0 ? out : back;
  const auto on_way = [&](const Move& move) { return move.from == main.from && move.to == main.to; };
  const Move* usual = nullptr;
  std::ptrdiff_t most = 0;
  values_.clear();
  for (const Move& move : moves_) {
    if (!on_way(move)) continue;
    if (move.timed) values_.push_back(move.end->time - move.start->time);
    const auto alike = std::ranges::count_if(moves_, [&](const Move& other) {
      return other.start->station == move.start->station && other.end->station == move.end->station;
    });
    if (alike <= most) continue;
    most = alike;
    usual = &move;
  }
  const auto anchor = [&](const JourneyEnd& end, int place) {
    return Anchor{end.station, end.stop, places_.all()[place].centre, places_.all()[place].stops};
  };
  commute.home = anchor(*usual->start, usual->from);
  commute.work = anchor(*usual->end, usual->to);
  if (out.days == 0) std::swap(commute.home, commute.work);
  commute.outbound_time = out.clock;
  commute.return_time = back.clock;
  commute.journey_seconds = middle_of(values_);
}

Commute StayFinder::find(std::span<const Journey> journeys) {
  if (!std::ranges::all_of(journeys, &Journey::personal)) return {Verdict::not_personal};
  list_moves(journeys);
  if (days_with([](const Move& /*move*/) { return true; }) < needed_days_) return {Verdict::few_days};
  pairs_.clear();
  for (const Move& move : moves_) {
    if (move.from >= 0 && move.to >= 0 && move.from != move.to)
      pairs_.emplace_back(std::minmax(move.from, move.to));
  }
  std::ranges::sort(pairs_);
  Commute best;
  const auto merit = [](const Commute& commute) {
    return std::tuple(commute.found(), commute.outbound_time != kNoTime, commute.days);
  };
  for (auto first = pairs_.begin(), end = first; first != pairs_.end(); first = end) {
    end = std::upper_bound(first, pairs_.end(), *first);
    if (end - first < needed_days_) continue;
    const Commute commute = judge(first->first, first->second);
    if (merit(commute) > merit(best)) best = commute;
  }
  return best;
}

}  // namespace fareflow::bus
