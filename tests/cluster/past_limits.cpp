// Goes past what 32 bits hold, for test_limits.py. `bytes` moves over 2^31 bytes from the last rank to the
// first, and back. Any other argument is a job, which it runs with one stage that writes over 2^32 rows.

#include <cstring>
#include <stdexcept>

#include <fmt/format.h>

#include "comm/exchange.hpp"
#include "engine/run.hpp"

namespace {

using namespace fareflow;

constexpr std::size_t kBytes = (std::size_t{1} << 31) + (1 << 27);

/// Each word holds its own place, so that a piece that is lost, cut or misplaced shows.
void fill(char* bytes) {
  for (std::size_t place = 0; place < kBytes; place += sizeof place)
    std::memcpy(bytes + place, &place, sizeof place);
}

void verify(std::string_view what, std::string_view bytes) {
  for (std::size_t place = 0; place < bytes.size(); place += sizeof place) {
    if (std::memcmp(bytes.data() + place, &place, sizeof place) != 0) throw std::logic_error("wrong bytes");
  }
  fmt::print("{} {}\n", what, bytes.size());
}

void move_bytes(comm::World& world) {
  const bool sends = world.rank() == world.size() - 1;
  {
    comm::Exchange exchange(world, {world.size(), 1}, std::size_t{1} << 40);
    if (sends) exchange.reserve(0, kBytes);
    exchange.lay_out();
    if (sends) fill(exchange.take(0, kBytes));
    exchange.send([](int /*bucket*/, std::string_view bytes) { verify("exchanged", bytes); });
  }
  std::string partial(sends ? kBytes : 0, '\0');
  if (sends) fill(partial.data());
  const auto total = world.reduce([&] { return std::move(partial); },
                                  [&](std::string other) { partial = std::move(other); });
  if (sends) verify("reduced and broadcast", total.value_or(""));
}

class ManyRows : public engine::TallyStage {
 public:
  engine::Declaration declare() override {
    using namespace engine;
    return {.name = "many",
            .visits = {kCards},
            .needs = {from_input("taps")},
            .tables = {{"many", "", {column::choice("bit", {"0", "1"})}},
                       {"counted", "", {column::integer("count")}}}};
  }

  engine::TallyShape tally_shape(engine::Context& /*context*/) override {
    return {.axes = {kBuckets}, .by_first_axis = true, .table_bytes = kRowsEach * kBuckets};
  }

  void count(engine::Bucket& bucket, engine::Tally& tally) override {
    tally.add({0}, static_cast<std::int64_t>(bucket.people().size()) << 31);
  }

  /// A bucket's last row is marked.
  void visit(engine::Bucket& bucket) override {
    store::Table& table = bucket.table("many");
    for (std::int64_t row = 1; row <= kRowsEach; ++row) table.add(row == kRowsEach);
    if (bucket.cells().size() > 0) bucket.table("counted").add(bucket.cells().count(0));
  }

 private:
  static constexpr std::int64_t kRowsEach = (1 << 20) + 1000;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): agree() catches them all
  comm::World world;
  const std::string argument = argc > 1 ? argv[1] : "";
  const int status = world.agree([&] {
    if (argument == "bytes") return move_bytes(world);
    engine::Stages stages;
    stages.push_back(std::make_unique<ManyRows>());
    run_job(world, std::move(stages), {.job = argument});
  });
  world.finalize();
  return status;
}
