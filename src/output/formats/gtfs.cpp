#include "output/formats/gtfs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <fmt/format.h>

#include "core/error.hpp"
#include "engine/job_keys.hpp"
#include "input/parse_time.hpp"
#include "input/timezone.hpp"
#include "output/cells.hpp"
#include "output/formats/csv.hpp"
#include "output/formats/shapes.hpp"
#include "output/formats/zip.hpp"

namespace fareflow::output {
namespace {

constexpr int kServiceDays = 364;
constexpr int kBusRouteType = 3;

struct FeedCall {
  std::string station;
  Position position;
  Seconds time;
};

/// One bus's run.
struct FeedTrip {
  std::string route;
  std::string service;
  std::string bus;
  std::vector<FeedCall> calls;
};

std::vector<FeedTrip> read_feed_trips(const store::Results& results, const std::vector<std::string>& where) {
  std::vector<FeedTrip> trips;
  Selection table(results, "bus_timetables",
                  {{"route", "service", "bus", "station", "lat", "lon", "time"}, {.where = where}});
  table.for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      const auto cell = [&](std::size_t column) { return cell_text(batch, row, column); };
      if (trips.empty() || trips.back().route != cell(0) || trips.back().service != cell(1) ||
          trips.back().bus != cell(2))
        trips.push_back({cell(0), cell(1), cell(2)});
      std::vector<FeedCall>& calls = trips.back().calls;
      Seconds time = batch.value(row, 6);
      while (time < (calls.empty() ? 0 : calls.back().time)) time += kDay;  // GTFS counts on past midnight
      calls.push_back({cell(3), {number_in(batch, row, 4), number_in(batch, row, 5)}, time});
    }
  });
  std::erase_if(trips, [](const FeedTrip& trip) { return trip.calls.size() < 2; });
  if (trips.empty()) throw InputError("no chosen bus has two stops, so there is no feed");
  return trips;
}

/// Unless the user says otherwise, a year from the first day of the data.
DayRange service_days(const store::Results& results, const RowChoice& choice) {
  DayRange days = choice.days();
  if (choice.from.empty()) {
    days.first = days.last;
    Selection(results, "od", {{"date"}}).for_each_batch([&](const store::Batch& batch) {
      days.first = std::min(days.first, static_cast<Day>(std::ranges::min(batch.values)));
    });
  }
  if (choice.to.empty()) days.last = days.first + kServiceDays;
  return days;
}

void complete_agency(Agency& agency, const store::Results& results, double longitude,
                     std::vector<std::string>& notes) {
  if (agency.name.empty()) agency.name = "Custom buses";
  if (agency.url.empty()) {
    agency.url = "https://example.org";
    notes.emplace_back("the agency is a placeholder: before publishing, set --agency and --agency-url");
  }
  if (!agency.url.starts_with("https://") && !agency.url.starts_with("http://"))
    throw InputError("--agency-url must begin with https:// or http://");

  const auto is_named = [](const std::string& zone) {
    return zone == "UTC" || (!zone.empty() && !input::parse_offset(zone));
  };
  if (agency.timezone.empty()) {
    engine::JobKeys job = engine::keys_in(results.manifest().job);
    if (is_named(job["timezone"])) {
      agency.timezone = job["timezone"];
    } else {
      // The sign of these zones' names is the reverse of their offsets'.
      agency.timezone = job["calendar"].starts_with("CN")
                            ? "Asia/Shanghai"
                            : fmt::format("Etc/GMT{:+}", -std::lround(longitude / 15));
      notes.push_back("the time zone is taken to be " + agency.timezone + ": set --timezone to change that");
    }
  }
  if (!is_named(agency.timezone)) throw InputError("--timezone: GTFS needs a name, such as Asia/Shanghai");
  const input::Timezone known_zone(agency.timezone);
}

/// GTFS allows no tab or line break in a value.
std::string feed_cell(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
  return csv_cell(text, Audience::programs);
}

std::string feed_date(Day day) {
  std::string text = format_date(day);
  std::erase(text, '-');
  return text;
}

void write_exceptions(ZipWriter& zip, const store::Results& results, DayRange days) {
  if (!results.has("bus_calendar")) return;
  std::string dates;
  Selection(results, "bus_calendar", {{"date", "runs"}}).for_each_batch([&](const store::Batch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      const auto day = static_cast<Day>(batch.value(row, 0));
      if (days.contains(day))
        dates += fmt::format("weekdays,{},{}\n", feed_date(day), batch.text(row, 1) == "yes" ? 1 : 2);
    }
  });
  if (!dates.empty()) zip.begin("calendar_dates.txt", "service_id,date,exception_type\n" + dates);
}

void write_trips(ZipWriter& zip, const std::vector<FeedTrip>& trips, const RouteShapes& shapes) {
  std::string routes = "route_id,agency_id,route_short_name,route_long_name,route_type\n";
  std::string runs = "route_id,service_id,trip_id,trip_headsign,direction_id,shape_id\n";
  std::string stops = "stop_id,stop_name,stop_lat,stop_lon\n";
  std::string times = "trip_id,arrival_time,departure_time,stop_id,stop_sequence\n";
  std::string points = "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence\n";
  std::map<std::tuple<std::string, double, double>, std::size_t> stop_ids;  // a name alone is no place
  const FeedTrip* before = nullptr;
  for (const FeedTrip& trip : trips) {
    const bool new_route = before == nullptr || before->route != trip.route;
    const auto shape = shapes.find({trip.route, trip.service});
    const std::string way = trip.route + "-" + trip.service;
    if (new_route) {
      routes += fmt::format("{0},1,{0},{1},{2}\n", trip.route,
                            feed_cell(trip.calls.front().station + " - " + trip.calls.back().station),
                            kBusRouteType);
    }
    if (shape != shapes.end() && (new_route || before->service != trip.service)) {
      for (int sequence = 0; const Position point : shape->second)
        points += fmt::format("{},{:.7f},{:.7f},{}\n", way, point.lat, point.lon, ++sequence);
    }
    runs += fmt::format("{},weekdays,{}-{},{},{},{}\n", trip.route, way, trip.bus,
                        feed_cell(trip.calls.back().station), trip.service == "morning" ? 0 : 1,
                        shape != shapes.end() ? way : "");
    for (int sequence = 0; const auto& [station, at, time] : trip.calls) {
      const auto [stop, is_new] = stop_ids.try_emplace({station, at.lat, at.lon}, stop_ids.size() + 1);
      if (is_new) {
        const std::string name = station.empty() ? fmt::format("Stop {}", stop->second) : feed_cell(station);
        stops += fmt::format("{},{},{:.7f},{:.7f}\n", stop->second, name, at.lat, at.lon);
      }
      char clock[kValueBytes];
      times += fmt::format("{0}-{1},{2},{2},{3},{4}\n", way, trip.bus,
                           std::string_view(clock, write_value(clock, store::Type::clock, time)),
                           stop->second, ++sequence);
    }
    before = &trip;
  }
  zip.begin("routes.txt", routes);
  zip.begin("trips.txt", runs);
  zip.begin("stops.txt", stops);
  zip.begin("stop_times.txt", times);
  zip.begin("shapes.txt", points);
}

}  // namespace

std::vector<std::string> write_gtfs(const store::Results& results, const std::string& table,
                                    const RowChoice& choice, Agency agency, const Write& write) {
  if (table != "bus_routes" && table != "bus_timetables")
    throw InputError("a file that ends in .zip is a GTFS feed, which is made of the table bus_routes");
  const std::vector<FeedTrip> trips = read_feed_trips(results, choice.where);
  const DayRange days = service_days(results, choice);
  std::vector<std::string> notes;
  complete_agency(agency, results, trips[0].calls[0].position.lon, notes);

  ZipWriter zip(write);
  zip.begin("agency.txt", fmt::format("agency_id,agency_name,agency_url,agency_timezone\n1,{},{},{}\n",
                                      feed_cell(agency.name), feed_cell(agency.url), agency.timezone));
  zip.begin(
      "calendar.txt",
      fmt::format("service_id,monday,tuesday,wednesday,thursday,friday,saturday,sunday,start_date,end_date\n"
                  "weekdays,1,1,1,1,1,0,0,{},{}\n",
                  feed_date(days.first), feed_date(days.last)));
  write_exceptions(zip, results, days);
  write_trips(zip, trips, read_route_shapes(results));
  zip.close();
  return notes;
}

}  // namespace fareflow::output
