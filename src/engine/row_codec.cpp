#include "engine/row_codec.hpp"

#include <algorithm>
#include <utility>

#include "comm/exchange.hpp"
#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace fareflow::engine {
namespace {

using input::Kind;
using RoleSet = std::uint16_t;

/// A value is stored plus `bias`, so that 0 can stand for a missing one. Fields are written and read as whole
/// words, and overlap; that takes no branch on their widths.
struct Field {
  std::size_t role;
  std::size_t offset;
  std::uint64_t bias;
  std::uint64_t mask;

  void write(char* row, Value value) const {
    store_word<std::uint64_t>(row + offset, value == kMissing ? 0 : value + bias);
  }
  Value read(const char* row) const {
    const std::uint64_t stored = load_word<std::uint64_t>(row + offset) & mask;
    return stored == 0 ? kMissing : static_cast<Value>(stored - bias);
  }
};

/// The bytes and the bias of a kind's field.
std::pair<std::size_t, std::uint64_t> width_of(Kind kind) {
  if (kind == Kind::choice) return {1, 1};
  if (kind == Kind::name || kind == Kind::clock) return {3, 1};
  if (kind == Kind::time || kind == Kind::date) return {5, std::uint64_t{1} << 32};
  return {8, std::uint64_t{1} << 63};
}

/// The rows that have one set of roles: their numbers come first, then their texts.
struct RowFormat {
  RoleSet roles;
  std::vector<Field> numbers;
  std::vector<std::size_t> texts;
  std::size_t fixed_bytes = sizeof(RoleSet);

  RowFormat(const input::InputSchema& schema, RoleSet present) : roles(present) {
    for (std::size_t role = 0; role < schema.roles.size(); ++role) {
      if ((roles >> role & 1) == 0) continue;
      const Kind kind = schema.roles[role].kind;
      if (kind == Kind::id || kind == Kind::text) {
        texts.push_back(role);
        continue;
      }
      const auto [bytes, bias] = width_of(kind);
      numbers.push_back({role, fixed_bytes, bias, ~std::uint64_t{0} >> (64 - 8 * bytes)});
      fixed_bytes += bytes;
    }
  }

  bool fits(const char* row) const { return load_word<RoleSet>(row) == roles; }
};

constexpr std::size_t kLongText = 255;  ///< the first byte of a text that has its length in the next four

std::size_t packed_size(std::string_view text) { return text.size() + (text.size() < kLongText ? 1 : 5); }

char* write_text(char* out, std::string_view text) {
  store_word(out, std::uint64_t{text.size()} << 8 | std::min(text.size(), kLongText));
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
    for (const auto [row, place] : packed) {
      if (all || format.fits(row)) values[place] = read(row);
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
  RoleSet roles = 0;
  for (std::size_t role = 0; role < rows.values.size(); ++role)
    roles |= rows.values[role].empty() ? 0 : 1 << role;
  const RowFormat format(*rows.schema, roles);
  std::vector<std::uint32_t> sizes(rows.size, format.fixed_bytes);
  for (const std::size_t role : format.texts) {
    const Value* texts = rows.values[role].data();
    for (std::size_t row = 0; row < rows.size; ++row) sizes[row] += packed_size(rows.texts[texts[row]]);
  }
  for (std::size_t row = 0; row < rows.size; ++row) exchange.reserve(buckets[row], sizes[row]);
  exchange.lay_out();

  std::vector<std::pair<Field, const Value*>> numbers;
  numbers.reserve(format.numbers.size());
  for (const Field& field : format.numbers) numbers.emplace_back(field, rows.values[field.role].data());
  constexpr std::size_t kAhead = 12;
  for (std::size_t row = 0; row < rows.size; ++row) {
    if (row + kAhead < rows.size) exchange.prefetch(buckets[row + kAhead]);
    char* out = exchange.take(buckets[row], sizes[row]);
    store_word(out, roles);
    for (const auto& [field, values] : numbers) field.write(out, values[row]);
    out += format.fixed_bytes;
    for (const std::size_t role : format.texts) out = write_text(out, rows.texts[rows.values[role][row]]);
  }
}

void list_rows(input::Rows& rows, int input, std::vector<RowKey>& keys) {
  std::string& bytes = rows.texts.bytes;
  const std::size_t size = bytes.size();
  bytes.append(sizeof(std::uint64_t), '\0');
  const auto& roles = rows.schema->roles;
  const bool has_ids = roles[0].kind == Kind::id;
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
