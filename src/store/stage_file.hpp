#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "store/hdf5.hpp"
#include "store/manifest.hpp"
#include "store/wave.hpp"

namespace fareflow::comm {
class World;
}

namespace fareflow::store {

/// Writes the tables and the model of one stage into one HDF5 file. docs/results.md gives the layout.
/// All calls but add() and write_wave() are collective. A storage error aborts the job, as closing the file
/// would then hang.
class StageFile {
 public:
  /// If `shared`, every rank adds its own buckets; else the root alone writes, and must hold all rows.
  StageFile(comm::World& world, std::string path, std::vector<TableSchema> tables, bool shared);

  /// `tables` are in the order of their schemas. A rank adds buckets in rising order, and a wave's buckets
  /// rise with the rank.
  void add(int bucket, std::span<const Table> tables, std::span<const std::uint64_t> id_hashes);
  /// Makes room in the file for the rows added so far.
  void close_wave(bool last);
  /// Writes this rank's rows of the wave last closed, if it has not yet. Writers of one file on one machine
  /// queue for it, so each rank does best to call this at another moment of the next wave.
  void write_wave();
  /// After the last wave. Fills the entry's tables and model. A rank that wrote gets the file, which it must
  /// sync before a manifest names it; until then the disk works while the next stages do.
  [[nodiscard]] std::optional<File> close(const std::optional<std::string>& model, StageEntry& entry);

 private:
  /// A dataset that grows wave by wave.
  struct Series {
    hdf5::Handle handle = -1;
    std::int64_t size = 0;
  };
  /// Where this rank's elements go among all ranks' of one wave.
  struct Share {
    std::int64_t before = 0;
    std::int64_t mine = 0;
    std::int64_t total = 0;
  };

  struct Write {
    hdf5::Handle dataset;
    std::int64_t first;
    std::int64_t count;
    const void* elements;
  };

  std::vector<Share> share_out(std::vector<std::int64_t> mine);
  void append(const std::string& path, hdf5::Element element, Share share, const void* elements, bool last);
  /// The root writes it; all ranks hold the same.
  void write_whole(const std::string& path, hdf5::Element element, std::int64_t size, const void* elements);
  void write_names(const std::string& path, const std::vector<std::string>& names);
  template <class Work>
  void or_abort(Work work);

  comm::World& world_;
  std::string path_;
  std::vector<TableSchema> schemas_;
  bool parallel_;
  bool writes_;
  std::optional<File> file_;
  hdf5::Handle handle_ = -1;
  std::vector<Wave> waves_;
  std::vector<Wave> closed_waves_;
  std::vector<Write> writes_due_;
  std::map<std::string, Series> series_;
  std::vector<std::int64_t> totals_;  ///< this rank's rows and digest, for each table
  std::int64_t people_written_ = 0;
  std::int64_t people_in_wave_ = 0;
};

}  // namespace fareflow::store
