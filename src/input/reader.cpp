#include "input/reader.hpp"

#include <algorithm>

#include <fcntl.h>

#include "core/files.hpp"
#include "input/formats/formats.hpp"
#include "input/formats/text_file.hpp"
#include "input/gtfs/feeds.hpp"

namespace fareflow::input {
namespace {

constexpr std::int64_t kPastLastBlock = INT64_MAX;
constexpr std::int64_t kRoundsAhead = 16;

}  // namespace

Reader::Reader(const std::vector<Layout>& layouts, const Spellings& spellings, Dictionary& dictionary,
               Harvest& harvest, Team team, std::size_t block_bytes, Bookmark start)
    : layouts_(layouts),
      spellings_(spellings),
      dictionary_(dictionary),
      harvest_(harvest),
      team_(std::move(team)),
      block_bytes_(block_bytes),
      bookmark_(std::move(start)) {
  if (harvest.rows.schema->name != "gtfs") {
    deal_pieces();
  } else if (team_.rank == 0) {  // which also gets the one piece of each input that is made from the feeds
    layouts.front().feeds->harvest(harvest);
  }
}

Reader::~Reader() = default;

void Reader::deal_pieces() {
  std::vector<Piece> streams;
  for (FileKey key; key.first < std::ssize(layouts_); ++key.first) {
    const Layout& layout = layouts_[key.first];
    for (key.second = 0; key.second < std::ssize(layout.files); ++key.second) {
      const std::int64_t bytes = file_of(key).bytes;
      total_bytes_ += bytes;
      const Sharing sharing = sharing_of(file_of(key), layout);
      const std::int64_t parts =
          sharing != Sharing::parts ? 1 : std::clamp<std::int64_t>(bytes / block_bytes_, 1, team_.size);
      for (std::int64_t part = 0; part < parts; ++part) {
        const Piece piece{key, bytes * part / parts, bytes * (part + 1) / parts, sharing == Sharing::parts};
        sharing == Sharing::ranges ? to_split_.push_back(piece) : streams.push_back(piece);
      }
    }
  }
  for (std::int64_t left = bookmark_.text.bytes; left > 0;) left -= take_range(left).size();
  if (team_.rank == 0) own_bytes_ = bookmark_.text.bytes;
  // The largest first, each to the rank that has least so far.
  std::ranges::stable_sort(streams, std::greater{}, &Piece::size);
  std::vector<std::int64_t> loads(team_.size);
  for (const Piece& piece : streams) {
    const auto least = std::ranges::min_element(loads);
    *least += piece.size();
    if (least - loads.begin() == team_.rank) to_stream_.push_back(piece);
  }
}

Reader::Piece Reader::take_range(std::int64_t bytes) {
  Piece& rest = to_split_.front();
  const Piece piece{rest.file, rest.begin, std::min(rest.end, rest.begin + bytes)};
  rest.begin = piece.end;
  if (rest.size() == 0) to_split_.pop_front();
  return piece;
}

bool Reader::read_round() {
  std::vector<Piece> pieces;
  while (std::ssize(pieces) < team_.size && !to_split_.empty()) {
    pieces.push_back(take_range(static_cast<std::int64_t>(block_bytes_)));
    bookmark_.text.bytes += pieces.back().size();
  }
  if (pieces.empty()) return read_streams();
  read_ranges(pieces);
  return true;
}

// A line end may lie inside quotes, so a rank only guesses where its first record starts. The range before it
// ends at the true place, and a rank that guessed another reads again.
void Reader::read_ranges(const std::vector<Piece>& pieces) {
  const Piece* mine = team_.rank < std::ssize(pieces) ? &pieces[team_.rank] : nullptr;
  TextFile::Range range;
  if (mine != nullptr) {
    if (!text_ || text_file_ != mine->file) {
      text_file_ = mine->file;
      text_ = std::make_unique<TextFile>(file_of(text_file_), *harvest_.rows.schema,
                                         layouts_[text_file_.first], block_bytes_);
    }
    // The ranks wait for each other in every round, so none must have to wait for the disk.
    File(file_of(text_file_).path, O_RDONLY)
        .read_ahead(mine->begin + kRoundsAhead * team_.size * mine->size(), mine->size());
    range = text_->read_range(mine->begin, mine->end, false);
    own_bytes_ += mine->size();
  }

  for (int rank = 0; rank < std::ssize(pieces);) {
    const auto seams = compare({range.start, range.end, range.lines, text_ ? text_->lines_above_records() : 0,
                                own_bytes_, range.fault.has_value()});
    for (; rank < std::ssize(pieces); ++rank) {
      const Seam& seam = seams[rank];
      if (pieces[rank].begin == 0) {
        bookmark_.text.line = seam.head_lines + 1;
      } else if (seam.start != bookmark_.text.end) {
        if (rank == team_.rank) range = text_->read_range(bookmark_.text.end, mine->end, true);
        break;
      }
      if (seam.faulty && rank == team_.rank)
        text_->fail(bookmark_.text.line + range.fault->line, range.fault->message);
      if (seam.faulty) break;  // to meet the failed rank
      if (rank == team_.rank) text_->block().first_line = bookmark_.text.line;
      bookmark_.text.end = seam.end;
      bookmark_.text.line += seam.lines;
    }
  }
  if (mine != nullptr) convert(mine->file, text_->binding(), text_->block());
}

bool Reader::read_streams() {
  text_.reset();
  while (!to_stream_.empty() && !read_new_block(to_stream_.front())) {
    const Piece& piece = to_stream_.front();
    if (!piece.by_lines) bookmark_.streams[piece.file].add(0, kPastLastBlock);
    own_bytes_ += piece.size();
    stream_.reset();
    to_stream_.pop_front();
  }
  Seam seam{.bytes_done = own_bytes_, .finished = to_stream_.empty()};
  if (!seam.finished) {
    const auto bytes = static_cast<double>(to_stream_.front().size());
    seam.bytes_done += static_cast<std::int64_t>(stream_->progress() * bytes);
  }
  return !std::ranges::all_of(compare(seam), &Seam::finished);
}

bool Reader::read_new_block(const Piece& piece) {
  Stretches& done = bookmark_.streams[piece.file];
  if (!stream_) {
    if (done.cover(0, kPastLastBlock)) return false;
    stream_ = open_stream(file_of(piece.file), *harvest_.rows.schema, layouts_[piece.file.first], piece.begin,
                          piece.end, block_bytes_);
    if (piece.by_lines) stream_->leave_out(done);
    stream_blocks_ = 0;
  }
  const bool known_file = converter_ && converted_file_ == piece.file;
  while (Block* block = stream_->next(!known_file || converter_->wants_all_columns())) {
    const std::int64_t place = piece.by_lines ? block->first_line : stream_blocks_;
    const std::int64_t end = place + (piece.by_lines ? static_cast<std::int64_t>(block->size()) : 1);
    if (stream_blocks_++ == 0) stream_start_ = place;
    if (done.cover(place, end)) continue;
    done.add(stream_start_, end);
    convert(piece.file, stream_->binding(), *block);
    return true;
  }
  return false;
}

std::vector<Seam> Reader::compare(Seam mine) {
  std::vector<Seam> seams = team_.all_gather(mine);
  team_bytes_ = 0;
  for (const Seam& seam : seams) team_bytes_ += seam.bytes_done;
  return seams;
}

void Reader::convert(FileKey file, const Binding& binding, Block& block) {
  if (!converter_ || converted_file_ != file) {
    converted_file_ = file;
    converter_.emplace(layouts_[file.first], file, spellings_[file.first][file.second], dictionary_,
                       harvest_);
  }
  converter_->convert(block, binding);
}

double Reader::progress() const {
  return static_cast<double>(team_bytes_) / static_cast<double>(std::max<std::int64_t>(total_bytes_, 1));
}

}  // namespace fareflow::input
