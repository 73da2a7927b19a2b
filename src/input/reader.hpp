#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "input/bookmark.hpp"
#include "input/converter.hpp"

namespace fareflow::input {

class TextFile;

/// What one rank read in a round. The ranks compare these to learn where records and lines really start.
struct Seam {
  std::int64_t start = 0;
  std::int64_t end = 0;
  std::int64_t lines = 0;
  std::int64_t head_lines = 0;
  std::int64_t bytes_done = 0;  ///< so far, by this rank
  bool faulty = false;
  bool finished = false;
};

/// The ranks that read together. Alone, a reader is rank 0 of 1.
struct Team {
  int rank = 0;
  int size = 1;
  std::function<std::vector<Seam>(const Seam&)> all_gather = [](const Seam& seam) {
    return std::vector{seam};
  };
};

/// Reads all files of one input, in rounds of one block for each rank. Plain text is cut into byte ranges
/// that are dealt out in turn, and Parquet into groups of rows; any other file goes whole to one rank.
class Reader {
 public:
  Reader(const std::vector<Layout>& layouts, const Spellings& spellings, Dictionary& dictionary,
         Harvest& harvest, Team team, std::size_t block_bytes, Bookmark start = {});
  ~Reader();

  /// Collective. Adds this rank's next block to the harvest. False, on all ranks, once none had any.
  bool read_round();
  /// Of all ranks together, from 0 to 1.
  double progress() const;
  /// The merged bookmarks of all ranks tell what has gone into their harvests.
  const Bookmark& bookmark() const { return bookmark_; }

 private:
  struct Piece {
    FileKey file;
    std::int64_t begin;
    std::int64_t end;
    bool by_lines =
        false;  ///< the file may come in several pieces, so its blocks are not told by their count

    std::int64_t size() const { return end - begin; }
  };

  void deal_pieces();
  /// The next of the plain text, within one file.
  Piece take_range(std::int64_t bytes);
  void read_ranges(const std::vector<Piece>& pieces);
  bool read_streams();
  /// False at the stream's end.
  bool read_new_block(const Piece& piece);
  std::vector<Seam> compare(Seam mine);
  void convert(FileKey file, const Binding& binding, Block& block);
  const InputFile& file_of(FileKey file) const { return layouts_[file.first].files[file.second]; }

  const std::vector<Layout>& layouts_;
  const Spellings& spellings_;
  Dictionary& dictionary_;
  Harvest& harvest_;
  Team team_;
  std::size_t block_bytes_;

  std::deque<Piece> to_split_;   ///< what is left of the plain text files, the same on all ranks
  std::deque<Piece> to_stream_;  ///< this rank's own
  Bookmark bookmark_;
  std::unique_ptr<TextFile> text_;
  FileKey text_file_;
  std::unique_ptr<BlockStream> stream_;
  std::int64_t stream_blocks_ = 0;  ///< that it has given
  std::int64_t stream_start_ = 0;   ///< the place of the first
  std::optional<Converter> converter_;
  FileKey converted_file_;

  std::int64_t total_bytes_ = 0;
  std::int64_t own_bytes_ = 0;
  std::int64_t team_bytes_ = 0;
};

}  // namespace fareflow::input
