#include "input/reading.hpp"

#include <barrier>
#include <deque>
#include <thread>

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "input/formats/identify.hpp"
#include "input/reader.hpp"
#include "support/reading.hpp"

namespace fareflow::testing {
namespace {

using namespace input;

/// Ranks as threads. One that fails meets the others at their next collective, as under MPI.
class Ranks {
 public:
  explicit Ranks(int size) : seams_(size), meeting_(size), failures_(size) {}

  /// Returns the lowest rank's refusal, if any.
  std::string run(const std::function<void(Team)>& work) {
    std::vector<std::jthread> threads;
    threads.reserve(seams_.size());
    for (int rank = 0; rank < std::ssize(seams_); ++rank) {
      threads.emplace_back([=, this] {
        try {
          work({rank, static_cast<int>(seams_.size()),
                [=, this](const Seam& seam) { return gather(rank, seam); }});
        } catch (const InputError& error) {
          failures_[rank] = error.what();
          meeting_.arrive_and_drop();
        } catch (const OtherFailed&) {
          meeting_.arrive_and_drop();
        }
      });
    }
    threads.clear();
    std::erase(failures_, "");
    return failures_.empty() ? "" : failures_.front();
  }

 private:
  struct OtherFailed : std::exception {};

  std::vector<Seam> gather(int rank, const Seam& seam) {
    seams_[rank] = seam;
    meeting_.arrive_and_wait();
    std::vector<Seam> seams = seams_;
    if (std::ranges::count(failures_, "") < std::ssize(failures_)) throw OtherFailed();
    meeting_.arrive_and_wait();
    return seams;
  }

  std::vector<Seam> seams_;
  std::barrier<> meeting_;
  Lines failures_;
};

Reading read_on(int ranks, std::size_t range_bytes, const InputSchema& schema,
                const std::vector<Layout>& layouts) {
  for (Spellings spellings = first_spellings(layouts);;) {
    std::vector<Dictionary> dictionaries(ranks);
    std::vector<Harvest> harvests(ranks, Harvest{Rows(schema)});
    const std::string refusal = Ranks(ranks).run([&](const Team& team) {
      Reader reader(layouts, spellings, dictionaries[team.rank], harvests[team.rank], team, range_bytes);
      while (reader.read_round()) continue;
    });
    if (!refusal.empty()) return {.refusal = refusal};
    Account account;
    Reading reading;
    std::vector<Reject> rejects;
    for (int rank = 0; rank < ranks; ++rank) {
      account.merge(harvests[rank].account);
      std::ranges::move(show_rows(harvests[rank].rows, dictionaries[rank]), std::back_inserter(reading.rows));
      std::ranges::move(harvests[rank].rejects, std::back_inserter(rejects));
    }
    try {
      if (settle(layouts, account, spellings)) continue;
    } catch (const InputError& error) {
      return {.refusal = error.what()};
    }
    std::ranges::sort(reading.rows);
    std::ranges::sort(rejects, {}, [](const Reject& reject) { return std::pair(reject.file, reject.line); });
    for (const Reject& reject : rejects)
      reading.rejects.push_back(fmt::format("{}: {}", reject.line, reject.reason));
    for (const auto& [cause, cells] : account.emptied_for)
      reading.emptied.push_back(
          fmt::format("{} from {}: {}", cells.rows, cells.first.line, cells.first.reason));
    reading.ignored = account.ignored;
    EXPECT_EQ(account.read, std::ssize(reading.rows) + account.ignored + std::ssize(rejects));
    return reading;
  }
}

}  // namespace

Reading read(const std::string& input, const Lines& texts, const Layout& layout) {
  const InputSchema& schema = input_schema(input);
  std::deque<MemoryFile> files;
  std::vector<Layout> layouts{layout};
  layouts[0].setting = "inputs." + input;
  try {
    for (const std::string& text : texts) {
      const std::string name(1, static_cast<char>('a' + files.size()));
      layouts[0].files.push_back(tables_in(files.emplace_back(text).named(name), schema, layout).at(0));
    }
  } catch (const InputError& error) {
    return {.refusal = error.what()};
  }
  Reading alone = read_on(1, 4 << 20, schema, layouts);
  const std::size_t scale = 1 + texts[0].size() / 400;
  for (const auto& [ranks, range_bytes] : {std::pair{2, 31}, {3, 7}}) {
    const Reading shared = read_on(ranks, range_bytes * scale, schema, layouts);
    EXPECT_TRUE(shared == alone) << ranks << " ranks: " << shared.refusal
                                 << ::testing::PrintToString(shared.rows)
                                 << ::testing::PrintToString(shared.rejects);
  }
  return alone;
}

}  // namespace fareflow::testing
