#include "engine/row_codec.hpp"

#include <cstring>
#include <utility>

#include "comm/exchange.hpp"

namespace fareflow::engine {
namespace {

using input::Kind;
using RoleSet = std::uint16_t;

/// A value is stored plus `bias`, so that 0 can stand for a missing one. Fields are written and read as whole
/// words, and overlap; that takes no branch on their widths.
struct Field {
  Value* values;
  std::size_t bytes;
  std::uint64_t bias;
  std::uint64_t mask = ~std::uint64_t{0} >> (64 - 8 * bytes);
};

constexpr std::size_t kLongText = 255;  ///< the first byte of a text that has its length in the next four

struct Fields {
  std::vector<Field> numbers;
  std::vector<Value*> texts;
  std::size_t fixed_bytes = sizeof(RoleSet);

  Fields(const input::Rows& rows, RoleSet roles) {
    for (std::size_t role = 0; role < rows.values.size(); ++role) {
      if ((roles >> role & 1) == 0) continue;
      auto* values = const_cast<Value*>(rows.values[role].data());
      const Kind kind = rows.schema->roles[role].kind;
      if (kind == Kind::id || kind == Kind::text) {
        texts.push_back(values);
        continue;
      }
      numbers.push_back(kind == Kind::choice                        ? Field{values, 1, 1}
                        : kind == Kind::name || kind == Kind::clock ? Field{values, 3, 1}
                        : kind == Kind::time || kind == Kind::date
                            ? Field{values, 5, std::uint64_t{1} << 32}
                            : Field{values, 8, std::uint64_t{1} << 63});
      fixed_bytes += numbers.back().bytes;
    }
  }
};

template <class Word>
Word load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <class Word>
void store(char* bytes, Word word) {
  std::memcpy(bytes, &word, sizeof word);
}

}  // namespace

void pack_rows(const input::Rows& rows, std::span<const std::uint16_t> buckets, comm::Exchange& exchange) {
  RoleSet roles = 0;
  for (std::size_t role = 0; role < rows.values.size(); ++role)
    roles |= rows.values[role].empty() ? 0 : 1 << role;
  const Fields fields(rows, roles);
  const auto size_of = [&](std::size_t row) {
    std::size_t size = fields.fixed_bytes;
    for (const Value* texts : fields.texts) {
      const std::size_t length = rows.texts[texts[row]].size();
      size += length + (length < kLongText ? 1 : 5);
    }
    return size;
  };

  constexpr std::size_t kAhead = 12;
  for (std::size_t row = 0; row < rows.size; ++row) exchange.reserve(buckets[row], size_of(row));
  exchange.lay_out();
  for (std::size_t row = 0; row < rows.size; ++row) {
    if (row + kAhead < rows.size) exchange.prefetch(buckets[row + kAhead]);
    char* out = exchange.take(buckets[row], size_of(row));
    store(out, roles);
    out += sizeof roles;
    for (const Field& field : fields.numbers) {
      const Value value = field.values[row];
      store<std::uint64_t>(out, value == kMissing ? 0 : value + field.bias);
      out += field.bytes;
    }
    for (const Value* texts : fields.texts) {
      const std::string_view text = rows.texts[texts[row]];
      store(out, std::uint64_t{text.size()} << 8 | std::min(text.size(), kLongText));
      out += text.size() < kLongText ? 1 : 5;
      out += text.copy(out, text.size());
    }
  }
}

void unpack_rows(std::size_t count, const input::Dictionary::Codes& codes, input::Rows& rows) {
  rows.size = count;
  for (auto& column : rows.values) column.clear();
  rows.texts.bytes.append(sizeof(std::uint64_t), '\0');
  const char* const start = rows.texts.bytes.data();
  const char* in = start;

  for (std::size_t row = 0; row < count;) {
    const auto roles = load<RoleSet>(in);
    for (std::size_t role = 0; role < rows.values.size(); ++role) {
      if ((roles >> role & 1) != 0) rows.values[role].resize(count, kMissing);
    }
    for (const Fields fields(rows, roles); row < count && load<RoleSet>(in) == roles; ++row) {
      in += sizeof roles;
      for (const Field& field : fields.numbers) {
        const std::uint64_t stored = load<std::uint64_t>(in) & field.mask;
        in += field.bytes;
        field.values[row] = stored == 0 ? kMissing : static_cast<Value>(stored - field.bias);
      }
      for (Value* texts : fields.texts) {
        std::size_t length = load<std::uint8_t>(in++);
        if (length == kLongText) length = load<std::uint32_t>(std::exchange(in, in + 4));
        texts[row] = length == 0 ? kMissing : TextPool::place(in - start, length);
        in += length;
      }
    }
  }

  for (std::size_t role = 0; role < rows.values.size(); ++role) {
    if (rows.schema->roles[role].kind != Kind::name) continue;
    const std::int32_t* code = codes[index(rows.schema->roles[role].domain)].data();
    for (Value& name : rows.values[role]) name = name == kMissing ? kMissing : code[name];
  }
}

}  // namespace fareflow::engine
