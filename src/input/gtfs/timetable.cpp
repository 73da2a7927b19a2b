#include "input/gtfs/timetable.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include <fmt/format.h>

#include "core/error.hpp"
#include "input/formats/identify.hpp"
#include "input/gtfs/feeds.hpp"
#include "input/sample.hpp"

namespace fareflow::input::gtfs {
namespace {

constexpr const char* kOtherMode = "its route is neither rail nor bus";
constexpr const char* kWeekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                     "friday", "saturday", "sunday"};

/// With the extended types.
std::optional<Mode> mode_of(Value type) {
  const Value family = type / 100;
  if (type == 3 || type == 11 || family == 2 || family == 7 || family == 8) return Mode::bus;
  const bool on_rails = type <= 2 || type == 5 || type == 7 || type == 12 || family == 1 ||
                        (family >= 3 && family <= 6) || family == 9 || family == 14;
  return on_rails ? std::optional{Mode::metro} : std::nullopt;
}

Role needed(const char* name, Kind kind = Kind::text) { return {name, kind, Need::value}; }
Role optional(const char* name, Kind kind = Kind::text) { return {name, kind}; }

/// A row, whose cells are numbered as the roles that were asked for.
struct Row {
  const Rows& rows;
  std::size_t row;

  Value operator[](int role) const { return rows.values[role].empty() ? kMissing : rows.values[role][row]; }
  std::string text(int role) const { return std::string(rows.texts[(*this)[role]]); }
  float seconds(int role) const {
    return (*this)[role] == kMissing ? NAN : static_cast<float>((*this)[role]);
  }
};

using Places = std::unordered_map<std::string, int>;

int find(const Places& places, const std::string& id) {
  const auto found = places.find(id);
  return found == places.end() ? -1 : found->second;
}

class FeedReader {
 public:
  FeedReader(const std::vector<Layout>& layouts, const std::map<std::string, FileKey>& files, Timetable& into,
             Harvest& harvest)
      : layouts_(layouts),
        files_(files),
        into_(into),
        harvest_(harvest),
        feed_(static_cast<int>(into.feeds.size()) - 1) {
    for (const char* table : {"stops.txt", "routes.txt", "trips.txt", "stop_times.txt"}) {
      if (!files.contains(table))
        throw InputError(
            fmt::format("gtfs: {} has no {}. Name a whole feed's zip or folder", into.feeds.back(), table));
    }
  }

  void read_routes() {
    each("routes.txt",
         {needed("route_id"), optional("route_short_name"), optional("route_long_name"),
          optional("agency_id"), needed("route_type", Kind::count)},
         [&](Row row) {
           if (!routes_.emplace(row.text(0), into_.routes.size()).second)
             return reject("route_id is given twice");
           const int name = row[1] != kMissing ? 1 : row[2] != kMissing ? 2 : 0;
           into_.routes.push_back({row.text(0), row.text(name),
                                   row[3] != kMissing ? row.text(3) : into_.feeds.back(), feed_,
                                   mode_of(row[4])});
           if (!into_.routes.back().mode) harvest_.account.ignore(kOtherMode);
         });
  }

  void read_stops() {
    std::vector<std::pair<int, std::string>> parents;
    each("stops.txt",
         {needed("stop_id"), optional("stop_name"), optional("stop_lat", Kind::latitude),
          optional("stop_lon", Kind::longitude), optional("parent_station")},
         [&](Row row) {
           if (!stops_.emplace(row.text(0), into_.platforms.size()).second)
             return reject("stop_id is given twice");
           parents.emplace_back(into_.platforms.size(), row.text(4));
           into_.platforms.push_back({row.text(0),
                                      row.text(row[1] != kMissing ? 1 : 0),
                                      {to_number(row[2]), to_number(row[3])},
                                      feed_});
         });
    for (const auto& [platform, parent] : parents) into_.platforms[platform].parent = find(stops_, parent);
  }

  void read_calendars() {
    std::vector<Role> roles{needed("service_id"), needed("start_date", Kind::date),
                            needed("end_date", Kind::date)};
    for (const char* weekday : kWeekdays) roles.push_back(needed(weekday, Kind::count));
    each("calendar.txt", roles, [&](Row row) {
      std::vector<Day>& days = into_.service_days[service(row.text(0))];
      // Some feeds run "for ever", and two years hold every kind of day.
      for (Day day = day_of(row[1]); day <= std::min(day_of(row[2]), day_of(row[1]) + 731); ++day) {
        if (row[3 + weekday_of(day)] != 0) days.push_back(day);
      }
    });
    each("calendar_dates.txt",
         {needed("service_id"), needed("date", Kind::date), needed("exception_type", Kind::count)},
         [&](Row row) {
           std::vector<Day>& days = into_.service_days[service(row.text(0))];
           std::erase(days, day_of(row[1]));
           if (row[2] == 1) days.push_back(day_of(row[1]));
         });
  }

  void read_trips() {
    each("trips.txt",
         {needed("trip_id"), needed("route_id"), optional("service_id"),
          optional("direction_id", Kind::count)},
         [&](Row row) {
           const int route = find(routes_, row.text(1));
           if (route < 0) return reject("route_id is not in routes.txt");
           if (!trips_.emplace(row.text(0), into_.runs.size()).second)
             return reject("trip_id is given twice");
           into_.runs.push_back({route, service(row.text(2)), row[3] == kMissing ? -1 : row[3] != 0 ? 1 : 0});
           if (!into_.routes[route].mode) harvest_.account.ignore(kOtherMode);
         });
    each("stop_times.txt",
         {needed("trip_id"), optional("stop_id"), needed("stop_sequence", Kind::count),
          optional("arrival_time", Kind::clock), optional("departure_time", Kind::clock),
          optional("pickup_type", Kind::count), optional("drop_off_type", Kind::count)},
         [&](Row row) {
           Run* run = run_of(row.text(0));
           if (run == nullptr) return;
           if (row[1] == kMissing || (row[5] == 1 && row[6] == 1))
             return harvest_.account.ignore("nobody boards or alights at a stop there");
           const int platform = find(stops_, row.text(1));
           if (platform < 0) return reject("stop_id is not in stops.txt");
           run->calls.push_back({row[2], platform, row.seconds(3), row.seconds(4)});
         });
    each("frequencies.txt",
         {needed("trip_id"), needed("start_time", Kind::clock), needed("end_time", Kind::clock),
          needed("headway_secs", Kind::count)},
         [&](Row row) {
           Run* run = run_of(row.text(0));
           if (run == nullptr) return;
           if (row[3] == 0) return reject("headway_secs is 0");
           run->frequencies.push_back({row[1], row[2] + (row[2] < row[1] ? kDay : 0), row[3]});
         });
  }

  void read_transfers() {
    each(
        "transfers.txt",
        {optional("from_stop_id"), optional("to_stop_id"), optional("from_route_id"), optional("to_route_id"),
         optional("transfer_type", Kind::count), optional("min_transfer_time", Kind::count)},
        [&](Row row) {
          if (row[5] == kMissing || row[4] >= 3)
            return harvest_.account.ignore("the transfer has no walking time");
          const Walk walk{find(stops_, row.text(0)), find(stops_, row.text(1)), find(routes_, row.text(2)),
                          find(routes_, row.text(3)), static_cast<double>(row[5])};
          if (walk.from < 0 || walk.to < 0) return reject("stop_id is not in stops.txt");
          into_.walks.push_back(walk);
        });
  }

 private:
  /// Visits the rows of a table that can be read, if the feed has it.
  void each(const std::string& table, std::vector<Role> roles, const std::function<void(Row)>& visit) {
    if (!files_.contains(table)) return;
    file_ = files_.at(table);
    const Layout& layout = layouts_[file_.first];
    if (layout.files[file_.second].bytes <= 4) return;  // an optional table is often there, and empty
    roles.push_back(optional("(line)", Kind::sequence));
    const InputSchema schema{"gtfs", Space::everywhere, std::move(roles)};
    Harvest read{Rows(schema)};
    Dictionary no_names;
    read_alone(layout, file_, {.decimal = DecimalMark::point, .keeps_point_zero = ~0U}, no_names, read,
               [&](const Binding&) {
                 for (std::size_t row = 0; row < read.rows.size; ++row) {
                   line_ = static_cast<std::uint32_t>(read.rows.values.back()[row]);
                   visit({read.rows, row});
                 }
                 read.rows.clear();
                 return true;
               });
    read.account.clues.clear();
    harvest_.account.merge(read.account);
    std::ranges::move(read.rejects, std::back_inserter(harvest_.rejects));
  }

  void reject(const std::string& reason) { harvest_.reject(file_, line_, reason, reason); }

  int service(const std::string& id) {
    const auto [entry, is_new] = services_.emplace(id, into_.service_days.size());
    if (is_new) into_.service_days.emplace_back();
    return entry->second;
  }

  /// Null for a row that is then accounted for.
  Run* run_of(const std::string& id) {
    const int trip = find(trips_, id);
    if (trip >= 0 && into_.routes[into_.runs[trip].route].mode) return &into_.runs[trip];
    trip < 0 ? reject("trip_id is not in trips.txt") : harvest_.account.ignore(kOtherMode);
    return nullptr;
  }

  const std::vector<Layout>& layouts_;
  const std::map<std::string, FileKey>& files_;
  Timetable& into_;
  Harvest& harvest_;
  int feed_;
  Places stops_;
  Places routes_;
  Places trips_;
  Places services_;
  FileKey file_;
  std::int64_t line_ = 0;
};

}  // namespace

bool is_table(std::string_view path) {
  constexpr std::string_view kTables[] = {"stops.txt",       "routes.txt",   "trips.txt",
                                          "stop_times.txt",  "calendar.txt", "calendar_dates.txt",
                                          "frequencies.txt", "transfers.txt"};
  return std::ranges::count(kTables, base_name(path)) > 0;
}

Timetable read_timetable(const std::vector<Layout>& layouts, Harvest& harvest, bool routes_only) {
  std::map<std::string, std::map<std::string, FileKey>> feeds;
  for (FileKey key; key.first < std::ssize(layouts); ++key.first) {
    for (key.second = 0; key.second < std::ssize(layouts[key.first].files); ++key.second) {
      const std::string& name = layouts[key.first].files[key.second].name;
      const std::size_t slash = name.rfind('/');
      feeds[slash == std::string::npos ? "." : name.substr(0, slash)][std::string(base_name(name))] = key;
    }
  }
  Timetable timetable;
  for (const auto& [name, files] : feeds) {
    timetable.feeds.emplace_back(base_name(name));
    FeedReader reader(layouts, files, timetable, harvest);
    reader.read_routes();
    if (routes_only) continue;
    reader.read_stops();
    reader.read_calendars();
    reader.read_trips();
    reader.read_transfers();
  }
  for (Run& run : timetable.runs) std::ranges::stable_sort(run.calls, {}, &Call::sequence);
  return timetable;
}

}  // namespace fareflow::input::gtfs
