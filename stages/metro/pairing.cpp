#include "engine/stage.hpp"
#include "stages/bus/placer.hpp"
#include "stages/metro/open_entries.hpp"
#include "stages/metro/trip_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

struct TapColumns {
  TapColumns(const BucketRows& of, const BusPlacer& by) : rows(of), placer(by) {}

  Tap operator[](std::size_t row) const {
    static_assert(Tap::kUnordered == kMissing);
    Tap tap{.time = time[row],
            .order = order[row],
            .fare = fare.number(row),
            .station = station.code<Station>(row),
            .line = line.code<Line>(row),
            .device = device.code<Device>(row),
            .action = action.code(row, Action::entry),
            .mode = input::mode_of_row(mode, action, row),
            .card_type = card_type.code(row, CardType::unknown)};
    if (tap.mode == Mode::bus) placer.place(whereabouts[row], tap);
    return tap;
  }

  const BucketRows& rows;
  const BusPlacer& placer;
  WhereaboutsColumns whereabouts{rows};
  input::Column time = rows["time"], fare = rows["fare"], station = rows["station"], line = rows["line"],
                device = rows["device"], action = rows["action"], mode = rows["mode"],
                card_type = rows["card_type"], order = rows["order"];
};

struct TripColumns {
  TripColumns(const BucketRows& of, const BusPlacer& by) : rows(of), placer(by) {}

  Trip operator[](std::size_t row) const {
    Trip trip{.entry_time = time[row],
              .exit_time = exit_time[row],
              .fare = fare.number(row),
              .entry_station = entry.code<Station>(row),
              .exit_station = exit.code<Station>(row),
              .line = line.code<Line>(row),
              .mode = mode.code(row, Mode::metro),
              .card_type = card_type.code(row, CardType::unknown),
              .flags = kReadyMade};
    if (trip.mode == Mode::bus) placer.place(trip);
    return trip;
  }

  const BucketRows& rows;
  const BusPlacer& placer;
  input::Column time = rows["entry_time"], exit_time = rows["exit_time"], fare = rows["fare"],
                entry = rows["entry_station"], exit = rows["exit_station"], line = rows["line"],
                mode = rows["mode"], card_type = rows["card_type"];
};

/// Appends one card's records. Returns how many rows it left out as copies of the row before.
template <class Columns, class Record>
std::int64_t append_distinct(const Columns& columns, std::size_t card, std::vector<Record>& records) {
  const BucketRows& rows = columns.rows;
  std::int64_t copies = 0;
  for (std::size_t row = rows.starts[card]; row < rows.starts[card + 1]; ++row) {
    if (rows.is_copy(card, row, columns.time)) {
      ++copies;
    } else {
      records.push_back(columns[row]);
    }
  }
  return copies;
}

class Pairing : public BucketStage {
 public:
  Declaration declare() override {
    return {
        .name = "pairing",
        .about =
            "Leaves out repeats, finds the stops of bus taps, and pairs each card's entries with its exits.",
        .visits = {kCards},
        .updates = true,
        .needs = {from_input("taps") | from_input("trips")},
        .uses = {from_stage("devices"), from_stage("stop_groups"), from_stage("vehicle_calls")},
        .settings = {duration("trips.max_trip_hours", settings_.max_trip_seconds, kHour,
                              "An entry and an exit further apart are two lone taps."),
                     duration("trips.repeat_seconds", settings_.repeat_seconds, 1,
                              "The same action at the same station within this time is a repeat."),
                     duration("trips.bus_repeat_seconds", settings_.bus_repeat_seconds, 1,
                              "The same for boardings, where a second tap may pay for a companion."),
                     max_taps_setting(settings_.max_taps_per_day),
                     clock_setting("trips.service_from", settings_.service_from,
                                   "Taps are expected from this time."),
                     clock_setting(
                         "trips.service_until", settings_.service_until,
                         "Later taps are flagged. Set both to one time for service that never stops.")},
        .tables = {OpenEntries::table()}};
  }

  void begin(Context& context) override {
    if (const DevicePlaces* places = context.find<DevicePlaces>()) places_ = *places;
    placer_ = BusPlacer(context);
    open_entries_.emplace(context, settings_.max_trip_seconds);
  }

  void visit(Bucket& bucket) override {
    const TapColumns taps(bucket.rows("taps"), placer_);
    const TripColumns given(bucket.rows("trips"), placer_);
    std::int64_t repeated_taps = 0;
    std::int64_t repeated_trips = 0;
    trips_.clear();
    for (std::size_t card = 0; card < bucket.people().size(); ++card) {
      taps_.clear();
      repeated_taps += append_distinct(taps, card, taps_);
      metro::fill_from_devices(taps_, places_);
      metro::sort_taps(taps_);
      repeated_taps += static_cast<std::int64_t>(metro::remove_repeats(taps_, settings_));
      metro::pair_taps(taps_, settings_, trips_.items);

      repeated_trips += append_distinct(given, card, trips_.items);
      if (!taps_.empty() && given.rows.size > 0) {
        const std::size_t also_tapped = metro::merge_trips(trips_.open());
        repeated_trips += static_cast<std::int64_t>(also_tapped);
        trips_.items.resize(trips_.items.size() - also_tapped);
      }
      open_entries_->visit(bucket, card, trips_.open());
      metro::flag_trips(trips_.open(), metro::is_shared_id(taps_, settings_), settings_);
      trips_.close();
    }
    bucket.account("taps", Outcome::ignored, "repeated", repeated_taps);
    bucket.account("trips", Outcome::ignored, "repeated", repeated_trips);
    bucket.provide(trips_);
  }

 private:
  std::optional<OpenEntries> open_entries_;
  metro::PairingSettings settings_;
  std::span<const metro::DevicePlace> places_;
  BusPlacer placer_;
  std::vector<Tap> taps_;
  PairedTrips trips_;
};

}  // namespace

std::unique_ptr<Stage> pairing() { return std::make_unique<Pairing>(); }

}  // namespace fareflow::stages
