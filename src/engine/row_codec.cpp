#include "engine/row_codec.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "comm/exchange.hpp"
#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace fareflow::engine {
namespace {

using input::Kind;
using RoleSet = std::uint16_t;

/// An id is always there, so its bit is free to tell the widths. Unless it is set, names take two bytes and
/// times four, as nearly all can.
constexpr RoleSet kWide = 1;

/// A value is stored plus `bias`, so that 0 can stand for a missing one. It is read as a whole word, which
/// takes no branch on its width.
struct Field {
  std::size_t role;
  std::size_t offset;
  std::uint64_t bias;
  std::uint64_t mask;

  template <std::size_t Bytes>
  void write_if_as_wide(std::span<char* const> rows, const Value* values) const {
    if (std::bit_width(mask) != 8 * Bytes) return;
    const Field field = *this;  // or it would be read again after each write
#pragma GCC unroll 4
    for (char* const row : rows) {
      const std::uint64_t stored = *values == kMissing ? 0 : *values + field.bias;
      std::memcpy(row + field.offset, &stored, Bytes);
      ++values;
    }
  }
  template <std::size_t... Bytes>
  void write(std::span<char* const> rows, const Value* values) const {
    (write_if_as_wide<Bytes>(rows, values), ...);
  }
  Value read(const char* row) const {
    const std::uint64_t stored = load_word<std::uint64_t>(row + offset) & mask;
    return stored == 0 ? kMissing : static_cast<Value>(stored - bias);
  }
};

/// The bytes and the bias of a kind's field.
std::pair<std::size_t, std::uint64_t> width_of(Kind kind, bool narrow) {
  if (kind == Kind::choice) return {1, 1};
  if (kind == Kind::name || kind == Kind::clock) return {narrow && kind == Kind::name ? 2 : 3, 1};
  if (kind == Kind::time || kind == Kind::date) return {narrow ? 4 : 5, narrow ? 1 : std::uint64_t{1} << 32};
  return {8, std::uint64_t{1} << 63};
}

bool is_id(const input::InputSchema& schema, std::size_t role) {
  return role == 0 && schema.roles[0].kind == Kind::id;
}

/// Whether all lie from 0 up to what `bytes` hold, less one for a missing value.
bool fit(std::span<const Value> values, std::size_t bytes) {
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (const std::uint64_t value : values) bits |= value | (value + 1);
  return bits << 1 >> (8 * bytes + 1) == 0;  // a missing value sets only the highest bit and the lowest
}

RoleSet roles_of(const input::Rows& rows) {
  RoleSet roles = 0;
  for (std::size_t role = 0; role < rows.values.size(); ++role) {
    if (rows.values[role].empty()) continue;
    if (!is_id(*rows.schema, role)) roles |= 1 << role;
    const Kind kind = rows.schema->roles[role].kind;
    const std::size_t bytes = width_of(kind, true).first;
    if (is_id(*rows.schema, 0) && bytes != width_of(kind, false).first && !fit(rows.values[role], bytes))
      roles |= kWide;
  }
  return roles;
}

/// The rows that have one set of roles: their numbers come first, then their texts.
struct RowFormat {
  RoleSet roles;
  std::vector<Field> numbers;
  std::vector<std::size_t> texts;
  std::size_t fixed_bytes = sizeof(RoleSet);

  RowFormat(const input::InputSchema& schema, RoleSet present) : roles(present) {
    for (std::size_t role = 0; role < schema.roles.size(); ++role) {
      if ((roles >> role & 1) == 0 && !is_id(schema, role)) continue;
      const Kind kind = schema.roles[role].kind;
      if (kind == Kind::id || kind == Kind::text) {
        texts.push_back(role);
        continue;
      }
      const auto [bytes, bias] = width_of(kind, is_id(schema, 0) && (roles & kWide) == 0);
      numbers.push_back({role, fixed_bytes, bias, ~std::uint64_t{0} >> (64 - 8 * bytes)});
      fixed_bytes += bytes;
    }
  }

  bool fits(const char* row) const { return load_word<RoleSet>(row) == roles; }
};

constexpr std::size_t kLongText = 255;  ///< the first byte of a text that has its length in the next four

std::size_t packed_size(std::string_view text) { return text.size() + (text.size() < kLongText ? 1 : 5); }

char* write_text(char* out, std::string_view text) {
  *out = static_cast<char>(std::min(text.size(), kLongText));
  if (text.size() >= kLongText) store_word<std::uint32_t>(out + 1, text.size());
  out += packed_size(text);
  copy_short(out - text.size(), text.data(), text.size());
  return out;
}

/// The next text starts where this one ends.
std::string_view text_at(const char* in) {
  const std::size_t length = load_word<std::uint8_t>(in);
  if (length < kLongText) return {in + 1, length};
  return {in + 5, load_word<std::uint32_t>(in + 1)};
}

/// Those of the rows that have this format. It says whether that was all of them.
bool unpack_format(const RowFormat& format, std::span<const RowMove> packed,
                   const input::Dictionary::Codes& codes, input::Rows& rows) {
  const bool all = std::ranges::all_of(packed, [&](const RowMove& move) { return format.fits(move.row); });
  const auto fill = [&](std::size_t role, auto read) {
    rows.values[role].resize(packed.size(), kMissing);
    Value* values = rows.values[role].data();
    if (all) {
#pragma GCC unroll 4
      for (const auto [row, place] : packed) values[place] = read(row);
      return;
    }
    for (const auto [row, place] : packed) {
      if (format.fits(row)) values[place] = read(row);
    }
  };
  for (const Field field : format.numbers) {
    const input::Role& role = rows.schema->roles[field.role];
    if (role.kind != Kind::name) {
      fill(field.role, [field](const char* row) { return field.read(row); });
      continue;
    }
    fill(field.role, [field, code = codes[index(role.domain)].data()](const char* row) {
      const Value name = field.read(row);
      return name == kMissing ? kMissing : code[name];
    });
  }
  for (std::size_t before = 0; before < format.texts.size(); ++before) {
    if (rows.schema->roles[format.texts[before]].kind == Kind::id) continue;
    fill(format.texts[before],
         [before, start = format.fixed_bytes, pool = rows.texts.bytes.data()](const char* row) {
           std::string_view text = text_at(row + start);
           for (std::size_t skipped = 0; skipped < before; ++skipped) text = text_at(text.end());
           return text.empty() ? kMissing : TextPool::place(text.data() - pool, text.size());
         });
  }
  return all;
}

}  // namespace

void pack_rows(const input::Rows& rows, std::span<const std::uint16_t> buckets, comm::Exchange& exchange) {
  const RowFormat format(*rows.schema, roles_of(rows));
  std::vector<std::uint32_t> sizes(rows.size, format.fixed_bytes);
  for (const std::size_t role : format.texts) {
    const Value* texts = rows.values[role].data();
    for (std::size_t row = 0; row < rows.size; ++row) sizes[row] += packed_size(rows.texts[texts[row]]);
  }
  for (std::size_t row = 0; row < rows.size; ++row) exchange.reserve(buckets[row], sizes[row]);
  exchange.lay_out();

  // A few rows at a time, field by field. Their places are fetched while the first field is written.
  std::array<char*, 64> places;
  for (std::size_t first = 0; first < rows.size; first += places.size()) {
    const auto some = std::span(places).first(std::min(places.size(), rows.size - first));
    for (std::size_t row = first; char*& place : some) {
      place = exchange.take(buckets[row], sizes[row]);
      __builtin_prefetch(place + sizes[row++] - 1, 1);
    }
    for (const RoleSet roles = format.roles; char* const place : some) store_word(place, roles);
    for (const Field& field : format.numbers)
      field.write<1, 2, 3, 4, 5, 8>(some, &rows.values[field.role][first]);
    std::size_t skipped = format.fixed_bytes;
    for (const std::size_t role : format.texts) {
      for (const Value* text = &rows.values[role][first]; char*& place : some)
        place = write_text(place + skipped, rows.texts[*text++]);
      skipped = 0;
    }
  }
}

void list_rows(input::Rows& rows, int input, std::vector<RowKey>& keys) {
  std::string& bytes = rows.texts.bytes;
  const std::size_t size = bytes.size();
  bytes.append(sizeof(std::uint64_t), '\0');
  const auto& roles = rows.schema->roles;
  const bool has_ids = is_id(*rows.schema, 0);
  const std::size_t lead_role = has_ids ? 1 : 0;
  const bool timed = roles[lead_role].kind == Kind::time || roles[lead_role].kind == Kind::date;

  for (const char *row = bytes.data(), *end = row + size; row < end;) {
    const RowFormat format(*rows.schema, load_word<RoleSet>(row));
    const bool has_lead = timed && (format.roles >> lead_role & 1) != 0;
    const Field lead = has_lead ? format.numbers[0] : Field{};  // without a mask it reads as missing
    while (row < end && format.fits(row)) {
      const char* next = row + format.fixed_bytes;
      const std::string_view id = has_ids ? text_at(next) : std::string_view(row, row);
      keys.push_back({has_ids ? hash_bytes(id) : 0, lead.read(row), row,
                      static_cast<std::uint32_t>(id.size()), static_cast<std::uint16_t>(id.data() - row),
                      static_cast<std::uint16_t>(input)});
      for (std::size_t left = format.texts.size(); left > 0; --left) next = text_at(next).end();
      row = next;
    }
  }
}

void unpack_rows(std::span<const RowMove> packed, const input::Dictionary::Codes& codes, input::Rows& rows) {
  rows.size = packed.size();
  for (auto& column : rows.values) column.clear();
  std::vector<RoleSet> done;
  for (const RowMove& move : packed) {
    const auto roles = load_word<RoleSet>(move.row);
    if (std::ranges::count(done, roles) > 0) continue;
    if (unpack_format(RowFormat(*rows.schema, roles), packed, codes, rows)) return;
    done.push_back(roles);
  }
}

}  // namespace fareflow::engine
