#include "store/omx.hpp"

#include <algorithm>
#include <numeric>

#include "store/hdf5_calls.hpp"

namespace fareflow::store {
namespace {

using hdf5::checked;
using hdf5::Local;

constexpr std::int64_t kBandCells = 1 << 15;

void write_attribute(hid_t file, const char* name, hid_t type, hid_t space, const void* value) {
  checked(H5Awrite(Local(H5Acreate2(file, name, type, space, H5P_DEFAULT, H5P_DEFAULT)), type, value));
}

void write_text_attribute(hid_t file, const char* name, std::string_view text) {
  // ASCII, since readers compare the version with bytes and PyTables decodes anything else.
  const Local type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, text.size()));
  write_attribute(file, name, type, Local(H5Screate(H5S_SCALAR)), text.data());
}

void write_lookups(hdf5::Handle file, std::span<const std::string> zones) {
  const auto write = [&](const char* path, hdf5::Element element, const void* values) {
    hdf5::write(hdf5::create_dataset(file, path, element, std::ssize(zones)), 0, std::ssize(zones), values);
  };
  std::size_t width = 1;
  for (const std::string& zone : zones) width = std::max(width, zone.size());
  std::string padded;
  for (const std::string& zone : zones) padded.append(zone).append(width - zone.size(), '\0');
  write("lookup/name", {hdf5::Element::text, static_cast<int>(width)}, padded.data());

  // Modelling packages want whole numbers.
  std::vector<std::int32_t> numbers(zones.size());
  std::iota(numbers.begin(), numbers.end(), 1);
  write("lookup/zone", {hdf5::Element::integer, 4}, numbers.data());
}

}  // namespace

OmxFile::OmxFile(const std::string& path, std::span<const std::string> zones)
    : file_(hdf5::create_file(path, false)),
      zones_(std::ssize(zones)),
      band_rows_(std::clamp<std::int64_t>(kBandCells / zones_, 1, zones_)) {
  const hsize_t two = 2;
  const std::int32_t shape[] = {static_cast<std::int32_t>(zones_), static_cast<std::int32_t>(zones_)};
  write_attribute(file_, "SHAPE", H5T_NATIVE_INT32, Local(H5Screate_simple(1, &two, nullptr)), shape);
  write_text_attribute(file_, "OMX_VERSION", "0.2");
  write_text_attribute(file_, "OMX_CREATED_WITH", "fareflow");
  checked(H5Gclose(checked(H5Gcreate2(file_, "data", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))));
  write_lookups(file_, zones);
}

void OmxFile::begin(std::span<const std::string> names, double blank) {
  end_matrices();
  blank_ = blank;
  const hsize_t shape[] = {static_cast<hsize_t>(zones_), static_cast<hsize_t>(zones_)};
  const hsize_t chunk[] = {static_cast<hsize_t>(band_rows_), shape[1]};
  const Local link(H5Pcreate(H5P_LINK_CREATE));
  const Local creation(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_char_encoding(link, H5T_CSET_UTF8));
  checked(H5Pset_chunk(creation, 2, chunk));
  checked(H5Pset_shuffle(creation));
  checked(H5Pset_deflate(creation, 1));
  checked(H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &blank));
  for (const std::string& name : names) {
    std::string path = "data/";
    for (const char c : name) path += c == '/' ? "%2F" : std::string(1, c);
    const Local space(H5Screate_simple(2, shape, nullptr));
    matrices_.push_back(
        checked(H5Dcreate2(file_, path.c_str(), H5T_NATIVE_DOUBLE, space, link, creation, H5P_DEFAULT)));
  }
}

void OmxFile::set(std::int64_t origin, std::int64_t destination, std::span<const double> values) {
  if (origin / band_rows_ != band_) {
    write_band();
    band_ = origin / band_rows_;
    cells_.assign(matrices_.size() * band_rows_ * zones_, blank_);
  }
  for (std::size_t matrix = 0; matrix < values.size(); ++matrix)
    cells_[(matrix * band_rows_ + origin % band_rows_) * zones_ + destination] = values[matrix];
}

void OmxFile::write_band() {
  if (band_ < 0) return;
  const std::int64_t first = band_ * band_rows_;
  const hsize_t start[] = {static_cast<hsize_t>(first), 0};
  const hsize_t size[] = {static_cast<hsize_t>(std::min(band_rows_, zones_ - first)),
                          static_cast<hsize_t>(zones_)};
  for (std::size_t matrix = 0; matrix < matrices_.size(); ++matrix) {
    const Local in_file(H5Dget_space(matrices_[matrix]));
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start, nullptr, size, nullptr));
    checked(H5Dwrite(matrices_[matrix], H5T_NATIVE_DOUBLE, Local(H5Screate_simple(2, size, nullptr)), in_file,
                     H5P_DEFAULT, &cells_[matrix * band_rows_ * zones_]));
  }
  band_ = -1;
}

void OmxFile::end_matrices() {
  write_band();
  for (const hdf5::Handle matrix : matrices_) checked(H5Dclose(matrix));
  matrices_.clear();
}

void OmxFile::close() {
  end_matrices();
  hdf5::close_file(file_);
}

}  // namespace fareflow::store
