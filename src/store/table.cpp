#include "store/table.hpp"

#include <stdexcept>

namespace fareflow::store {

Table::Table(const TableSchema& schema) : name_(schema.name) {
  std::vector<Kind> kinds;
  kinds.reserve(schema.columns.size());
  for (const ColumnSchema& column : schema.columns) {
    const bool number = column.type == Type::real || column.type == Type::fraction;
    kinds.push_back(number ? kNumber : column.type == Type::text ? kText : kInteger);
  }
  signature_ = signature(kinds);
}

void Table::refuse_row() const {
  throw std::logic_error("a row does not match the columns of table " + name_);
}

}  // namespace fareflow::store
