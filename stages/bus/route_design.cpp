#include "bus/routes/design.hpp"
#include "engine/shapes.hpp"
#include "stages/bus/route_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

/// The commuters with the lowest hashes: a random sample, whichever ranks met them.
struct CommuterSample {
  struct Drawn {
    std::uint64_t hash;
    bus::CommuteFlow flow;
  };

  std::vector<Drawn> drawn;
  std::int64_t commuters = 0;  ///< with those that were not drawn

  void keep(std::size_t most) {
    if (drawn.size() <= most) return;
    std::ranges::nth_element(drawn, drawn.begin() + most, {}, [](const Drawn& one) {
      return std::tie(one.hash, one.flow.ends, one.flow.stops, one.flow.arrival);
    });
    drawn.resize(most);
  }

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    std::size_t size = drawn.size();
    archive & commuters & size;
    drawn.resize(size);
    archive& boost::serialization::make_array(reinterpret_cast<char*>(drawn.data()), size * sizeof(Drawn));
  }
};

class RouteDesign : public ReduceStage<CommuterSample> {
 public:
  Declaration declare() override {
    using namespace column;
    bus::RouteSettings& s = settings_;
    constexpr Bounds kStops{1, 30};
    return {
        .name = "route_design",
        .about = "Designs direct routes from homes to workplaces, and picks those that add most riders.",
        .visits = {kCards},
        .needs = {from_stage("commuters"), from_stage("roads")},
        .settings =
            {setting("bus_routes.count", s.count, "The most routes.", {1, 10'000}),
             choice_setting("bus_routes.method", s.method, {"cover", "tree"},
                            "`tree` is the paper's: the typical routes of the fuzzy spanning tree alone."),
             setting("bus_routes.max_pickups", s.max_pickups, "Stops with boardings.", kStops),
             setting("bus_routes.max_dropoffs", s.max_dropoffs, "Stops with alightings.", kStops),
             setting("bus_routes.walk_metres", s.walk_metres, "At each end, in a straight line.", {1, 3000}),
             setting("bus_routes.max_detour", s.max_detour,
                     "A ride is at most this many times the direct one, plus `extra_metres`.", kFromOne),
             setting("bus_routes.extra_metres", s.extra_metres, "See `max_detour`."),
             clock_setting("bus_routes.morning_from", s.morning_from, "Commuters who set out from this time"),
             clock_setting("bus_routes.morning_until", s.morning_until, "until this one are served."),
             setting("bus_routes.doubt_metres", s.doubt_metres,
                     "How far a door may lie from the one stop that tells of it, as a standard deviation.",
                     {0, 1000}),
             setting("bus_routes.unlike_metres", s.unlike_metres,
                     "Flows whose homes or workplaces are this far apart have a similarity of 0.", kFromOne),
             duration("bus_routes.unlike_minutes", s.unlike_seconds, kMinute, "The same for their arrivals.",
                      kFromOne),
             setting("bus_routes.sample_commuters", sample_size_,
                     "Routes are designed for a random sample of at most this many, and then offered to all.",
                     kFromOne)},
        .tables = {
            {"bus_route_methods",
             "The riders that each way of designing routes can expect.",
             {choice("method", {"top_pairs", "tree", "cover"}), real("lambda", "at which the tree was cut"),
              integer("routes"), real("riders", "scaled from the sample; before the roads are asked"),
              real("share", "of the morning's commuters")}}}};
  }

  void add(Bucket& bucket, CommuterSample& sample) override {
    const Commutes& commutes = bucket.get<Commutes>();
    std::vector<CommuteFile::Entry> entries;
    for (std::size_t card = 0; card < commutes.size(); ++card) {
      if (!settings_.is_for(commutes[card])) continue;
      ++sample.commuters;
      entries.push_back({card, commutes[card]});
      sample.drawn.push_back({bucket.people().hashes()[card], bus::flow_of(commutes[card], settings_)});
    }
    commutes_.add(bucket, std::move(entries));
    if (sample.drawn.size() > 2 * sample_size_) sample.keep(sample_size_);
  }

  void merge(CommuterSample& into, CommuterSample from) override {
    into.commuters += from.commuters;
    into.drawn.insert(into.drawn.end(), from.drawn.begin(), from.drawn.end());
    into.keep(sample_size_);
  }

  void finish(Context& context, CommuterSample sample) override {
    sample.keep(sample_size_);
    std::vector<bus::CommuteFlow> flows;
    flows.reserve(sample.drawn.size());
    for (const CommuterSample::Drawn& drawn : sample.drawn) flows.push_back(drawn.flow);
    flows = bus::merge_flows(std::move(flows));

    const auto& map = context.get<bus::StopMap>();
    const auto& roadway = context.get<bus::Roadway>();
    std::vector<bus::Group> sites;
    std::vector<bus::Point> points;
    for (int number = 0; number < static_cast<int>(map.groups()); ++number) {
      if (!roadway.reaches(bus::Group{number})) continue;
      sites.push_back(bus::Group{number});
      points.push_back(map.point(map.centre(sites.back())));
    }
    const bus::Design design = bus::design_routes(flows, points, settings_, over_ranks(context));
    if (!flows.empty()) compare(context, design, sample);

    const std::vector<bus::Draft>& chosen =
        (settings_.method == bus::Designing::tree ? design.best_tree() : design.cover).routes;
    bus::Driver driver(map, roadway);
    const std::vector<bus::SurveyedDraft> drafts = spread(context, chosen.size(), [&](std::size_t i) {
      return bus::survey(chosen[i], sites, flows, map, driver, settings_);
    });
    context.provide(RoutePlan{
        settings_, bus::lay_routes(drafts, flows, map, driver, settings_, over_ranks(context)), &commutes_});
  }

 private:
  static void compare(Context& context, const bus::Design& design, const CommuterSample& sample) {
    const auto add = [&](int method, double lambda, const bus::Proposal& proposal) {
      const double share = proposal.riders() / static_cast<double>(sample.drawn.size());
      context.table("bus_route_methods")
          .add(method, lambda, proposal.routes.size(), rounded_to(share * sample.commuters, 1),
               rounded_to(share, 1e4));
    };
    add(0, kNoNumber, design.top_pairs);
    for (std::size_t cut = 0; cut < design.trees.size(); ++cut)
      add(1, bus::Design::kLambdas[cut], design.trees[cut]);
    add(2, kNoNumber, design.cover);
  }

  bus::RouteSettings settings_;
  CommuteFile commutes_;
  std::size_t sample_size_ = 60'000;
};

}  // namespace

std::unique_ptr<Stage> route_design() { return std::make_unique<RouteDesign>(); }

}  // namespace fareflow::stages
