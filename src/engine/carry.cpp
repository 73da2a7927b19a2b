#include "engine/carry.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "engine/row_codec.hpp"
#include "engine/run_state.hpp"
#include "store/results.hpp"

namespace fareflow::engine {

void carry_cards(RunState& run) {
  static const input::InputSchema schema{
      kCarriedCards, input::Space::cards, {{"card", input::Kind::id}, {"bytes", input::Kind::text}}};
  const store::Results earlier(run.job.previous);
  if (!earlier.has(kCarriedCards)) return;

  Space& cards = run.inputs.spaces.at(kCards);
  const std::int64_t bytes = earlier.file_bytes(kCarriedCards);
  cards.text_bytes += bytes;
  cards.ownership = run.ownership_for(cards.text_bytes);
  RowPile& pile = cards.piles.emplace_back(kCarriedCards, &schema, run.piles.add_pile());
  pile.rows.assign(kBuckets, 0);

  const auto reader = earlier.open(kCarriedCards);
  const comm::Ownership& owners = cards.ownership;
  comm::Exchange exchange(run.world, owners, run.job.exchange_bytes);
  input::Rows rows(schema);
  std::vector<std::uint16_t> buckets;
  for (int wave = 0, rank = run.world.rank(); wave < owners.waves(); ++wave) {
    const store::Batch& batch = reader->read_buckets(owners.first(wave, rank), owners.end(wave, rank));
    rows.clear();
    buckets.clear();
    for (; rows.size < batch.rows(); ++rows.size) {
      for (const std::size_t role : {0, 1})
        rows.values[role].push_back(rows.texts.add(batch.text(rows.size, role)));
      ++pile.rows[buckets.emplace_back(bucket_of(hash_bytes(batch.text(rows.size, 0))))];
    }
    pack_rows(rows, buckets, exchange);
    exchange.send([&](int bucket, std::string_view packed) { run.piles.append(pile.pile, bucket, packed); });
  }
  run.world.sum(pile.rows);
  run.timings.charge("earlier cards", "read");
}

DayRange changed_days(const RunState& run) {
  std::vector<Day> days = run.job.replace_days;
  for (const LoadedInput& loaded : run.inputs.loaded) {
    if (loaded.days.size() > 0) days.insert(days.end(), {loaded.days.first, loaded.days.last});
  }
  if (days.empty()) return {};
  return DayRange{std::ranges::min(days), std::ranges::max(days)}.within(run.job.period);
}

}  // namespace fareflow::engine
