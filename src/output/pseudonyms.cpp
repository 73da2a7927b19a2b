#include "output/pseudonyms.hpp"

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <stdexcept>

#include <fmt/format.h>
#include <sodium.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace fareflow::output {
namespace {

// Ids can be counted through, so a key that can be guessed protects nobody.
constexpr std::size_t kLeastSecretBytes = 16;
constexpr std::size_t kMostSecretBytes = 1 << 16;
constexpr std::size_t kPseudonymBytes = 16;
constexpr std::size_t kMostPayloadBytes = 1 << 16;  // one id may have millions of rows
constexpr const char* kKeyRecipe = "Make one with: (umask 077; head -c 32 /dev/urandom | base64 > key)";

const unsigned char* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string read_secret(const std::string& file) {
  if (file.empty()) {
    const char* secret = std::getenv(kKeyVariable);
    if (secret != nullptr) return secret;
    throw InputError(fmt::format("pseudonyms need a secret key, in --key-file or in the variable {}. {}",
                                 kKeyVariable, kKeyRecipe));
  }
  std::string secret(kMostSecretBytes + 1, '\0');
  std::ifstream stream(file, std::ios::binary);  // it may be a pipe
  stream.read(secret.data(), std::ssize(secret));
  // No name in the message: it may be the key itself, given by mistake.
  if (!stream.eof()) throw InputError("--key-file must name a file that you can read, of at most 64 KiB");
  secret.resize(stream.gcount());
  return secret;
}

}  // namespace

PseudonymKey read_pseudonym_key(const std::string& file) {
  const std::string given = read_secret(file);
  const std::string_view secret = trim(given);
  if (secret.size() < kLeastSecretBytes)
    throw InputError(fmt::format("the key must have at least {} bytes. {}", kLeastSecretBytes, kKeyRecipe));
  if (sodium_init() < 0) throw std::runtime_error("libsodium did not start");
  PseudonymKey key;
  crypto_generichash(key.data(), key.size(), unsigned_bytes(secret), secret.size(), nullptr, 0);
  return key;
}

Pseudonymiser::Pseudonymiser(const PseudonymKey& key, const store::TableSchema& table,
                             std::optional<std::size_t> id_column, const Spill& spill)
    : key_(key), table_(table), id_column_(id_column), sorter_(spill) {}

// A payload is rows of values without the id. A text's value is its length, and its bytes follow.
// An empty payload is one row with nothing but the id.
void Pseudonymiser::add(const store::Batch& rows) {
  const std::size_t last = table_.columns.size();
  for (std::size_t row = 0, count = rows.rows(); row < count; ++row) {
    for (std::size_t column = 0; column < last; ++column) {
      if (column == id_column_) continue;
      const bool has_text = table_.columns[column].type == store::Type::text;
      const std::string_view text = has_text ? rows.text(row, column) : "";
      const Value value = has_text ? std::ssize(text) : rows.value(row, column);
      payload_.append(reinterpret_cast<const char*>(&value), sizeof value).append(text);
    }
    const bool goes_on = row + 1 < count && rows.value(row + 1, last) == rows.value(row, last);
    if (goes_on && !payload_.empty() && payload_.size() < kMostPayloadBytes) continue;

    const std::string_view id = rows.text(row, last);
    unsigned char hash[kPseudonymBytes];
    crypto_generichash(hash, sizeof hash, unsigned_bytes(id), id.size(), key_.data(), key_.size());
    sorter_.add({reinterpret_cast<const char*>(hash), sizeof hash}, payload_);
    payload_.clear();
  }
}

void Pseudonymiser::drain(const std::function<store::Batch&()>& next_batch) {
  sorter_.drain([&](std::string_view hash, std::string_view payload) {
    store::Batch& batch = next_batch();
    char name[2 * kPseudonymBytes + 2] = "p";  // a letter first, so that nothing takes it for a number
    sodium_bin2hex(name + 1, sizeof name - 1, unsigned_bytes(hash), hash.size());
    const Value pseudonym = batch.texts.add(name);
    do {
      for (std::size_t column = 0; column < table_.columns.size(); ++column) {
        Value& value = batch.values.emplace_back(pseudonym);
        if (column == id_column_) continue;
        std::memcpy(&value, payload.data(), sizeof value);
        payload.remove_prefix(sizeof value);
        if (table_.columns[column].type != store::Type::text) continue;
        const std::string_view text = payload.substr(0, value);
        payload.remove_prefix(text.size());
        value = batch.texts.add(text);
      }
    } while (!payload.empty());
  });
}

}  // namespace fareflow::output
