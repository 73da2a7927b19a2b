#include "input/converter.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "core/text.hpp"
#include "input/words.hpp"

namespace fareflow::input {

namespace {

const Role kClock{"time of day", Kind::clock};

}  // namespace

Converter::Converter(const Layout& layout, FileKey file, Spelling spelling, Dictionary& dictionary,
                     Harvest& harvest)
    : schema_(*harvest.rows.schema),
      file_(file),
      harvest_(harvest),
      context_{schema_,
               layout,
               layout.files[file.second],
               spelling,
               dictionary,
               harvest.account.clues[file],
               Timezone(layout.timezone)},
      clock_reader_(kClock, 0, context_),
      action_(schema_.find("action")) {
  if (spelling.fine_times) context_.clues.seen |= kFineTime;
  for (int role = 0; role < std::ssize(schema_.roles); ++role)
    readers_.emplace_back(schema_.roles[role], role, context_);
}

bool Converter::wants_all_columns() const {
  return schema_.find(Kind::rest) >= 0 && (context_.clues.seen & kFineTime) == 0;
}

void Converter::convert(Block& block, const Binding& binding) {
  if (binding.width != binding_.width || binding_.roles.empty()) binding_ = binding;
  context_.semicolons = binding.semicolons;
  block_ = &block;
  if (binding_.shape != Shape::plain) {
    reshaped_.reset(block, binding_, schema_, harvest_.account);
    block_ = &reshaped_;
  }
  made_cells_.clear();
  made_texts_.clear();
  Rows& rows = harvest_.rows;
  first_row_ = rows.size;
  rows.size += block_->size();

  if (action_ >= 0) read_role(action_);  // first, as the other roles' columns may depend on it
  for (int role = 0; role < std::ssize(schema_.roles); ++role) {
    if (role != action_) read_role(role);
  }
  split_dates();
  convert_positions();
  if (wants_all_columns()) hash_other_columns();
  for (auto& column : rows.values) {
    if (!column.empty()) column.resize(rows.size, kMissing);
  }
  sift();
  note_times();
}

Value* Converter::values_of(int role) {
  std::vector<Value>& column = harvest_.rows.values[role];
  column.resize(harvest_.rows.size, kMissing);
  return column.data() + first_row_;
}

void Converter::read_role(int role) {
  const RoleSource& source = binding_.roles[role];
  const Kind kind = schema_.roles[role].kind;
  if (!source.given()) {
    for (std::size_t row = 0; kind == Kind::sequence && row < block_->size(); ++row) {
      values_of(role)[row] = (Value{file_.second} << 32) + block_->first_line + block_->line(row);
    }
    return;
  }
  TextPool& texts = harvest_.rows.texts;
  if (schema_.roles[role].domain == Domain::station && context_.dictionary.has_aliases_by_line())
    return readers_[role].read(stations_by_line(cells_of(role)), *block_, values_of(role), texts);
  const std::size_t columns = source.when.empty() && !source.constant ? source.columns.size() : 0;
  if (columns == 1) return readers_[role].read(*block_, source.columns[0], values_of(role), texts);
  if (columns == 2 && kind == Kind::time) return read_date_and_clock(role);
  readers_[role].read(cells_of(role), *block_, values_of(role), texts);
}

// Each is read alone, in any spelling. Where that fails, as with an offset from UTC, they are read as one
// text.
void Converter::read_date_and_clock(int role) {
  const std::vector<int>& columns = binding_.roles[role].columns;
  TextPool& texts = harvest_.rows.texts;
  Value* times = values_of(role);
  clocks_.resize(block_->size());
  readers_[role].read(*block_, columns[0], times, texts);
  clock_reader_.read(*block_, columns[1], clocks_.data(), texts);
  const Seconds end = start_of(new_year(kLastYear + 1));
  std::vector<Value> as_one;
  for (std::size_t row = 0; row < clocks_.size(); ++row) {
    if (times[row] == kMissing || clocks_[row] == kMissing) {
      times[row] = kMissing;
    } else if (times[row] != kUnreadable && clocks_[row] != kUnreadable) {
      const Seconds time = start_of(day_of(times[row])) + clocks_[row];
      times[row] = time < end ? time : kUnreadable;
    } else {
      if (as_one.empty()) {
        as_one.resize(clocks_.size());
        readers_[role].read(cells_of(role), *block_, as_one.data(), texts);
      }
      times[row] = as_one[row];
    }
  }
}

Converter::Cells Converter::cells_of(int role) {
  const RoleSource& source = binding_.roles[role];
  const Cells usual =
      source.constant ? made_cells_.emplace_back(block_->size(), *source.constant) : joined(source.columns);
  if (source.when.empty() || role == action_) return usual;
  auto& cells = made_cells_.emplace_back(usual.begin(), usual.end());
  const Value* actions = values_of(action_);
  for (const auto& [action, columns] : source.when) {
    const Cells others = joined(columns);
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (actions[row] == action) cells[row] = others[row];
    }
  }
  return cells;
}

Converter::Cells Converter::joined(const std::vector<int>& columns) {
  if (columns.size() == 1) return block_->cells(columns[0]);
  auto& cells = made_cells_.emplace_back(block_->size());
  if (columns.empty()) return cells;

  std::vector<Cells> parts;
  parts.reserve(columns.size());
  for (const int column : columns) parts.push_back(block_->cells(column));

  for (std::size_t row = 0; row < cells.size(); ++row) {
    std::string& text = made_texts_.emplace_back();
    for (const Cells& part : parts) {
      const std::string_view cell = trim(part[row]);
      if (!means_missing(cell)) text.append(text.empty() ? "" : " ").append(cell);
    }

    cells[row] = text;
  }
  return cells;
}

Converter::Cells Converter::stations_by_line(Cells stations) {
  const int line = schema_.find("line");
  if (line < 0 || !binding_.roles[line].given()) return stations;
  const Cells lines = cells_of(line);
  auto& cells = made_cells_.emplace_back(stations.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    cells[row] = context_.dictionary.station_name(made_texts_.emplace_back(normalise(stations[row])),
                                                  normalise(lines[row]));
  }
  return cells;
}

// Midnight is a time of day only if the other dates have times too.
void Converter::split_dates() {
  const int date_role = schema_.find(Kind::date);
  if (date_role < 0 || !binding_.roles[date_role].given()) return;
  const int clock_role = schema_.find(Kind::clock);
  const bool lacks_clock = clock_role >= 0 && !binding_.roles[clock_role].given();
  Value* dates = values_of(date_role);
  Value* clocks = lacks_clock && context_.spelling.timed_dates ? values_of(clock_role) : nullptr;
  for (std::size_t row = 0; row < block_->size(); ++row) {
    if (dates[row] <= kUnreadable) continue;
    const Seconds clock = time_of_day(dates[row]);
    dates[row] -= clock;
    if (clocks != nullptr) clocks[row] = clock;
    if (lacks_clock && clock != 0) context_.clues.seen |= kTimedDate;
  }
}

// In every schema, a latitude is followed by its longitude.
void Converter::convert_positions() {
  for (int lat_role = 0; lat_role < std::ssize(schema_.roles); ++lat_role) {
    if (schema_.roles[lat_role].kind != Kind::latitude || !binding_.roles[lat_role].given()) continue;
    Value* lats = values_of(lat_role);
    Value* lons = values_of(lat_role + 1);
    const auto known = [](Value value) { return value != kMissing && value != kUnreadable; };
    for (std::size_t row = 0; row < block_->size(); ++row) {
      if (!known(lats[row]) || !known(lons[row])) continue;
      if (lats[row] == 0 && lons[row] == 0) {  // what a receiver without a fix reports
        lats[row] = lons[row] = kMissing;
        continue;
      }
      const Position position =
          to_wgs84({to_number(lats[row]), to_number(lons[row])}, context_.layout.coordinates);
      lats[row] = from_number(position.lat);
      lons[row] = from_number(position.lon);
    }
  }
}

void Converter::hash_other_columns() {
  const Value* times = values_of(schema_.find(Kind::time));
  if (std::any_of(times, times + block_->size(),
                  [](Value time) { return time > kUnreadable && time % kHour != 0; })) {
    context_.clues.seen |= kFineTime;
    return;
  }
  if (binding_.unused.empty() || block_->size() == 0) return;
  context_.clues.seen |= kHashedRest;
  Value* hashes = values_of(schema_.find(Kind::rest));
  std::fill_n(hashes, block_->size(), 0);
  // A sum, so that the columns' order does not matter; of 40 bits each, so that it cannot overflow.
  for (const int column : binding_.unused) {
    Value* hash = hashes;
    for (const std::string_view cell : block_->cells(column))
      *hash++ += trim(cell).empty() ? 0 : static_cast<Value>(hash_bytes(trim(cell)) >> 24);
  }
}

}  // namespace fareflow::input
