#include "engine/bookkeeping.hpp"

#include <algorithm>

#include "engine/models.hpp"
#include "engine/record_days.hpp"

namespace fareflow::engine {
namespace {

/// Any input of the space, or any at all.
Need any_input(const std::string& space = "") {
  Need any;
  for (const input::InputSchema& schema : input::input_schemas()) {
    if (space.empty() || space_of(schema) == space) any = any | from_input(schema.name);
  }
  return any;
}

class IdsStage : public BucketStage {
 public:
  IdsStage(std::string space, std::string role)
      : space_(std::move(space)), role_(std::move(role)), name_(ids_stage_of(space_)) {}

  Declaration declare() override {
    return {.name = name_,
            .about = "Lists the " + space_ + ". Other tables store a row's place here in place of the id.",
            .visits = {space_},
            .needs = {any_input(space_)},
            .tables = {{.name = name_,
                        .about = "Every id in the inputs.",
                        .columns = {column::text(role_)},
                        .secret = true}}};
  }

  void visit(Bucket& bucket) override {
    if (!bucket.writing()) return;
    store::Table& table = bucket.table(name_);
    for (std::size_t person = 0; person < bucket.people().size(); ++person)
      table.add(bucket.people().id(person));
  }

 private:
  std::string space_;
  std::string role_;
  std::string name_;
};

class RejectsStage : public BucketStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = kRejects,
            .about = "Lists the rows that could not be read.",
            .visits = {kRejects},
            .needs = {any_input()},
            .tables = {{.name = kRejects,
                        .about = "A row for each rejected row.",
                        .columns = {text("input"), text("file"),
                                    integer("line", "from 1; in Parquet, the row"), text("reason")},
                        .secret = true}}};
  }

  void visit(Bucket& bucket) override {
    store::Table& table = bucket.table(kRejects);
    for (const input::InputSchema& schema : input::input_schemas()) {
      if (!bucket.context().has(schema.name)) continue;
      const auto& layouts = bucket.context().job().inputs.at(schema.name);
      const BucketRows& rows = bucket.rows(schema.name);
      const input::Column layout = rows["layout"], file = rows["file"], line = rows["line"],
                          reason = rows["reason"];
      for (std::size_t row = 0; row < rows.size; ++row) {
        table.add(schema.name, layouts[layout[row]].files[file[row]].name, line[row], reason.text(row));
      }
    }
  }
};

class AccountingStage : public GlobalStage {
 public:
  Declaration declare() override {
    using namespace column;
    return {.name = kAccounting,
            .about = "Accounts for every row that was read.",
            .needs = {any_input()},
            .tables = {{"accounting",
                        "A row for each input.",
                        {text("input"), integer("read", "used + ignored + rejected"), integer("used"),
                         integer("ignored", "on purpose: repeats, refunds, actions mapped to `ignore`"),
                         integer("rejected"), integer("repaired", "of those used")}},
                       {"accounting_reasons",
                        "Why rows were ignored, rejected or repaired, or kept with a cell emptied.",
                        {text("input"), text("outcome"), text("reason"), integer("rows")}}}};
  }

  void run(Context& context) override {
    const Accounts& accounts = context.get<Accounts>();
    save_model(context, records_held(context.job(), *accounts.inputs));
    for (const LoadedInput& loaded : accounts.inputs->loaded) {
      const std::string& name = loaded.schema->name;
      std::map<std::string, std::map<std::string, std::int64_t>> reasons;
      reasons["ignored"] = loaded.account.ignored_for;
      for (const auto& [reason, cause] : loaded.account.causes) reasons["rejected"][reason] = cause.rows;
      for (const auto& [reason, cause] : loaded.account.emptied_for) reasons["emptied"][reason] = cause.rows;
      for (const store::RowCount& count : accounts.counts) {
        if (count.input == name) reasons[count.outcome][count.reason] += count.rows;
      }

      std::map<std::string, std::int64_t> totals;
      for (const auto& [outcome, by_reason] : reasons) {
        for (const auto& [reason, rows] : by_reason) {
          context.table("accounting_reasons").add(name, outcome, reason, rows);
          totals[outcome] += rows;
        }
      }
      const std::int64_t used = loaded.account.read - totals["ignored"] - totals["rejected"];
      context.table("accounting")
          .add(name, loaded.account.read, used, totals["ignored"], totals["rejected"], totals["repaired"]);
    }
  }
};

}  // namespace

Stages with_bookkeeping(Stages stages) {
  stages.insert(stages.begin(), std::make_unique<IdsStage>(kCards, "card"));
  stages.insert(stages.begin(), std::make_unique<IdsStage>(kPassengers, "passenger"));
  stages.push_back(std::make_unique<RejectsStage>());
  stages.push_back(std::make_unique<AccountingStage>());
  return stages;
}

bool is_bookkeeping(const std::string& stage) {
  return stage == kAccounting || stage == kRejects || stage == ids_stage_of(kCards) ||
         stage == ids_stage_of(kPassengers);
}

std::string ids_stage_of(const std::string& space) { return space.substr(0, space.size() - 1) + "_ids"; }

}  // namespace fareflow::engine
