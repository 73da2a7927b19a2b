#include "rail/links.hpp"

namespace fareflow::rail {

LinkMeter::LinkMeter(const Context& context, const RingSettings& settings)
    : context_(context), settings_(settings) {
  weight_of_[0] = 1;
  for (std::size_t term = 0; term < kTerms; ++term) {
    for (std::size_t others = 0; others < 1U << term; ++others) {
      weight_of_[others | 1U << term] = weight_of_[others] * settings.distance.weights[term];
    }
  }
}

Terms LinkMeter::terms_of(const Ticket& before, const Ticket& after, City home,
                          const Passenger& passenger) const {
  const Day first_day = day_of(before.departure), last_day = day_of(after.departure);
  const DayFacts &first = context_.on(first_day), &last = context_.on(last_day);
  const bool aged = passenger.birth_year != 0;
  const int age = first.year - passenger.birth_year;
  const auto bit = [](Term term, bool holds) { return static_cast<unsigned>(holds) << index(term); };

  unsigned terms = bit(Term::holiday, (first.holiday != 0) & (first.holiday == last.holiday)) |
                   bit(Term::retired, aged & (age >= settings_.retired_age));
  if (before.to != after.from) {
    const float gap = context_.squared_km(before.to, after.from);
    const float by_home =
        std::max(context_.squared_km(before.to, home), context_.squared_km(home, after.from));
    return terms | bit(Term::unconnected, true) | bit(Term::far_gap, gap >= by_home) |
           bit(Term::commuting, before.from == after.from && before.to == after.to);
  }
  const bool student_ticket = (before.type == TicketType::student) | (after.type == TicketType::student);
  return terms |
         bit(Term::vacation,
             2 * (last.ordinary_days_before - first.ordinary_days_before) < last_day - first_day) |
         bit(Term::student, student_ticket | (aged & (age <= settings_.student_age))) |
         bit(Term::native, before.to == passenger.native);
}

}  // namespace fareflow::rail
