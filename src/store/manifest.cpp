#include "store/manifest.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace fareflow::store {

using Json = nlohmann::ordered_json;

NLOHMANN_JSON_SERIALIZE_ENUM(Type, {{Type::integer, "integer"},
                                    {Type::person, "person"},
                                    {Type::ordinal, "ordinal"},
                                    {Type::small, "small"},
                                    {Type::real, "real"},
                                    {Type::fraction, "fraction"},
                                    {Type::time, "time"},
                                    {Type::date, "date"},
                                    {Type::clock, "clock"},
                                    {Type::name, "name"},
                                    {Type::flags, "flags"},
                                    {Type::text, "text"}})

void to_json(Json& json, const ColumnSchema& column) {
  json = {{"name", column.name}, {"type", column.type}, {"bytes", column.bytes}, {"about", column.about}};
  if (column.domain) json["domain"] = *column.domain;
}

void from_json(const Json& json, ColumnSchema& column) {
  column = {
      .name = json.at("name"), .type = json.at("type"), .about = json.at("about"), .bytes = json.at("bytes")};
  if (json.contains("domain")) column.domain = json.at("domain").get<Domain>();
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableSchema, name, about, ids, secret, columns)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RowCount, input, outcome, reason, rows)

namespace {

// As text, since many JSON readers round integers past 53 bits.
std::string hex(std::uint64_t hash) { return fmt::format("{:016x}", hash); }
std::uint64_t from_hex(const Json& text) { return std::stoull(text.get<std::string>(), nullptr, 16); }

Json write_stage(const StageEntry& stage) {
  Json json{{"name", stage.name},     {"fingerprint", hex(stage.fingerprint)},
            {"file", stage.file},     {"file_bytes", stage.file_bytes},
            {"counts", stage.counts}, {"tables", Json::array()}};
  if (!stage.sources.empty()) json["sources"] = stage.sources;
  if (stage.model_hash) json["model_hash"] = hex(*stage.model_hash);
  for (const TableEntry& table : stage.tables) {
    Json& entry = json["tables"].emplace_back(table.schema);
    entry["rows"] = table.rows;
    entry["digest"] = hex(table.digest);
  }
  return json;
}

StageEntry read_stage(const Json& json) {
  StageEntry stage{json.at("name"), from_hex(json.at("fingerprint")), json.at("file"), json.at("file_bytes")};
  stage.counts = json.at("counts");
  if (json.contains("sources")) json["sources"].get_to(stage.sources);
  if (json.contains("model_hash")) stage.model_hash = from_hex(json["model_hash"]);
  for (const Json& table : json.at("tables"))
    stage.tables.push_back({table, table.at("rows"), from_hex(table.at("digest"))});
  return stage;
}

}  // namespace

const StageEntry* Manifest::find(const std::string& stage) const {
  const auto found = std::ranges::find(stages, stage, &StageEntry::name);
  return found == stages.end() ? nullptr : &*found;
}

std::pair<const StageEntry*, const TableEntry*> Manifest::find_table(std::string_view table) const {
  for (const StageEntry& stage : stages) {
    for (const TableEntry& entry : stage.tables) {
      if (entry.schema.name == table) return {&stage, &entry};
    }
  }
  return {};
}

std::string to_json(const Manifest& manifest) {
  Json json{{"fareflow_format", kFormatVersion},
            {"job", manifest.job},
            {"sources", manifest.sources},
            {"stages", Json::array()}};
  for (const StageEntry& stage : manifest.stages) json["stages"].push_back(write_stage(stage));
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Manifest manifest_from_json(const std::string& json, const std::string& path) {
  Manifest manifest;
  int version = 0;
  try {
    const Json root = Json::parse(json);
    version = root.at("fareflow_format");
    if (version <= kFormatVersion) {
      manifest.job = root.at("job");
      manifest.sources = root.value("sources", manifest.sources);
      for (const Json& stage : root.at("stages")) manifest.stages.push_back(read_stage(stage));
      return manifest;
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged, or fareflow did not write it: {}", path, error.what()));
  }
  throw InputError(fmt::format("{} has format {}, and this fareflow reads formats up to {}: use a newer one",
                               path, version, kFormatVersion));
}

}  // namespace fareflow::store
