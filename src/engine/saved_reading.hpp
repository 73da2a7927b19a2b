#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/inputs.hpp"
#include "input/bookmark.hpp"
#include "store/manifest.hpp"

namespace fareflow::engine {

struct RunState;

/// How far all ranks together have read one input.
struct ReadingProgress {
  int attempt = 0;  ///< an input is read again if its values prove another spelling
  input::Spellings spellings;
  input::Account account;
  input::Bookmark bookmark;
  std::vector<std::int64_t> rows;     ///< by bucket
  std::vector<std::int64_t> rejects;  ///< by bucket

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & attempt & spellings & account & bookmark & rows & rejects;
  }
};

/// The rows of the large inputs, as far as they were read, kept in the results folder until the run commits.
/// Each save() adds a segment: one file with what the buckets have gained since the one before, and the
/// progress. Nothing in it depends on the ranks.
class SavedReading {
 public:
  /// Collective. Finds the intact segments in `earlier` that were read from the job's inputs as they are now.
  SavedReading(RunState& run, const store::Manifest& earlier);

  /// In the order of their shared numbers, which the saved rows hold.
  const input::Dictionary::ByDomain& names() const { return state_.names; }
  /// Null if nothing of the input was saved or marked.
  const ReadingProgress* find(const std::string& input) const;
  /// Puts this rank's buckets of the input back into its piles, which must be empty.
  void restore(const std::string& input);

  /// The piles hold just what `progress` tells of.
  void mark(const std::string& input, ReadingProgress progress, input::Dictionary::ByDomain names);
  /// Collective. Writes what was marked, if that is new, and leaves the file for the run to sync.
  void save();
  const std::vector<store::StageEntry>& segments() const { return segments_; }

 private:
  struct State {
    input::Dictionary::ByDomain names;
    std::map<std::string, ReadingProgress> inputs;

    template <class Archive>
    void serialize(Archive& archive, unsigned /*version*/) {
      archive & names & inputs;
    }
  };
  /// A pile, as a table of the segments.
  struct Kept {
    std::string table;
    int pile;
    comm::Ownership ownership;
    std::vector<std::size_t>* saved_bytes;  ///< by bucket
  };

  /// The input's rows and its rejects.
  std::vector<Kept> piles_of(const std::string& input);
  std::uint64_t next_fingerprint() const;

  RunState& run_;
  std::uint64_t fingerprint_;
  std::vector<store::StageEntry> segments_;
  State state_;
  bool marked_ = false;
  std::map<std::string, std::vector<std::size_t>> saved_bytes_;  ///< by table
};

}  // namespace fareflow::engine
