#include "engine/bucket.hpp"

#include <algorithm>

#include "engine/plan.hpp"

namespace fareflow::engine {

const BucketRows& Bucket::rows(std::string_view input) const {
  return rows_.at(std::ranges::find(inputs_, input) - inputs_.begin());
}

void Bucket::put(const std::type_info& type, const void* product) {
  products_.put(type, context_->step_.number, {std::shared_ptr<void>(), product});
}

const void* Bucket::find(const std::type_info& type) const {
  return products_.find(type, context_->step_.sees);
}

void Bucket::account(std::string_view input, Outcome outcome, std::string_view reason,
                     std::int64_t rows) const {
  if (rows == 0 || !writing()) return;
  context_->counts_[{std::string(input), outcome == Outcome::ignored ? "ignored" : "repaired",
                     std::string(reason)}] += rows;
}

}  // namespace fareflow::engine
