#include <algorithm>
#include <unordered_map>

#include <simdjson.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "input/formats/cell_block.hpp"
#include "input/formats/records.hpp"
#include "input/parse_number.hpp"

namespace fareflow::input {
namespace {

namespace json = simdjson::ondemand;

constexpr std::size_t kMostKeys = 2000;
constexpr int kDeepest = 8;

class JsonParser final : public RecordParser {
 public:
  JsonParser(std::string_view head, const InputFile& file, const InputSchema& schema, const Layout& layout)
      : file_(file), schema_(schema), layout_(layout) {
    parse(head);
    if (keys_.empty())
      throw InputError(file.name +
                       " line 1: no line holds a whole JSON object. Write one on each line, as `jq -c` does");
  }

  std::size_t parse(std::string_view text) override {
    block_.clear();
    padded_.assign(text).append(simdjson::SIMDJSON_PADDING, ' ');
    lines_ = 0;
    for (std::size_t start = 0; start < text.size(); ++lines_) {
      const auto ends_line = [](char byte) { return byte == '\n' || byte == '\r'; };
      const std::size_t end = std::find_if(text.begin() + start, text.end(), ends_line) - text.begin();
      read_line(trim(std::string_view(padded_).substr(start, end - start)));
      start = end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    if (std::ssize(keys_) > binding_.width) binding_ = bind_names(keys_, file_, schema_, layout_);
    return text.size();
  }

  std::int64_t lines() const override { return lines_; }
  Block& block() override { return block_; }
  const Binding& binding() const override { return binding_; }

 private:
  void read_line(std::string_view line) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // of a joined file
    if (line.empty()) return;
    block_.add_row(lines_);
    key_.clear();
    json::document document;
    json::object object;
    const auto failed =
        parser_.iterate(line.data(), line.size(), line.size() + simdjson::SIMDJSON_PADDING).get(document);
    if (!failed && !document.get_object().get(object) && read_object(object, 0) && document.at_end()) return;
    block_.drop_row();
    block_.broken.push_back({.line = lines_, .reason = "the line is not one JSON object"});
  }

  bool read_object(json::object object, int depth) {
    const std::size_t prefix = key_.size();
    for (auto field : object) {
      std::string_view key;
      json::value value;
      if (field.unescaped_key().get(key) || field.value().get(value)) return false;
      key_.resize(prefix);
      key_ += key;
      if (!read_value(value, depth)) return false;
    }
    return true;
  }

  bool read_value(json::value value, int depth) {
    json::json_type type{};
    std::string_view text;
    if (value.type().get(type)) return false;
    if (type == json::json_type::object && depth < kDeepest) {
      json::object inner;
      key_ += '.';
      return !value.get_object().get(inner) && read_object(inner, depth + 1);
    }
    // A number is taken as it is written, so that an id keeps all its digits.
    if (type == json::json_type::string ? value.get_string().get(text) : value.raw_json().get(text))
      return false;
    text = trim(text);
    const bool has_three_decimals =
        type == json::json_type::number && text.size() > 4 && text[text.size() - 4] == '.';
    block_.set(column(), has_three_decimals ? spell_number(0, 1, std::string(text)) : text);
    return true;
  }

  std::size_t column() {
    const auto [entry, is_new] = columns_.try_emplace(key_, keys_.size());
    if (is_new) keys_.push_back(key_);
    if (keys_.size() > kMostKeys)
      throw InputError(
          file_.name +
          " has more than 2,000 different keys. Write each record as an object with the same keys");
    return entry->second;
  }

  const InputFile& file_;
  const InputSchema& schema_;
  const Layout& layout_;
  json::parser parser_;
  std::string padded_;
  std::string key_;
  std::vector<std::string> keys_;
  std::unordered_map<std::string, std::size_t> columns_;
  Binding binding_;
  CellBlock block_;
  std::int64_t lines_ = 0;
};

}  // namespace

std::unique_ptr<RecordParser> json_parser(std::string_view head, const InputFile& file,
                                          const InputSchema& schema, const Layout& layout) {
  return std::make_unique<JsonParser>(head, file, schema, layout);
}

}  // namespace fareflow::input
