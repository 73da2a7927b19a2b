#include "stages/rail/previous_homes.hpp"

#include "core/error.hpp"

namespace fareflow::stages {

PreviousHomes::PreviousHomes(const engine::Context& context) {
  const store::Results results(context.job().previous);
  if (!results.has("residence")) {
    throw InputError("previous: " + context.job().previous +
                     " has no table residence. Name the results of a run on railway tickets");
  }
  table_ = results.open("residence");
  for (const std::string& name : table_->schema().columns[table_->column("city")].names) {
    cities_.push_back(context.names().find<City>(name));
  }
}

void PreviousHomes::add_to(Histories& histories, const engine::Bucket& bucket) {
  const auto& railway = bucket.context().get<rail::Context>();
  const std::size_t id = table_->column("passenger"), year = table_->column("year"),
                    city = table_->column("city"), confidence = table_->column("confidence");
  const store::Batch& rows = table_->read_buckets(bucket.number(), bucket.number() + 1);
  histories.previous_homes.assign(bucket.people().size(), {});
  // A passenger's rows are in order of year.
  for (const std::size_t row : rows.rows_of(id, bucket.people().hashes())) {
    const auto person = bucket.people().find(rows.text(row, id));
    if (!person || histories.tickets[*person].empty()) continue;
    if (rows.value(row, year) >= railway.year_at(histories.tickets[*person].back().departure)) continue;
    histories.passengers[*person].previous = {static_cast<int>(rows.value(row, year)),
                                              cities_[rows.value(row, city)],
                                              static_cast<float>(to_number(rows.value(row, confidence)))};
    histories.previous_homes[*person] = rows.text(row, city);
  }
}

}  // namespace fareflow::stages
