#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/calendar.hpp"
#include "engine/job.hpp"
#include "engine/products.hpp"
#include "input/rows.hpp"
#include "store/table.hpp"

namespace fareflow::engine {

struct RunState;
struct Step;

/// What a stage sees of the run. It is the same on every rank, and lasts as long as the run.
class Context {
 public:
  Context(RunState& run, const Step& step);

  const Job& job() const;
  const Names& names() const;
  const Calendar& calendar() const;
  const ServiceDays& service_days() const { return service_days_; }
  Day service_day(Seconds time) const { return service_days_.of(time); }

  /// Whether the job gives the input.
  bool has(std::string_view input) const;
  /// A small input, whole, sorted by its roles in turn. No rows if the job lacks it.
  const input::Rows& rows(std::string_view input) const;
  /// How many rows of any input were read and not rejected or ignored then.
  std::int64_t count_rows(std::string_view input) const;
  /// From the first to the last day of those inputs' records: service days for cards, else calendar dates.
  DayRange observed(std::initializer_list<std::string_view> inputs) const;
  /// The observed days within the job's period.
  DayRange reported(std::initializer_list<std::string_view> inputs) const;

  /// From the first to the last observed day that is not nearly empty: see core/days.hpp.
  DayRange watched(std::initializer_list<std::string_view> inputs) const;
  /// The reported days that are not nearly empty, rising. Without a mode, all records count.
  std::vector<Day> full_days(std::initializer_list<std::string_view> inputs,
                             std::optional<Mode> mode = {}) const;
  /// From the first to the last day that an update adds to or replaces.
  DayRange changed_days() const;
  /// Counts do not say how long their intervals are: the longest that fits all their times, up to an hour.
  Seconds interval_of(std::string_view counts) const;

  template <class T>
  const T& provide(T product) {
    auto held = std::make_shared<const T>(std::move(product));
    put(typeid(T), held);
    return *held;
  }
  template <class T>
  const T* find() const {
    return static_cast<const T*>(find(typeid(T)));
  }
  template <class T>
  const T& get() const {
    return Products::required(find<T>());
  }

  /// One of the stage's tables. Outside a bucket every rank adds the same rows, and they are stored once.
  store::Table& table(std::string_view name);
  /// False when the stage runs only for the sake of later ones. It may then leave out its tables.
  bool writing() const { return writing_; }
  /// Stores bytes beside the tables: see engine/models.hpp.
  void keep_model(std::string bytes) { model_ = std::move(bytes); }
  /// A line in the log. It must hold no person's id.
  void note(std::string_view message) const;

  // Collectives over bytes, on which engine/shapes.hpp builds.
  std::vector<std::string> spread(std::size_t tasks, const std::function<std::string(std::size_t)>& work);
  std::vector<std::string> gather(const std::string& bytes);
  std::optional<std::string> reduce(const std::function<std::string()>& bytes,
                                    const std::function<void(std::string)>& absorb);

 private:
  friend class Bucket;
  friend class StageRun;

  void put(const std::type_info& type, std::shared_ptr<const void> product);
  const void* find(const std::type_info& type) const;

  RunState& run_;
  const Step& step_;
  ServiceDays service_days_;
  bool writing_ = false;
  std::vector<store::Table> tables_;
  std::optional<std::string> model_;
  std::map<std::array<std::string, 3>, std::int64_t> counts_;  ///< by input, outcome, reason
};

}  // namespace fareflow::engine
