// Runs each collective of src/comm once, at the size that a national year gives it, checks what arrives, and
// prints the milliseconds. tools/simulate-cluster builds it with SimGrid, whose clock is simulated.

#include <array>
#include <cstdio>
#include <cstring>
#include <stdexcept>

#include <fmt/format.h>
#include <mpi.h>

#include "comm/exchange.hpp"

namespace {

using namespace fareflow;

/// Four blocks of 1 MiB of text, as packed tickets.
constexpr std::size_t kShipmentBytes = 1'800'000;
constexpr std::size_t kRoundBytes = 16 << 20;
constexpr std::size_t kResultBytes = 1 << 20;

void expect(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

/// Every rank sends `bytes` to each of the first `buckets`, if the bucket's rank is a multiple of `stride`
/// away.
void exchange_once(comm::World& world, int buckets, std::size_t bytes, int stride = 1) {
  comm::Exchange exchange(world, {world.size(), 1}, kRoundBytes);
  const int first = world.rank() % stride;
  for (int bucket = first; bucket < buckets; bucket += stride) exchange.reserve(bucket, bytes);
  exchange.lay_out();
  for (int bucket = first; bucket < buckets; bucket += stride)
    std::memset(exchange.take(bucket, bytes), bucket % 101, bytes);
  std::size_t received = 0;
  exchange.send([&](int bucket, std::string_view records) {
    expect(bucket % world.size() == world.rank(), "a bucket went to another rank");
    expect(records.front() == bucket % 101 && records.back() == bucket % 101, "a bucket's bytes changed");
    received += records.size();
  });
  const std::size_t own_buckets = (buckets + world.size() - 1 - world.rank()) / world.size();
  expect(received == own_buckets * (world.size() / stride) * bytes, "bytes were lost");
}

void reduce_once(comm::World& world) {
  std::string partial(kResultBytes, 1);
  const auto absorb = [&](const std::string& other) {
    for (std::size_t i = 0; i < partial.size(); ++i) partial[i] = static_cast<char>(partial[i] + other[i]);
  };
  const std::string total = world.reduce([&] { return partial; }, absorb).value_or(partial);
  expect(total == std::string(kResultBytes, static_cast<char>(world.size())), "the reduction is wrong");
}

void measure_all(comm::World& world) {
  const auto measure = [&](std::string_view name, auto collective) {
    world.check();
    const double start = MPI_Wtime();
    collective();
    const double seconds = MPI_Wtime() - start;
    const double slowest = std::ranges::max(world.all_gather(seconds));
    if (world.is_root()) fmt::print("{},{},{:.3f}\n", world.size(), name, 1000 * slowest);
    std::fflush(stdout);
  };
  measure("agree", [&] { world.check(); });
  measure("seams", [&] {
    expect(world.all_gather(std::array<std::int64_t, 6>{world.rank()}).back()[0] == world.size() - 1,
           "a seam");
  });
  measure("sum", [&] {
    std::vector<std::int64_t> rows(kBuckets, std::int64_t{1} << 32);
    world.sum(rows);
    expect(rows.back() == std::int64_t{world.size()} << 32, "the sum is wrong");
  });
  // The million messages of a whole shipment among 1,024 ranks take too long to simulate.
  const int stride = world.size() > 256 && world.size() % 16 == 0 ? 16 : 1;
  measure(stride == 1 ? "shipment" : "shipment to a 16th",
          [&] { exchange_once(world, kBuckets, stride * kShipmentBytes / kBuckets, stride); });
  measure("shipment to one", [&] { exchange_once(world, 1, 64 * kResultBytes / world.size()); });
  measure("reduce", [&] { reduce_once(world); });
  measure("gather", [&] {
    const auto all =
        world.all_gather(std::string(kResultBytes / world.size(), static_cast<char>(world.rank())));
    expect(all.back().back() == static_cast<char>(world.size() - 1), "the gathered bytes are wrong");
  });
}

}  // namespace

#ifdef SMPI_H
// Each simulated host has one rank, and SimGrid would take minutes to find that out.
extern "C" int MPI_Comm_split_type(MPI_Comm /*all*/, int /*type*/, int /*key*/, MPI_Info /*info*/,
                                   MPI_Comm* machine) {
  return MPI_Comm_dup(MPI_COMM_SELF, machine);
}
#endif

int main(int /*argc*/, char** /*argv*/) {  // NOLINT(bugprone-exception-escape): agree() catches them all
  comm::World world;
  const int status = world.agree([&] { measure_all(world); });
  world.finalize();
  return status;
}
