#include "comm/exchange.hpp"

#include <cstdint>
#include <cstring>
#include <exception>
#include <utility>

#include <mpi.h>

namespace fareflow::comm {
namespace {

constexpr int kMostPartners = 8;

/// A message is a series of frames: this header, then the bytes of one bucket.
struct Header {
  std::uint64_t bucket : 16;
  std::uint64_t bytes : 48;
};
static_assert(sizeof(Header) == Exchange::kSlack);

/// Delivers the frames that are whole, and returns how many bytes they took.
std::size_t deliver_frames(std::string_view message, const Deliver& deliver) {
  std::size_t done = 0;
  for (Header header{}; message.size() - done >= sizeof header; done += sizeof header + header.bytes) {
    std::memcpy(&header, message.data() + done, sizeof header);
    if (message.size() - done - sizeof header < header.bytes) break;
    deliver(static_cast<int>(header.bucket), message.substr(done + sizeof header, header.bytes));
  }
  return done;
}

/// `carried` holds the start of a frame that an earlier round cut.
void deliver_piece(std::string& carried, std::string_view piece, const Deliver& deliver) {
  if (carried.empty()) {
    carried = piece.substr(deliver_frames(piece, deliver));
  } else {
    carried.append(piece);
    carried.erase(0, deliver_frames(carried, deliver));
  }
}

}  // namespace

Exchange::Exchange(World& world, Ownership ownership, std::size_t round_bytes)
    : world_(world),
      ownership_(ownership),
      round_bytes_(std::min<std::size_t>(round_bytes, 1 << 30)),
      sizes_(kBuckets),
      cursors_(kBuckets),
      starts_(world.size() + 1) {}

void Exchange::lay_out() {
  std::size_t size = 0;
  for (int rank = 0; rank < world_.size(); ++rank) {
    for (int wave = 0; wave < ownership_.waves(); ++wave) {
      for (int bucket = ownership_.first(wave, rank), end = ownership_.end(wave, rank); bucket < end;
           ++bucket) {
        if (sizes_[bucket] == 0) continue;
        cursors_[bucket] = size + sizeof(Header);
        size = cursors_[bucket] + sizes_[bucket];
      }
    }
    starts_[rank + 1] = size;
  }
  if (outgoing_.size() < size + kSlack) outgoing_.resize(size + kSlack);
}

void Exchange::send(const Deliver& deliver) {
  // The headers come last, as the writers' slack lies where they go.
  for (int bucket = 0; bucket < kBuckets; ++bucket) {
    if (sizes_[bucket] == 0) continue;
    const Header header{static_cast<std::uint64_t>(bucket), sizes_[bucket]};
    std::memcpy(&outgoing_[cursors_[bucket] - sizes_[bucket] - sizeof header], &header, sizeof header);
    sizes_[bucket] = 0;
  }
  // A rank that cannot store what it gets must still finish the rounds, or its partners would wait for ever.
  std::exception_ptr failure;
  send_in_rounds([&](int bucket, std::string_view bytes) {
    try {
      if (!failure) deliver(bucket, bytes);
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void Exchange::send_in_rounds(const Deliver& deliver) {
  const int ranks = world_.size();
  const int me = world_.rank();
  std::vector<std::uint64_t> to_send(ranks);
  std::vector<std::uint64_t> to_receive(ranks);
  for (int rank = 0; rank < ranks; ++rank) to_send[rank] = starts_[rank + 1] - starts_[rank];
  const std::string_view own(&outgoing_[starts_[me]], std::exchange(to_send[me], 0));
  world_.check();
  MPI_Alltoall(to_send.data(), 1, MPI_UINT64_T, to_receive.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);

  // Pairs of ranks talk directly: MPI_Alltoallv's int displacements overflow, and most pairs may have nothing
  // to say. Each sends to the ranks some steps ahead and hears from those as many behind, a few at a time.
  // So neither the open messages nor the pieces into which `round_bytes_` cuts them depend on the job's size.
  const int partners = std::clamp(ranks - 1, 1, kMostPartners);
  const std::size_t share = std::max<std::size_t>(round_bytes_ / partners, 1);
  std::vector<MPI_Request> requests;
  for (int first_step = 1; first_step < ranks; first_step += partners) {
    const int steps = std::min(partners, ranks - first_step);
    const auto source = [&](int i) { return (me + ranks - first_step - i) % ranks; };
    std::vector<std::string> carried(steps);
    for (std::size_t done = 0;; done += share) {
      const auto piece = [&](std::uint64_t total) {
        return total > done ? static_cast<int>(std::min(total - done, share)) : 0;
      };
      std::vector<std::size_t> places(steps + 1);
      for (int i = 0; i < steps; ++i) places[i + 1] = places[i] + piece(to_receive[source(i)]);
      if (incoming_.size() < places.back()) incoming_.resize(places.back());

      for (int i = 0; i < steps; ++i) {
        if (const int bytes = piece(to_receive[source(i)]); bytes > 0)
          MPI_Irecv(&incoming_[places[i]], bytes, MPI_BYTE, source(i), 1, MPI_COMM_WORLD,
                    &requests.emplace_back());
      }
      for (int i = 0; i < steps; ++i) {
        const int rank = (me + first_step + i) % ranks;
        if (const int bytes = piece(to_send[rank]); bytes > 0) {
          MPI_Isend(&outgoing_[starts_[rank] + done], bytes, MPI_BYTE, rank, 1, MPI_COMM_WORLD,
                    &requests.emplace_back());
        }
      }
      if (requests.empty()) break;
      MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
      requests.clear();
      for (int i = 0; i < steps; ++i)
        deliver_piece(carried[i], {&incoming_[places[i]], places[i + 1] - places[i]}, deliver);
    }
  }
  // Last, since storing takes an uneven time, which the others would otherwise wait out twice.
  deliver_frames(own, deliver);
}

}  // namespace fareflow::comm
