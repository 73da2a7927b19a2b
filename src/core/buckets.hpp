#pragma once

#include <cstdint>

namespace fareflow {

/// Work belongs to numbered buckets, never to ranks. Stored tables are ordered and indexed by bucket, so the
/// number is part of the results' format. A bucket holds 5,000 of 20 million tickets, which fits a core's
/// cache, and about a million of a national year.
inline constexpr int kBucketBits = 12;
inline constexpr int kBuckets = 1 << kBucketBits;

/// The bucket of the person whose id has this hash_bytes(). The first buckets are thus a random sample.
constexpr int bucket_of(std::uint64_t hash) { return static_cast<int>(hash >> (64 - kBucketBits)); }

}  // namespace fareflow
