// Results in the words and the layout of COSMOS, which GreatSPN and people's scripts parse.
#pragma once

#include <cstdint>
#include <string>

#include "report/report.hpp"
#include "report/sink.hpp"

namespace cosmos::report {

/// What the result block tells besides the report.
struct ClassicContext {
  std::string inputs;  ///< The lines "Command line:", "Model path:" and so on.
  std::uint64_t batch = 0;
  double cpu_seconds = 0;
  double megabytes = 0;
  bool names_by_formula = false;  ///< Where there is no name. COSMOS leaves it empty.
};

/// COSMOS prints 15 decimals on the screen, and 15 significant digits in files.
enum class Digits : std::uint8_t { significant, decimals };

/// The content of a .res file.
void write_result_block(const Report& report, const ClassicContext& context, Digits digits,
                        Sink& out);

/// One line for each result: `name: |< min -[ low < mean > high ]- max >| width=w level=L`.
void write_classic_summary(const Report& report, const ClassicContext& context, Sink& out);

/// The lines that GreatSPN's editor reads.
void write_greatspn_lines(const Report& report, const ClassicContext& context, Sink& out);

}  // namespace cosmos::report
