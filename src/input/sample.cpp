#include "input/sample.hpp"

#include "core/error.hpp"
#include "input/formats/formats.hpp"
#include "input/gtfs/feeds.hpp"

namespace fareflow::input {
namespace {

constexpr std::size_t kBlockBytes = 1 << 18;

Sample sample_once(const InputSchema& schema, const std::vector<Layout>& layouts, const Spellings& spellings,
                   Dictionary& dictionary, std::int64_t rows) {
  Sample sample{{Rows(schema)}};
  if (schema.name == "gtfs") {
    layouts.front().feeds->harvest(sample.harvest);
    return sample;
  }
  std::int64_t files = 0;
  for (const Layout& layout : layouts) files += std::ssize(layout.files);
  for (FileKey key; key.first < std::ssize(layouts); ++key.first) {
    for (key.second = 0; key.second < std::ssize(layouts[key.first].files); ++key.second) {
      const std::int64_t enough = sample.harvest.account.read + rows / files;
      const auto go_on = [&](const Binding& binding) {
        sample.bindings[key] = binding;
        return sample.harvest.account.read <= enough;
      };
      sample.whole &= read_alone(layouts[key.first], key, spellings[key.first][key.second], dictionary,
                                 sample.harvest, go_on);
    }
  }
  return sample;
}

}  // namespace

bool read_alone(const Layout& layout, FileKey file, Spelling spelling, Dictionary& dictionary,
                Harvest& harvest, const std::function<bool(const Binding&)>& go_on) {
  const InputFile& table = layout.files[file.second];
  const auto stream = open_stream(table, *harvest.rows.schema, layout, 0, table.bytes, kBlockBytes);
  Converter converter(layout, file, spelling, dictionary, harvest);
  while (Block* block = stream->next(converter.wants_all_columns())) {
    converter.convert(*block, stream->binding());
    if (!go_on(stream->binding())) return stream->next(false) == nullptr;
  }
  return true;
}

Sample read_sample(const InputSchema& schema, const std::vector<Layout>& layouts, Dictionary& dictionary,
                   std::int64_t rows) {
  for (Spellings spellings = first_spellings(layouts);;) {
    Sample sample = sample_once(schema, layouts, spellings, dictionary, rows);
    try {
      if (settle(layouts, sample.harvest.account, spellings)) continue;
    } catch (const InputError& error) {
      if (sample.whole) throw;
      sample.doubt = error.what();
    }
    return sample;
  }
}

const InputSchema& any_table() {
  static const InputSchema schema{"table", Space::everywhere};
  return schema;
}

Preview read_preview(const InputFile& file, Layout layout, std::size_t rows) {
  layout.header = false;
  const auto stream = open_stream(file, any_table(), layout, 0, file.bytes, kBlockBytes);
  Preview preview;
  while (Block* block = preview.rows.size() < rows ? stream->next(true) : nullptr) {
    const std::size_t first = preview.rows.size();
    preview.rows.resize(first + block->size());
    for (int column = 0; column < stream->binding().width; ++column) {
      auto row = preview.rows.begin() + first;
      for (const std::string_view cell : block->cells(column)) row++->emplace_back(cell);
    }
  }
  preview.names = stream->binding().header;
  for (auto& row : preview.rows) row.resize(stream->binding().width);
  return preview;
}

}  // namespace fareflow::input
