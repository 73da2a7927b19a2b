#include "engine/models.hpp"
#include "engine/shapes.hpp"
#include "stages/metro/earlier_fit.hpp"
#include "stages/metro/trip_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

class Devices : public FitStage<metro::Sighting> {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = "devices",
            .about = "Finds the station of each gate, from its own taps or from the prefix of its id.",
            .visits = {kCards},
            .updates = true,
            .needs = {from_input("taps")},
            .settings = {setting("trips.device_sample_taps", sample_taps_,
                                 "Taps from which the stations of devices are learnt; 0 to ignore devices."),
                         setting("trips.device_agreement", agreement_,
                                 "The share of a device's taps, and of a prefix's devices, that must agree.",
                                 {0.51, 1}),
                         source_.model_setting(), source_.history_setting()},
            .tables = {
                {"devices",
                 "A row for each device whose station is known.",
                 {name<Device>("device"), name<Station>("station"),
                  text("prefix", "the start of the id that tells the station; empty if its own taps do")}}}};
  }

  void begin(Context& context) override {
    fit_ = source_.earlier_fit(context);
    if (!fit_.empty() && store::Results(fit_).manifest().find("devices") == nullptr) fit_.clear();
    learns_ = fit_.empty() && context.names().count<Device>() > 0;
  }

  SampleSize sample_size() const override { return {{"taps"}, learns_ ? sample_taps_ : 0}; }

  void sample(Bucket& bucket, std::vector<metro::Sighting>& sightings) override {
    const BucketRows& taps = bucket.rows("taps");
    const input::Column device = taps["device"], station = taps["station"], mode = taps["mode"],
                        action = taps["action"];
    for (std::size_t row = 0; row < taps.size; ++row) {
      if (device.has(row) && station.has(row) && input::mode_of_row(mode, action, row) == Mode::metro)
        sightings.push_back({device.code<Device>(row), station.code<Station>(row)});
    }
  }

  void train(Context& context, std::vector<metro::Sighting> sightings) override {
    const auto& ids = context.names().all<Device>();
    const metro::DeviceTaps taps = fit_.empty() ? metro::name_sightings(context.names(), sightings)
                                                : load_model<metro::DeviceTaps>(fit_, "devices");
    save_model(context, taps);
    const DevicePlaces& places = context.provide(metro::places_from(taps, context.names(), agreement_));
    for (std::size_t device = 0; device < ids.size(); ++device) {
      const auto [station, prefix_length] = places[device];
      if (station != Station::none)
        context.table("devices").add(device, station, ids[device].substr(0, prefix_length));
    }
  }

 private:
  std::int64_t sample_taps_ = 500'000;
  double agreement_ = 0.98;
  RepairSource source_;
  std::string fit_;  ///< see RepairSource::earlier_fit()
  bool learns_ = false;
};

}  // namespace

std::unique_ptr<Stage> devices() { return std::make_unique<Devices>(); }

}  // namespace fareflow::stages
