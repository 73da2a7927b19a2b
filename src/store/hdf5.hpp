#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "store/schema.hpp"

// The few HDF5 calls that the store needs, on one-dimensional datasets. Handles are closed by hand: closing a
// parallel file is collective, and so must not happen while one rank unwinds.
namespace fareflow::store::hdf5 {

using Handle = std::int64_t;

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// An element of a dataset: a signed integer, a floating-point number, or UTF-8 text padded with zeros.
struct Element {
  enum Kind { integer, number, text, byte } kind;
  int bytes;
};

inline constexpr Element kInt64{Element::integer, 8};
inline constexpr Element kByte{Element::byte, 1};

Element element_of(const ColumnSchema& column);

/// When one rank's write fails within a collective call, HDF5 may never return. So `abort`, which must not
/// return either, is called from within MPI with the cause. It holds until the next call.
void on_parallel_error(std::function<void(const std::string&)> abort);

Handle create_file(const std::string& path, bool parallel);
Handle open_file(const std::string& path);
/// Closes its datasets too.
void close_file(Handle file);

/// With `chunk` 0 the size is fixed; else the dataset can be resized. Missing groups are made.
Handle create_dataset(Handle file, const std::string& path, Element element, std::int64_t size,
                      std::int64_t chunk = 0);
/// Consecutive elements of a dataset, in a file of the same folder.
struct Stretch {
  std::string file;
  std::int64_t first;
  std::int64_t count;
};

/// A dataset that shows stretches of those with the same path in other files, end to end.
void create_virtual(Handle file, const std::string& path, Element element,
                    const std::vector<Stretch>& stretches);
/// Empty unless the dataset is virtual.
std::vector<Stretch> stretches_of(Handle dataset);
void copy(Handle dataset, Handle file, const std::string& path);

Handle open_dataset(Handle file, const std::string& path);
void resize(Handle dataset, std::int64_t size);
std::int64_t size_of(Handle dataset);
int element_bytes(Handle dataset);

/// Independent and unfiltered: the only kind of parallel write that reports a full disk.
void write(Handle dataset, std::int64_t first, std::int64_t count, const void* elements);
void read(Handle dataset, Element element, std::int64_t first, std::int64_t count, void* elements);

}  // namespace fareflow::store::hdf5
