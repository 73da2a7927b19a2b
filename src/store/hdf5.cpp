#include "store/hdf5.hpp"

#include <cerrno>
#include <cstring>

#include <hdf5.h>
#include <mpi.h>

#include "store/hdf5_calls.hpp"

namespace fareflow::store::hdf5 {
namespace {

static_assert(std::is_same_v<Handle, hid_t>);

std::function<void(const std::string&)> abort_on_error;

template <class Transfer>
void transfer(Handle dataset, std::int64_t first, std::int64_t count, Transfer move) {
  if (count == 0) return;
  const hsize_t start = first;
  const hsize_t size = count;
  const Local in_memory(H5Screate_simple(1, &size, nullptr));
  const Local in_file(H5Dget_space(dataset));
  checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &start, nullptr, &size, nullptr));
  checked(move(in_memory, in_file));
}

}  // namespace

Element element_of(const ColumnSchema& column) {
  const bool number = column.type == Type::real || column.type == Type::fraction;
  return {number ? Element::number : Element::integer, column.bytes};
}

void on_parallel_error(std::function<void(const std::string&)> abort) { abort_on_error = std::move(abort); }

// MPI's profiling interface lets a program stand in for the call by which HDF5 writes. An error handler would
// not do: OpenMPI reports a full disk as a success that wrote nothing.
extern "C" int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void* elements, int count,
                                 MPI_Datatype type, MPI_Status* status) {
  MPI_Status outcome{};
  int written = 0;
  const int code = PMPI_File_write_at(file, offset, elements, count, type, &outcome);
  const int cause = errno;
  if (code == MPI_SUCCESS) MPI_Get_count(&outcome, type, &written);
  if (code != MPI_SUCCESS || written != count) abort_on_error(std::strerror(cause));
  if (status != MPI_STATUS_IGNORE) *status = outcome;
  return code;
}

Handle create_file(const std::string& path, bool parallel) {
  const Local access(new_access_list());
  // From this version on, the file's own structure has checksums.
  checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  if (parallel) checked(H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL));
  return checked(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

Handle open_file(const std::string& path) {
  return checked(H5Fopen(path.c_str(), H5F_ACC_RDONLY, Local(new_access_list())));
}

void close_file(Handle file) {
  constexpr unsigned kOwnDatasets = H5F_OBJ_DATASET | H5F_OBJ_LOCAL;
  std::vector<hid_t> datasets(checked(H5Fget_obj_count(file, kOwnDatasets)));
  if (!datasets.empty()) checked(H5Fget_obj_ids(file, kOwnDatasets, datasets.size(), datasets.data()));
  for (const hid_t dataset : datasets) checked(H5Dclose(dataset));
  checked(H5Fclose(file));
}

Handle create_dataset(Handle file, const std::string& path, Element element, std::int64_t size,
                      std::int64_t chunk) {
  const hsize_t extent = size;
  const hsize_t limit = chunk > 0 ? H5S_UNLIMITED : extent;
  const hsize_t chunk_extent = chunk;
  const Local link(H5Pcreate(H5P_LINK_CREATE));
  const Local creation(H5Pcreate(H5P_DATASET_CREATE));
  const Local access(H5Pcreate(H5P_DATASET_ACCESS));
  checked(H5Pset_create_intermediate_group(link, 1));
  checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  checked(H5Pset_chunk_cache(access, 0, 0, 0));
  if (chunk > 0) checked(H5Pset_chunk(creation, 1, &chunk_extent));
  return checked(H5Dcreate2(file, path.c_str(), Local(new_type(element)),
                            Local(H5Screate_simple(1, &extent, &limit)), link, creation, access));
}

void create_virtual(Handle file, const std::string& path, Element element,
                    const std::vector<Stretch>& stretches) {
  hsize_t extent = 0;
  for (const Stretch& stretch : stretches) extent += stretch.count;
  const Local whole(H5Screate_simple(1, &extent, nullptr));
  const Local creation(H5Pcreate(H5P_DATASET_CREATE));
  for (hsize_t start = 0; const Stretch& stretch : stretches) {
    const hsize_t first = stretch.first, count = stretch.count, end = first + count;
    const Local source(H5Screate_simple(1, &end, nullptr));
    checked(H5Sselect_hyperslab(source, H5S_SELECT_SET, &first, nullptr, &count, nullptr));
    checked(H5Sselect_hyperslab(whole, H5S_SELECT_SET, &start, nullptr, &count, nullptr));
    checked(H5Pset_virtual(creation, whole, stretch.file.c_str(), path.c_str(), source));
    start += count;
  }
  checked(
      H5Dcreate2(file, path.c_str(), Local(new_type(element)), whole, H5P_DEFAULT, creation, H5P_DEFAULT));
}

std::vector<Stretch> stretches_of(Handle dataset) {
  const Local creation(H5Dget_create_plist(dataset));
  std::size_t count = 0;
  if (H5Pget_layout(creation) == H5D_VIRTUAL) checked(H5Pget_virtual_count(creation, &count));
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < count; ++i) {
    std::string file(checked(H5Pget_virtual_filename(creation, i, nullptr, 0)), '\0');
    checked(H5Pget_virtual_filename(creation, i, file.data(), file.size() + 1));
    hsize_t first = 0, last = 0;
    checked(H5Sget_select_bounds(Local(H5Pget_virtual_srcspace(creation, i)), &first, &last));
    stretches.push_back(
        {file, static_cast<std::int64_t>(first), static_cast<std::int64_t>(last - first + 1)});
  }
  return stretches;
}

void copy(Handle dataset, Handle file, const std::string& path) {
  checked(H5Ocopy(dataset, ".", file, path.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

Handle open_dataset(Handle file, const std::string& path) {
  const Local access(H5Pcreate(H5P_DATASET_ACCESS));
  checked(H5Pset_chunk_cache(access, 0, 0, 0));
  return checked(H5Dopen2(file, path.c_str(), access));
}

void resize(Handle dataset, std::int64_t size) {
  const hsize_t extent = size;
  checked(H5Dset_extent(dataset, &extent));
}

std::int64_t size_of(Handle dataset) {
  return checked(H5Sget_simple_extent_npoints(Local(H5Dget_space(dataset))));
}

int element_bytes(Handle dataset) { return static_cast<int>(H5Tget_size(Local(H5Dget_type(dataset)))); }

void write(Handle dataset, std::int64_t first, std::int64_t count, const void* elements) {
  transfer(dataset, first, count, [&](hid_t in_memory, hid_t in_file) {
    return H5Dwrite(dataset, Local(H5Dget_type(dataset)), in_memory, in_file, H5P_DEFAULT, elements);
  });
}

void read(Handle dataset, Element element, std::int64_t first, std::int64_t count, void* elements) {
  transfer(dataset, first, count, [&](hid_t in_memory, hid_t in_file) {
    return H5Dread(dataset, Local(new_type(element)), in_memory, in_file, H5P_DEFAULT, elements);
  });
}

}  // namespace fareflow::store::hdf5
