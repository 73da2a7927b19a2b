#include "input/reader.hpp"

#include <algorithm>

#include "input/formats/formats.hpp"
#include "input/formats/text_file.hpp"
#include "input/gtfs/feeds.hpp"

namespace fareflow::input {

Reader::Reader(const std::vector<Layout>& layouts, const Spellings& spellings, Dictionary& dictionary,
               Harvest& harvest, Team team, std::size_t block_bytes)
    : layouts_(layouts),
      spellings_(spellings),
      dictionary_(dictionary),
      harvest_(harvest),
      team_(std::move(team)),
      block_bytes_(block_bytes) {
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
        const Piece piece{key, bytes * part / parts, bytes * (part + 1) / parts};
        sharing == Sharing::ranges ? to_split_.push_back(piece) : streams.push_back(piece);
      }
    }
  }
  // The largest first, each to the rank that has least so far.
  std::ranges::stable_sort(streams, std::greater{},
                           [](const Piece& piece) { return piece.end - piece.begin; });
  std::vector<std::int64_t> loads(team_.size);
  for (const Piece& piece : streams) {
    const auto least = std::ranges::min_element(loads);
    *least += piece.end - piece.begin;
    if (least - loads.begin() == team_.rank) to_stream_.push_back(piece);
  }
}

bool Reader::read_round() {
  std::vector<Piece> pieces;
  while (std::ssize(pieces) < team_.size && !to_split_.empty()) {
    Piece& rest = to_split_.front();
    const std::int64_t end = std::min(rest.end, rest.begin + static_cast<std::int64_t>(block_bytes_));
    pieces.push_back({rest.file, rest.begin, end});
    rest.begin = end;
    if (rest.begin == rest.end) to_split_.pop_front();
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
    range = text_->read_range(mine->begin, mine->end, false);
    own_bytes_ += mine->end - mine->begin;
  }

  for (int rank = 0; rank < std::ssize(pieces);) {
    const auto seams = compare({range.start, range.end, range.lines, text_ ? text_->lines_above_records() : 0,
                                own_bytes_, range.fault.has_value()});
    for (; rank < std::ssize(pieces); ++rank) {
      const Seam& seam = seams[rank];
      if (pieces[rank].begin == 0) {
        range_line_ = seam.head_lines + 1;
      } else if (seam.start != range_end_) {
        if (rank == team_.rank) range = text_->read_range(range_end_, mine->end, true);
        break;
      }
      if (seam.faulty && rank == team_.rank)
        text_->fail(range_line_ + range.fault->line, range.fault->message);
      if (seam.faulty) break;  // to meet the failed rank
      if (rank == team_.rank) text_->block().first_line = range_line_;
      range_end_ = seam.end;
      range_line_ += seam.lines;
    }
  }
  if (mine != nullptr) convert(mine->file, text_->binding(), text_->block());
}

bool Reader::read_streams() {
  text_.reset();
  std::int64_t bytes_begun = 0;
  while (!to_stream_.empty()) {
    const Piece piece = to_stream_.front();
    if (!stream_) {
      stream_ = open_stream(file_of(piece.file), *harvest_.rows.schema, layouts_[piece.file.first],
                            piece.begin, piece.end, block_bytes_);
    }
    const bool known_file = converter_ && converted_file_ == piece.file;
    if (Block* block = stream_->next(!known_file || converter_->wants_all_columns())) {
      convert(piece.file, stream_->binding(), *block);
      bytes_begun =
          static_cast<std::int64_t>(stream_->progress() * static_cast<double>(piece.end - piece.begin));
      break;
    }
    own_bytes_ += piece.end - piece.begin;
    stream_.reset();
    to_stream_.pop_front();
  }
  return !std::ranges::all_of(
      compare({.bytes_done = own_bytes_ + bytes_begun, .finished = to_stream_.empty()}), &Seam::finished);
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
