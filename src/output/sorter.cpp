#include "output/sorter.hpp"

#include <algorithm>
#include <cstring>
#include <queue>
#include <utility>

namespace fareflow::output {
namespace {

constexpr std::size_t kWriteBytes = 1 << 20;
constexpr std::size_t kLeastReadBytes = 1 << 12;

/// A record lies as its two sizes, its key and its payload.
struct Packed {
  using Sizes = std::uint32_t[2];

  explicit Packed(const char* start) {
    Sizes sizes;
    std::memcpy(sizes, start, sizeof sizes);
    key = {start + sizeof sizes, sizes[0]};
    payload = {key.data() + sizes[0], sizes[1]};
    whole = {start, sizeof sizes + sizes[0] + sizes[1]};
  }

  std::string_view key;
  std::string_view payload;
  std::string_view whole;
};

/// Reads a run's records in turn.
class RunCursor {
 public:
  RunCursor(const File& file, std::int64_t start, std::int64_t end, std::size_t read_bytes)
      : file_(&file), next_(start), end_(end), read_bytes_(read_bytes) {
    load();
  }

  Packed record() const { return Packed(&buffer_[at_]); }
  /// False at the end.
  bool advance() {
    at_ += record().whole.size();
    if (at_ == buffer_.size() && next_ == end_) return false;
    load();
    return true;
  }

 private:
  void load() {
    hold(sizeof(Packed::Sizes));
    hold(record().whole.size());
  }

  void hold(std::size_t bytes) {
    const std::size_t held = buffer_.size() - at_;
    if (held >= bytes) return;
    const auto more = std::min<std::size_t>(std::max(bytes, read_bytes_) - held, end_ - next_);
    buffer_.erase(0, std::exchange(at_, 0));
    buffer_.resize(held + more);
    file_->read_at(next_, {&buffer_[held], more});
    next_ += static_cast<std::int64_t>(more);
  }

  const File* file_;
  std::int64_t next_;
  std::int64_t end_;
  std::size_t read_bytes_;
  std::string buffer_;
  std::size_t at_ = 0;
};

}  // namespace

void Sorter::add(std::string_view key, std::string_view payload) {
  const Packed::Sizes sizes = {static_cast<std::uint32_t>(key.size()),
                               static_cast<std::uint32_t>(payload.size())};
  const std::size_t held = records_.size() + entries_.size() * sizeof(Entry);
  if (held > 0 && held + sizeof sizes + key.size() + payload.size() > spill_.past_bytes) write_run();
  if (records_.empty()) records_.reserve(spill_.past_bytes);  // growing would hold it twice

  std::uint64_t prefix = 0;
  for (std::size_t i = 0; i < sizeof prefix; ++i)
    prefix = prefix << 8 | (i < key.size() ? static_cast<unsigned char>(key[i]) : 0U);
  entries_.push_back({prefix, records_.size()});
  records_.append(reinterpret_cast<const char*>(sizes), sizeof sizes).append(key).append(payload);
}

void Sorter::sort() {
  std::ranges::sort(entries_, [&](const Entry& a, const Entry& b) {
    if (a.prefix != b.prefix) return a.prefix < b.prefix;
    return std::pair(Packed(&records_[a.offset]).key, a.offset) <
           std::pair(Packed(&records_[b.offset]).key, b.offset);
  });
}

void Sorter::write_run() {
  sort();
  if (!file_) file_.emplace(File::scratch(spill_.folder.empty() ? temporary_folder() : spill_.folder));
  std::int64_t end = run_bounds_.back();
  std::string piece;
  for (const Entry& entry : entries_) {
    piece += Packed(&records_[entry.offset]).whole;
    if (piece.size() < kWriteBytes && &entry != &entries_.back()) continue;
    file_->write_at(end, piece);
    end += std::ssize(piece);
    piece.clear();
  }
  run_bounds_.push_back(end);
  records_.clear();
  entries_.clear();
}

void Sorter::merge_runs(const Visit& visit) const {
  const std::size_t count = run_bounds_.size() - 1;
  const std::size_t read_bytes = std::clamp(spill_.past_bytes / count, kLeastReadBytes, kWriteBytes);
  std::vector<RunCursor> runs;
  runs.reserve(count);
  using Head = std::pair<std::string_view, std::size_t>;  // a key, and its run
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads;
  for (std::size_t run = 0; run < count; ++run)
    heads.emplace(runs.emplace_back(*file_, run_bounds_[run], run_bounds_[run + 1], read_bytes).record().key,
                  run);
  while (!heads.empty()) {
    const auto [key, run] = heads.top();
    heads.pop();
    visit(key, runs[run].record().payload);
    if (runs[run].advance()) heads.emplace(runs[run].record().key, run);
  }
}

void Sorter::drain(const Visit& visit) {
  if (file_) {
    write_run();
    std::string().swap(records_);
    return merge_runs(visit);
  }
  sort();
  for (const Entry& entry : entries_) {
    const Packed record(&records_[entry.offset]);
    visit(record.key, record.payload);
  }
}

}  // namespace fareflow::output
