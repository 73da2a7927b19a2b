#include "input/reshape.hpp"

#include "input/matrix.hpp"
#include "input/tides.hpp"

namespace fareflow::input {

void ReshapedBlock::reset(Block& source, const Binding& binding, const InputSchema& schema,
                          Account& account) {
  source_ = &source;
  first_line = source.first_line;
  made_ = {.broken = source.broken};
  if (binding.shape == Shape::tides) {
    read_tides(source, binding, made_);
  } else {
    account.passed_over += read_matrix(source, binding, schema, made_);
  }
  broken = std::move(made_.broken);
}

std::span<const std::string_view> ReshapedBlock::cells(int column) {
  const auto [entry, is_new] = made_.cells.try_emplace(column);
  if (is_new) {
    const auto all = source_->cells(column);
    for (const std::size_t row : made_.rows) entry->second.push_back(all[row]);
  }
  return entry->second;
}

TimeCells ReshapedBlock::times(int column) {
  const TimeCells all = column < kFirstMadeColumn ? source_->times(column) : TimeCells{};
  times_.clear();
  for (std::size_t row = 0; !all.values.empty() && row < size(); ++row)
    times_.push_back(all.values[made_.rows[row]]);
  return {times_, all.zone};
}

}  // namespace fareflow::input
