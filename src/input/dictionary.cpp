#include "input/dictionary.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace fareflow::input {
namespace {

constexpr std::int32_t kUnshared = -1;
constexpr std::int32_t kOffered = -2;

template <class RowsType, class Visit>
void for_name_columns(RowsType& rows, Visit visit) {
  for (std::size_t role = 0; role < rows.values.size(); ++role) {
    const Role& about = rows.schema->roles[role];
    if (about.kind == Kind::name) visit(index(about.domain), rows.values[role]);
  }
}

}  // namespace

void Dictionary::set_aliases(const Rows& aliases) {
  const Column name = aliases["name"];
  const Column line = aliases["line"];
  const Column station = aliases["station"];
  for (std::size_t row = 0; row < aliases.size; ++row) {
    const auto [entry, added] =
        aliases_.emplace(std::pair{name.text(row), line.text(row)}, station.text(row));
    if (!added && entry->second != station.text(row)) {
      throw InputError(
          fmt::format("aliases: '{}' stands for both '{}' and '{}'. Remove one, or give each its `line`",
                      name.text(row), entry->second, station.text(row)));
    }
    aliases_by_line_ |= line.has(row);
  }
  for (const auto& entry : aliases_) station_name(entry.first.first, entry.first.second);  // refuses circles
}

void Dictionary::set_feed_names(const Rows& feed) {
  const Column of = feed["of"], id = feed["id"], name = feed["name"];
  for (std::size_t row = 0; row < feed.size; ++row)
    feed_names_[index(of[row] == 0 ? Domain::station : Domain::line)].emplace(id.text(row), name.text(row));
}

std::string_view Dictionary::true_name(Domain domain, std::string_view name) const {
  const auto aliased = [&](std::string_view text) {
    return domain == Domain::station || domain == Domain::rail_station ? station_name(text, "") : text;
  };
  name = aliased(name);
  const auto found = feed_names_[index(domain)].find(name);
  return found == feed_names_[index(domain)].end() ? name : aliased(found->second);
}

std::string_view Dictionary::station_name(std::string_view name, std::string_view line) const {
  for (std::size_t steps = 0; steps <= aliases_.size(); ++steps) {
    const auto alias = aliases_.find({std::string(name), std::string(std::exchange(line, {}))});
    if (alias == aliases_.end() && steps == 0 && aliases_by_line_) continue;
    if (alias == aliases_.end() || alias->second == name) return name;
    name = alias->second;
  }
  if (!aliases_.contains({std::string(name), ""})) return name;
  throw InputError(
      fmt::format("aliases: '{}' leads back to itself. Let every spelling point to one name", name));
}

Value Dictionary::local_number(Domain domain, std::string_view name) {
  Entries& entries = domains_[index(domain)];
  const auto [entry, added] = entries.local.emplace(name, entries.names.size());
  if (added) {
    if (entries.names.size() >= kMostNames) {
      throw InputError(fmt::format(
          "more than {} different names of one kind: does a role point to the wrong column?", kMostNames));
    }
    entries.names.push_back(&entry->first);
    entries.shared.push_back(kUnshared);
  }
  return entry->second;
}

Dictionary::ByDomain Dictionary::unshared(const Rows& rows) {
  ByDomain names;
  for_name_columns(rows, [&](std::size_t domain, const std::vector<Value>& numbers) {
    Entries& entries = domains_[domain];
    if (std::cmp_equal(entries.shared_count, entries.names.size())) return;
    for (const Value number : numbers) {
      if (number == kMissing || entries.shared[number] != kUnshared) continue;
      entries.shared[number] = kOffered;
      names[domain].push_back(*entries.names[number]);
    }
  });
  return names;
}

void Dictionary::share(const ByDomain& names) {
  for (std::size_t domain = 0; domain < kDomains; ++domain) {
    for (const std::string& name : names[domain]) {
      const Value number = local_number(static_cast<Domain>(domain), name);
      Entries& entries = domains_[domain];
      if (entries.shared[number] < 0) entries.shared[number] = entries.shared_count++;
    }
  }
}

void Dictionary::to_shared_numbers(Rows& rows) const {
  for_name_columns(rows, [&](std::size_t domain, std::vector<Value>& numbers) {
    const std::int32_t* shared = domains_[domain].shared.data();
    for (Value& number : numbers) number = number == kMissing ? kMissing : shared[number];
  });
}

Dictionary::ByDomain Dictionary::shared() const {
  ByDomain names;
  for (std::size_t domain = 0; domain < kDomains; ++domain) {
    const Entries& entries = domains_[domain];
    names[domain].resize(entries.shared_count);
    for (std::size_t local = 0; local < entries.names.size(); ++local) {
      if (entries.shared[local] >= 0) names[domain][entries.shared[local]] = *entries.names[local];
    }
  }
  return names;
}

std::pair<Names, Dictionary::Codes> Dictionary::finish() const {
  Names names;
  Codes codes;
  ByDomain by_number = shared();
  for (std::size_t domain = 0; domain < kDomains; ++domain) {
    std::vector<std::int32_t> order(by_number[domain].size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::int32_t number) -> auto& { return by_number[domain][number]; });
    codes[domain].resize(order.size());
    for (const std::int32_t number : order) {
      codes[domain][number] = static_cast<std::int32_t>(names.sorted[domain].size());
      names.sorted[domain].push_back(std::move(by_number[domain][number]));
    }
  }
  return {std::move(names), std::move(codes)};
}

}  // namespace fareflow::input
