#include "output/explain/dossier.hpp"

#include "core/buckets.hpp"
#include "core/hash.hpp"

namespace fareflow::output {

std::vector<Record> Dossier::rows(std::string_view table) const {
  if (!results_.has(table)) return {};
  const std::shared_ptr<store::TableReader> reader = results_.open(table);
  const int bucket = bucket_of(hash_bytes(id_));
  const store::Batch& batch = reader->read_buckets(bucket, bucket + 1);
  std::vector<Record> found;
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    if (batch.text(row, 0) == id_) found.emplace_back(reader, batch, row);
  }
  return found;
}

}  // namespace fareflow::output
