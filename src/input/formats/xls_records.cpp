#include "input/formats/xls_records.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace fareflow::input::xls {
namespace {

using Sector = std::uint32_t;

/// Higher numbers end a chain, or stand for no entry of the directory.
constexpr Sector kLastSector = 0xFFFFFFFA;
constexpr std::size_t kEntryBytes = 128;
constexpr std::size_t kSmallSectorBytes = 64;

/// Sectors of one size, and the table that gives each one's successor.
struct Sectors {
  std::string_view bytes;
  std::size_t sector_bytes;
  std::string table;

  std::string_view at(Sector sector) const {
    if (sector * sector_bytes >= bytes.size()) throw Damage("it ends too soon");
    return bytes.substr(sector * sector_bytes, sector_bytes);
  }

  std::string chain(Sector sector) const {
    std::string joined;
    for (; sector <= kLastSector; sector = word_at<Sector>(table, sector * sizeof(Sector))) {
      joined += at(sector);
      if (joined.size() > bytes.size()) throw Damage("its sectors run in a circle");
    }
    return joined;
  }
};

/// The header lists the first 109 sectors of the table, and a chain of further lists the others.
Sectors sectors_of(std::string_view file) {
  const auto shift = word_at<std::uint16_t>(file, 30);
  if ((shift != 9 && shift != 12) || file.size() < 2U << shift) throw Damage("it has no sectors");
  Sectors sectors{file.substr(1U << shift), 1U << shift};
  const std::size_t count = word_at<std::uint32_t>(file, 44);
  if (count > file.size() / sectors.sector_bytes) throw Damage("it ends too soon");
  std::string list(file.substr(76, 109 * sizeof(Sector)));
  for (auto next = word_at<Sector>(file, 68); list.size() < count * sizeof(Sector);) {
    const std::size_t link = sectors.sector_bytes - sizeof(Sector);
    list += sectors.at(next).substr(0, link);
    next = word_at<Sector>(sectors.at(next), link);
  }
  for (std::size_t place = 0; place < count; ++place)
    sectors.table += sectors.at(word_at<Sector>(list, place * sizeof(Sector)));
  return sectors;
}

/// Among the root's own children, which form a tree: an embedded workbook lies deeper. Empty if there is
/// none.
std::string_view find_entry(std::string_view directory, std::string_view name) {
  std::vector<std::uint32_t> waiting{word_at<std::uint32_t>(directory, 76)};
  const std::size_t entries = directory.size() / kEntryBytes;
  for (std::size_t next = 0; next < waiting.size() && next <= 2 * entries; ++next) {
    if (waiting[next] >= entries) continue;
    const std::string_view entry = directory.substr(waiting[next] * kEntryBytes, kEntryBytes);
    std::string found;
    for (std::size_t at = 0; at < 64 && entry[at] != 0; at += 2) found += static_cast<char>(entry[at] | 0x20);
    if (found == name) return entry;
    waiting.insert(waiting.end(), {word_at<std::uint32_t>(entry, 68), word_at<std::uint32_t>(entry, 72)});
  }
  return {};
}

}  // namespace

std::string workbook_stream(std::string_view compound_file) {
  const Sectors sectors = sectors_of(compound_file);
  const std::string directory = sectors.chain(word_at<Sector>(compound_file, 48));
  std::string_view entry = find_entry(directory, "workbook");
  if (entry.empty()) entry = find_entry(directory, "book");
  if (entry.empty()) throw Damage("it holds no workbook");

  const auto first = word_at<Sector>(entry, 116);
  const std::size_t size = word_at<std::uint32_t>(entry, 120);
  std::string stream;
  if (size >= word_at<std::uint32_t>(compound_file, 56)) {
    stream = sectors.chain(first);
  } else {  // small streams lie within the root's
    const std::string pool = sectors.chain(word_at<Sector>(directory, 116));
    stream = Sectors{pool, kSmallSectorBytes, sectors.chain(word_at<Sector>(compound_file, 60))}.chain(first);
  }
  if (stream.size() < size) throw Damage("it ends too soon");
  stream.resize(size);
  return stream;
}

std::uint16_t Records::next() {
  constexpr std::uint16_t kContinue = 0x3C;
  constexpr std::size_t kHeadBytes = 4;
  const auto type = word_at<std::uint16_t>(rest_, 0);
  body_.clear();
  seams_.clear();
  offset_ = 0;
  while (seams_.empty() || (rest_.size() >= kHeadBytes && word_at<std::uint16_t>(rest_, 0) == kContinue)) {
    const std::size_t size = word_at<std::uint16_t>(rest_, 2);
    if (kHeadBytes + size > rest_.size()) throw Damage("it ends too soon");
    body_ += rest_.substr(kHeadBytes, size);
    seams_.push_back(body_.size());
    rest_.remove_prefix(kHeadBytes + size);
  }
  return type;
}

std::string_view Records::bytes(std::size_t count) {
  if (count > bytes_left()) throw Damage("a record is too short");
  offset_ += count;
  return std::string_view(body_).substr(offset_ - count, count);
}

std::string Records::text(std::size_t length) {
  constexpr std::uint8_t kWide = 1, kPhonetic = 4, kFormatted = 8;
  if (!unicode_) return decoded(bytes(length));
  if (length == 0 && bytes_left() == 0) return "";
  auto flags = take<std::uint8_t>();
  std::size_t trailing_bytes = (flags & kFormatted) != 0 ? 4 * take<std::uint16_t>() : 0;
  if ((flags & kPhonetic) != 0) trailing_bytes += take<std::uint32_t>();
  std::string units;
  auto seam = std::ranges::lower_bound(seams_, offset_);
  while (units.size() < 2 * length) {
    // Each piece says anew whether its characters have a high byte.
    if (seam != seams_.end() && *seam == offset_) {
      flags = take<std::uint8_t>();
      ++seam;
    }
    units += (flags & kWide) != 0 ? bytes(2) : bytes(1);
    if ((flags & kWide) == 0) units += '\0';
  }
  bytes(trailing_bytes);
  return decoded(units);
}

void Records::set_code_page(int code_page) {
  constexpr int kMacintosh = 10000;
  unicode_ = false;
  decoder_ = Decoder(code_page == kMacintosh ? "macintosh" : fmt::format("cp{}", code_page));
}

std::string Records::decoded(std::string_view bytes) {
  const Decoder::Decoded result = decoder_.decode(bytes);
  if (result.bytes < bytes.size()) throw Damage("a text is not " + decoder_.encoding());
  return std::string(result.text);
}

}  // namespace fareflow::input::xls
