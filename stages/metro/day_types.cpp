#include "metro/days/day_types.hpp"

#include "engine/shapes.hpp"
#include "learn/linkage.hpp"
#include "stages/metro/day_products.hpp"

namespace fareflow::stages {
namespace {

using namespace engine;

struct Score {
  DayMethod method;
  int clusters, outliers;
  double silhouette, calendar_agreement;

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & method & clusters & outliers & silhouette & calendar_agreement;
  }
};

/// Of one line and direction, or of the network.
struct Analysis {
  std::vector<metro::DayType> types;
  std::vector<Score> scores;
  std::vector<Day> leaves;
  std::array<std::vector<Merge>, 2> trees;  ///< by Linkage

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & types & scores & leaves & trees;
  }
};

Score score(DayMethod method, const std::vector<metro::DayType>& types, const Matrix& distances,
            Partition clusters) {
  const int count = std::ranges::max(clusters) + 1;
  int lone = count;
  for (int& cluster : clusters) cluster = cluster == metro::kOutlier ? lone++ : cluster;
  const double agreeing =
      std::ranges::count_if(types, [](const metro::DayType& type) { return type.label == type.kind; });
  return {method, count,
          static_cast<int>(std::ranges::count(types, metro::kOutlier, &metro::DayType::cluster)),
          silhouette(distances, clusters), agreeing / types.size()};
}

class DayTypes : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    const auto by_series = [](std::vector<Column> columns) {
      columns.insert(columns.begin(), {line_column(), direction_column()});
      return columns;
    };
    const Column cluster = small("cluster", "from the data alone, counted from 0; -1 for an outlier");
    const Column label = choice("label", metro::kDayKindNames, "of the cluster");
    const Column kind = choice("kind", metro::kDayKindNames, "of the date, by the calendar");
    return {
        .name = "day_types",
        .about = "Clusters the days by where and when people board and alight, and names the clusters.",
        .needs = {from_stage("day_samples")},
        .settings =
            {method_setting(method_),
             setting("max_types", settings_.max_types, "The most clusters.", {1, 100}),
             setting("classes", settings_.classes,
                     "For the paper's method; 0 takes the number on which its trees agree."),
             setting("min_day_share", settings_.min_day_share,
                     "A day with a smaller share of a usual day's trips is an outlier.", {0, 0.99}),
             setting("closed_passengers", settings_.closed_passengers,
                     "An unused station is closed once it has missed this many."),
             setting("drift_days", settings_.drift_days,
                     "Drift is the running median of this many working days; 0 leaves it in."),
             setting("min_significance", settings_.min_significance,
                     "Two types lie this many times as far apart as noise would put them."),
             setting("min_gap_errors", settings_.min_gap_errors,
                     "Their gap exceeds that of a bell curve cut in two by this many standard errors."),
             setting("outlier_distance", settings_.outlier_distance,
                     "An outlier lies this many times as far from its type as the median day.", kFromOne),
             setting("outlier_volume", settings_.outlier_volume,
                     "Or its trips differ by this factor from those of nearby days of its type.", kFromOne),
             setting("volume_days", settings_.volume_days, "How many nearby days.", kFromOne),
             setting("max_outlier_share", settings_.max_outlier_share,
                     "The most outliers, apart from nearly empty days.", {0, 0.5}),
             setting("future_days", future_days_, "How many days after the last to give a type.", {0, 360})},
        .tables = {
            {"day_types", "A row for each line, direction and day with trips.",
             by_series({date("date"), cluster, label, kind})},
            {"unusual_days", "Outliers, and days that are labelled unlike most days of their kind.",
             by_series({date("date"), cluster, label, kind})},
            {"future_day_types", "The commonest type of the known days that are most like each coming date.",
             by_series({date("date"), small("cluster", "empty if no such day is known"), label, kind,
                        fraction("confidence", "the share of those days in the cluster")})},
            {"day_trees", "The dendrograms of the days: a row for each merge, lowest first.",
             by_series({choice("linkage", {"average", "ward"}), integer("node"), integer("left"),
                        integer("right"), date("left_date", "if that node is a single day"),
                        date("right_date"), real("height"), integer("days")})},
            {"day_type_scores", "The default method beside the paper's.",
             by_series({choice("method", {"shares", "paper"}), small("clusters"), small("outliers"),
                        fraction("silhouette", "among the method's own features; an outlier counts as 0"),
                        fraction("calendar_agreement", "the share of days whose label is their kind")})}}};
  }

  void run(Context& context) override {
    const auto& book = context.get<metro::DayBook>();
    const std::vector<metro::Series> all = book.series();
    const auto analyses =
        spread(context, all.size(), [&](std::size_t i) { return analyse(book, all[i], context.calendar()); });
    TypesBySeries types;
    for (std::size_t i = 0; i < all.size(); ++i) {
      types.push_back(analyses[i].types);
      if (types.back().empty()) continue;
      const SeriesName name(context, book.legs(), all[i]);
      write_types(context, name, types.back(), analyses.front().leaves.back());
      write_evidence(context, name, analyses[i]);
    }
    context.provide(std::move(types));
  }

 private:
  Analysis analyse(const metro::DayBook& book, metro::Series series, const Calendar& calendar) const {
    const metro::DayCounts counts = book.counts(series);
    const metro::DaySamples samples = sample_days(counts, settings_);
    Analysis analysis{.leaves = samples.days};
    if (samples.days.empty()) return analysis;
    const auto apply = [&](DayMethod method, const Matrix& distances, const Partition& clusters) {
      std::vector<metro::DayType> types = label_days(counts, samples, clusters, calendar);
      analysis.scores.push_back(score(method, types, distances, clusters));
      // Counts by station give no matrix, and then the default method stands in.
      if (method != method_ && method != DayMethod::shares) return;
      analysis.types = std::move(types);
      analysis.trees = {link(distances, Linkage::average).merges, link(distances, Linkage::ward).merges};
    };
    apply(DayMethod::shares, pairwise_distances(samples.features), cluster_days(samples, settings_));
    if (const std::optional<Matrix> distances = book.matrix_distances(series, samples.days)) {
      apply(DayMethod::paper, *distances, cluster_days_as_paper(*distances, settings_));
    }
    return analysis;
  }

  /// A built-in calendar ends some year, and the days past its end are not therefore worked.
  static bool knows_holidays(const Context& context, int year) {
    const auto later = context.calendar().breaks_from(new_year(year));
    return context.job().calendars.empty() || (!later.empty() && year_of(later.front().days.last) == year);
  }

  void write_types(Context& context, const SeriesName& name, const std::vector<metro::DayType>& types,
                   Day last) const {
    for (const metro::DayType& type : types) {
      const auto add = [&](std::string_view table) {
        context.table(table).add(name.line, name.direction, type.day, type.cluster, type.label, type.kind);
      };
      add("day_types");
      if (type.unusual) add("unusual_days");
    }
    for (Day day = last + 1; day <= last + future_days_ && knows_holidays(context, year_of(day)); ++day) {
      const metro::DayForecast forecast = forecast_day_type(types, day, context.calendar());
      context.table("future_day_types")
          .add(name.line, name.direction, day,
               forecast.cluster == metro::kOutlier ? kMissing : forecast.cluster, forecast.label,
               metro::kind_of(day, context.calendar()), forecast.confidence);
    }
  }

  static void write_evidence(Context& context, const SeriesName& name, const Analysis& analysis) {
    for (const Score& each : analysis.scores) {
      context.table("day_type_scores")
          .add(name.line, name.direction, each.method, each.clusters, each.outliers, each.silhouette,
               each.calendar_agreement);
    }
    const auto date = [&](std::size_t node) {
      return node < analysis.leaves.size() ? analysis.leaves[node] : kMissing;
    };
    for (std::size_t linkage = 0; linkage < analysis.trees.size(); ++linkage) {
      for (std::size_t node = analysis.leaves.size(); const Merge& merge : analysis.trees[linkage]) {
        context.table("day_trees")
            .add(name.line, name.direction, linkage, node++, merge.left, merge.right, date(merge.left),
                 date(merge.right), merge.height, merge.size);
      }
    }
  }

  DayMethod method_ = DayMethod::shares;
  metro::DayTypeSettings settings_;
  int future_days_ = 90;
};

}  // namespace

std::unique_ptr<Stage> day_types() { return std::make_unique<DayTypes>(); }

}  // namespace fareflow::stages
