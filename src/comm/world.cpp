#include "comm/world.hpp"

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include <fmt/format.h>
#include <mpi.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/error.hpp"

namespace fareflow::comm {
namespace {

/// Unwinds the ranks that did not fail themselves. It is no std::exception, so that nothing else catches it.
struct PeerFailed {
  int status;
};

/// EX_TEMPFAIL, which tells a batch script to try again.
constexpr int kStopped = 75;
volatile std::sig_atomic_t signalled = 0;

/// MPI's counts are ints, so long messages go in pieces.
constexpr std::size_t kPieceBytes = 1 << 30;

template <class Move>
void in_pieces(std::string& bytes, Move move) {
  std::uint64_t size = bytes.size();
  move(&size, sizeof size);
  bytes.resize(size);
  for (std::size_t done = 0; done < size; done += kPieceBytes) {
    move(bytes.data() + done, static_cast<int>(std::min(kPieceBytes, size - done)));
  }
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// OpenMPI spends a third of a second looking for networks and their cards. A job on one machine needs none.
void skip_networks_on_one_machine() {
  const bool launched = !variable("PMIX_RANK").empty() || !variable("PMI_RANK").empty();
  const auto ranks = variable("OMPI_COMM_WORLD_SIZE");
  if (!launched) {
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    // By this OpenMPI would know of a plain srun, abort, and advise building it again.
    unsetenv("SLURM_NODELIST");
    // All lone processes would share one session folder, and remove it under each other.
    setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  }
  if (!launched || (!ranks.empty() && ranks == variable("OMPI_COMM_WORLD_LOCAL_SIZE"))) {
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,vader", 0);
    setenv("HWLOC_COMPONENTS", "-linuxio,-pci", 0);
  }
}

/// A rank's farewell to its launcher is two small messages, and TCP would hold the second back for 40 ms.
/// PMIx does not say which socket it opened; on other descriptors the call does nothing.
void send_without_delay() {
  constexpr int kFirstDescriptors = 64, kOn = 1;
  for (int descriptor = STDERR_FILENO + 1; descriptor < kFirstDescriptors; ++descriptor)
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn);
}

void print_error(std::string_view message) { fmt::print(stderr, "fareflow: {}\n", message); }

}  // namespace

World::World() {
  std::signal(SIGXFSZ, SIG_IGN);  // a quota is an error to report, as a full disk is
  skip_networks_on_one_machine();
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_size(machine, &neighbours_);
  MPI_Comm_free(&machine);
}

void World::finalize() {
  send_without_delay();
  MPI_Finalize();
}

std::pair<int, int> World::first_failure(int status) const {
  const int mine[2] = {status == 0 ? INT_MAX : rank_, status};
  int lowest[2];
  MPI_Allreduce(mine, lowest, 1, MPI_2INT, MPI_MINLOC, MPI_COMM_WORLD);
  return {lowest[0], lowest[1]};
}

void World::stop_on_signals() {
  struct sigaction action{};
  action.sa_handler = [](int) { signalled = 1; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int number : {SIGUSR1, SIGTERM, SIGINT}) sigaction(number, &action, nullptr);
}

bool World::stop_requested() { return signalled != 0; }

void World::check() {
  if (const int status = first_failure(0).second; status != 0) throw PeerFailed{status};
}

int World::agree(const std::function<void()>& work) {
  std::string message;
  int status = 0;
  try {
    work();
    check();
    return 0;
  } catch (const PeerFailed& failure) {
    return failure.status;
  } catch (const InputError& error) {
    status = 2;
    message = error.what();
  } catch (const Stopped& stop) {
    status = kStopped;
    message = stop.what();
  } catch (const OutOfRoom& error) {
    status = 1;
    message = error.cause.what();
  } catch (const std::bad_alloc&) {
    status = 1;
    message = "out of memory: lower memory_per_rank, or use more machines";
  } catch (const std::exception& error) {
    status = 1;
    message = error.what();
  }
  const auto [first, its_status] = first_failure(status);
  if (first == rank_) print_error(message);
  return its_status;
}

void World::abort(std::string_view message) const {
  print_error(message);
  if (size_ > 1) MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

void World::all_gather(const void* value, int bytes, void* values) {
  check();
  MPI_Allgather(value, bytes, MPI_BYTE, values, bytes, MPI_BYTE, MPI_COMM_WORLD);
}

std::vector<std::string> World::all_gather(const std::string& bytes) {
  std::vector<int> sizes;
  std::vector<int> starts;
  std::size_t total = 0;
  for (const std::size_t size : all_gather(bytes.size())) {
    starts.push_back(static_cast<int>(total));
    sizes.push_back(static_cast<int>(size));
    total += size;
  }
  if (total > INT_MAX) throw std::length_error("a result that every rank needs is larger than 2 GiB");
  std::string joined(total, '\0');
  MPI_Allgatherv(bytes.data(), sizes[rank_], MPI_BYTE, joined.data(), sizes.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  std::vector<std::string> all(size_);
  for (int rank = 0; rank < size_; ++rank) all[rank] = joined.substr(starts[rank], sizes[rank]);
  return all;
}

void World::sum(std::vector<std::int64_t>& values) {
  check();
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM,
                MPI_COMM_WORLD);
}

std::optional<std::string> World::reduce(const std::function<std::string()>& bytes,
                                         const std::function<void(std::string)>& absorb) {
  for (int step = 1; step < size_; step *= 2) {
    const bool sends = rank_ % (2 * step) == step;
    std::string partial = sends ? bytes() : "";
    check();
    if (sends) {
      in_pieces(partial, [&](void* data, int size) {
        MPI_Send(data, size, MPI_BYTE, rank_ - step, 0, MPI_COMM_WORLD);
      });
    } else if (rank_ % (2 * step) == 0 && rank_ + step < size_) {
      in_pieces(partial, [&](void* data, int size) {
        MPI_Recv(data, size, MPI_BYTE, rank_ + step, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      });
      absorb(std::move(partial));
    }
  }
  if (!is_root()) return broadcast("");
  if (size_ > 1) broadcast(bytes());
  return std::nullopt;
}

std::string World::broadcast(std::string bytes) {
  check();
  in_pieces(bytes, [](void* data, int size) { MPI_Bcast(data, size, MPI_BYTE, 0, MPI_COMM_WORLD); });
  return bytes;
}

}  // namespace fareflow::comm
