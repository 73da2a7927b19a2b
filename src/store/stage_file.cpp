#include "store/stage_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "comm/world.hpp"
#include "core/hash.hpp"

namespace fareflow::store {

template <class Work>
void StageFile::or_abort(Work work) {
  const auto abort = [&world = world_, path = path_](const std::string& cause) {
    // A full disk fails many ranks at once. The one that removes the file speaks, and ends the others.
    if (unlink(path.c_str()) != 0 && errno == ENOENT && world.size() > 1)
      std::this_thread::sleep_for(std::chrono::seconds(10));
    world.abort(
        fmt::format("cannot write {} (is the disk full?): {}. Earlier results are untouched.", path, cause));
  };
  if (parallel_) hdf5::on_parallel_error(abort);
  try {
    if (writes_) work();
  } catch (const std::exception& error) {
    abort(error.what());
  }
}

StageFile::StageFile(comm::World& world, std::string path, std::vector<TableSchema> tables, bool shared)
    : world_(world),
      path_(std::move(path)),
      schemas_(std::move(tables)),
      parallel_(shared && world.size() > 1),
      writes_(shared || world.is_root()),
      waves_(schemas_.begin(), schemas_.end()),
      closed_waves_(waves_),
      totals_(2 * schemas_.size()) {
  if (world_.is_root()) {
    // HDF5 keeps the permissions of a file that exists, so a secret one is never open to others.
    unlink(path_.c_str());
    file_.emplace(path_, O_WRONLY | O_CREAT | O_EXCL,
                  std::ranges::any_of(schemas_, &TableSchema::secret) ? 0600 : 0666);
  }
  world_.check();
  or_abort([&] {
    handle_ = hdf5::create_file(path_, parallel_);
    if (!file_) file_.emplace(path_, O_WRONLY);
  });
}

void StageFile::add(int bucket, std::span<const Table> tables, std::span<const std::uint64_t> id_hashes) {
  if (!writes_) return;
  for (std::size_t t = 0; t < tables.size(); ++t)
    waves_[t].add(bucket, tables[t], id_hashes, people_in_wave_);
  people_in_wave_ += std::ssize(id_hashes);
}

std::vector<StageFile::Share> StageFile::share_out(std::vector<std::int64_t> mine) {
  const std::string bytes(reinterpret_cast<const char*>(mine.data()), mine.size() * sizeof mine[0]);
  std::vector<Share> shares(mine.size());
  int rank = 0;
  for (const std::string& theirs : world_.all_gather(bytes)) {
    std::memcpy(mine.data(), theirs.data(), theirs.size());
    for (std::size_t i = 0; i < shares.size(); ++i) {
      if (rank == world_.rank()) shares[i] = {shares[i].total, mine[i], shares[i].total};
      shares[i].total += mine[i];
    }
    ++rank;
  }
  return shares;
}

void StageFile::close_wave(bool last) {
  write_wave();
  waves_.swap(closed_waves_);
  std::vector<std::int64_t> sizes{std::exchange(people_in_wave_, 0)};
  for (const Wave& wave : closed_waves_) {
    sizes.insert(sizes.end(), {wave.rows(), 3 * std::ssize(wave.parts())});
    for (const Wave::Column& column : wave.columns()) sizes.push_back(std::ssize(column.bytes));
  }
  const std::vector<Share> shares = share_out(std::move(sizes));  // and no rank has failed

  or_abort([&] {
    auto share = shares.begin();
    const Share people = *share++;
    for (std::size_t t = 0; t < waves_.size(); ++t) {
      Wave& wave = closed_waves_[t];
      const Share rows = *share++;
      append(schemas_[t].name + "/.parts", hdf5::kInt64, *share++, wave.parts().data(), last);
      for (std::size_t c = 0; c < wave.columns().size(); ++c) {
        const ColumnSchema& column = schemas_[t].columns[c];
        const std::string path = schemas_[t].name + "/" + column.name;
        const Share bytes = *share++;
        if (column.type == Type::person) wave.shift(c, people_written_ + people.before);
        if (column.type == Type::text) {
          wave.shift(c, series_[path + ".bytes"].size + bytes.before);
          append(path + ".bytes", hdf5::kByte, bytes, wave.columns()[c].bytes.data(), last);
        }
        append(path, hdf5::element_of(column), rows, wave.columns()[c].elements.data(), last);
      }
      totals_[2 * t] += wave.rows();
      for (const Part& part : wave.parts())
        totals_[2 * t + 1] = static_cast<std::int64_t>(totals_[2 * t + 1] + part.digest);
      waves_[t].clear();
    }
    people_written_ += people.total;
  });
}

void StageFile::write_wave() {
  if (writes_due_.empty()) return;
  or_abort([&] {
    for (const Write& write : std::exchange(writes_due_, {}))
      hdf5::write(write.dataset, write.first, write.count, write.elements);
    file_->start_sync();
  });
}

void StageFile::append(const std::string& path, hdf5::Element element, Share share, const void* elements,
                       bool last) {
  Series& series = series_[path];
  const std::int64_t size = series.size + share.total;
  if (series.handle < 0) {
    if (size == 0 && !last) return;
    const std::int64_t chunk = last ? 0 : std::clamp<std::int64_t>(size, 1 << 10, 1 << 20);
    series.handle = hdf5::create_dataset(handle_, path, element, size, chunk);
  } else if (size > series.size) {
    hdf5::resize(series.handle, size);
  }
  writes_due_.push_back({series.handle, series.size + share.before, share.mine, elements});
  series.size = size;
}

void StageFile::write_whole(const std::string& path, hdf5::Element element, std::int64_t size,
                            const void* elements) {
  const hdf5::Handle dataset = hdf5::create_dataset(handle_, path, element, size);
  if (world_.is_root()) hdf5::write(dataset, 0, size, elements);
}

// Padded to one width, since strings of varying length fail under the MPI driver.
void StageFile::write_names(const std::string& path, const std::vector<std::string>& names) {
  std::size_t width = 1;
  for (const std::string& name : names) width = std::max(width, name.size());
  std::string padded(width * names.size(), '\0');
  for (std::size_t i = 0; i < names.size(); ++i) names[i].copy(&padded[i * width], width);
  write_whole(path, {hdf5::Element::text, static_cast<int>(width)}, std::ssize(names), padded.data());
}

std::optional<File> StageFile::close(const std::optional<std::string>& model, StageEntry& entry) {
  write_wave();
  world_.check();
  or_abort([&] {
    for (const TableSchema& table : schemas_) {
      for (const ColumnSchema& column : table.columns) {
        if (column.type != Type::name && column.type != Type::flags) continue;
        write_names(table.name + "/" + column.name + ".names", column.names);
      }
    }
    if (model) write_whole(".model", hdf5::kByte, std::ssize(*model), model->data());
    hdf5::close_file(handle_);
    file_->start_sync();
  });
  world_.sum(totals_);
  for (std::size_t t = 0; t < schemas_.size(); ++t) {
    entry.tables.push_back({schemas_[t], totals_[2 * t], static_cast<std::uint64_t>(totals_[2 * t + 1])});
  }
  if (model) entry.model_hash = hash_bytes(*model);
  return std::move(file_);
}

}  // namespace fareflow::store
