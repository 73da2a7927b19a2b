#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <boost/property_tree/detail/rapidxml.hpp>

#include "input/formats/sheet.hpp"
#include "input/formats/sheet_cells.hpp"
#include "input/formats/window.hpp"

namespace fareflow::input::xlsx {

using Element = boost::property_tree::detail::rapidxml::xml_node<char>;

/// Parsed XML. Names are compared without their namespace's prefix.
class Xml {
 public:
  /// `file` is for messages.
  const Element* parse(std::string text, const std::string& file);

 private:
  std::string text_;
  boost::property_tree::detail::rapidxml::xml_document<char> document_;
};

/// Null if there is none, or no parent.
const Element* child(const Element* parent, std::string_view name);
/// The next of the same name.
const Element* following(const Element* element);
std::string_view attribute(const Element* element, std::string_view name);
/// -1 if it is no whole number.
int to_integer(std::string_view text);
/// Of a string's element, in which each change of font begins a run.
std::string text_of(const Element* string);

/// Reads a sheet's XML in pieces, so that a million rows take little memory. `open` is called twice.
NextRow sheet_rows(const std::function<ReadBytes()>& open, const SharedCells& shared);

}  // namespace fareflow::input::xlsx
