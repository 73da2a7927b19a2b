#include "engine/shipper.hpp"

#include <algorithm>

#include "core/archive.hpp"
#include "core/hash.hpp"
#include "engine/row_codec.hpp"
#include "input/formats/formats.hpp"

namespace fareflow::engine {

const input::InputSchema& reject_schema() {
  using enum input::Kind;
  static const input::InputSchema schema{
      kRejects,
      input::Space::counts,
      {{"layout", integer}, {"file", integer}, {"line", integer}, {"reason", text}}};
  return schema;
}

Shipper::Shipper(RunState& run, input::Dictionary& dictionary, const comm::Ownership& ownership,
                 RowPile& rows, RowPile& rejects)
    : run_(run),
      dictionary_(dictionary),
      rows_(rows),
      rejects_(rejects),
      row_exchange_(run.world, ownership, run.job.exchange_bytes),
      reject_exchange_(run.world, run.inputs.spaces.at(kRejects).ownership, run.job.exchange_bytes) {
  for (RowPile* pile : {&rows, &rejects}) {
    if (pile->pile < 0) pile->pile = run.piles.add_pile();
    run.piles.clear(pile->pile);
    pile->rows.assign(kBuckets, 0);
  }
  for (const input::InputSchema& schema : input::input_schemas()) {
    if (!run.job.inputs.contains(schema.name)) continue;
    for (const input::Layout& layout : run.job.inputs.at(schema.name)) {
      if (&schema == rows.schema) files_before_.push_back(files_);
      files_ += static_cast<int>(layout.files.size());
    }
  }
}

void Shipper::ship(input::Harvest& harvest) {
  const auto names = dictionary_.unshared(harvest.rows);
  std::vector<std::int64_t> any{std::ranges::count_if(names, [](const auto& some) { return !some.empty(); }),
                                std::ssize(harvest.rejects)};
  run_.world.sum(any);
  if (any[0] > 0) {
    for (std::string& bytes : run_.world.all_gather(to_bytes(names))) {
      dictionary_.share(from_bytes<input::Dictionary::ByDomain>(std::move(bytes)));
    }
  }
  dictionary_.to_shared_numbers(harvest.rows);
  place_rows(harvest.rows);
  send(harvest.rows, row_exchange_, rows_);
  if (any[1] > 0) send(place_rejects(harvest.rejects), reject_exchange_, rejects_);
  harvest.rows.clear();
  harvest.rejects.clear();
}

void Shipper::place_rows(const input::Rows& rows) {
  buckets_.assign(rows.size, 0);
  if (rows.schema->space == input::Space::everywhere) return;
  for (std::size_t row = 0; row < rows.size; ++row) {
    std::uint64_t hash = 0;
    if (rows.schema->space == input::Space::counts) {
      // Counts are only ever added up, so any even spread will do. A name's shared number depends on the
      // ranks.
      for (std::size_t role = 0; role < rows.values.size(); ++role) {
        const auto& column = rows.values[role];
        if (!column.empty() && column[row] != kMissing && rows.schema->roles[role].kind != input::Kind::name)
          hash = combine(hash, column[row]);
      }
    } else {
      hash = hash_bytes(rows.texts[rows.values[0][row]]);
    }
    buckets_[row] = bucket_of(hash);
  }
}

// The buckets rise with the file and the line, so that the table lists the rejects as the files hold them.
input::Rows Shipper::place_rejects(const std::vector<input::Reject>& rejects) {
  constexpr std::int64_t kUsualLineBytes = 40;
  const auto& layouts = run_.job.inputs.at(rows_.input);
  const std::int64_t per_file = std::max(kBuckets / files_, 1);
  input::Rows rows(reject_schema());
  buckets_.clear();
  for (const auto& [file, line, reason] : rejects) {
    const std::int64_t lines = input::text_bytes_of(layouts[file.first].files[file.second]) / kUsualLineBytes;
    const std::int64_t first = std::int64_t{files_before_[file.first] + file.second} * kBuckets / files_;
    buckets_.push_back(first + std::min(line / (lines / per_file + 1000), per_file - 1));
    std::size_t role = 0;
    for (const Value value : {Value{file.first}, Value{file.second}, line, rows.texts.add(reason)})
      rows.values[role++].push_back(value);
    ++rows.size;
  }
  return rows;
}

void Shipper::send(const input::Rows& rows, comm::Exchange& exchange, RowPile& pile) {
  for (const std::uint16_t bucket : buckets_) ++pile.rows[bucket];
  pack_rows(rows, buckets_, exchange);
  exchange.send([&](int bucket, std::string_view bytes) { run_.piles.append(pile.pile, bucket, bytes); });
}

}  // namespace fareflow::engine
