// Text in aligned columns.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "report/sink.hpp"

namespace cosmos::report {

using Row = std::vector<std::string>;

struct Table {
  std::vector<Row> rows;     ///< The headings come first.
  std::size_t left_out = 0;  ///< Rows that would follow.
};

/// No row is empty. An empty first cell indents.
void write_table(const std::vector<Row>& rows, Sink& out);

}  // namespace cosmos::report
