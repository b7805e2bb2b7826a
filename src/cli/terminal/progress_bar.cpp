#include "cli/terminal/progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/terminal/standard_error.hpp"
#include "report/numbers.hpp"

namespace cosmos::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void ProgressBar::draw(const sim::Progress& progress, api::RunPosition position) {
  std::string detail;
  if (std::isfinite(progress.width)) detail += fmt::format("width {:.3g}  ", progress.width);
  if (progress.seconds_left) {
    detail += fmt::format("{} left  ", report::duration(*progress.seconds_left));
  }
  draw(detail + report::counted(progress.paths, "path"), progress.fraction, position);
}

void ProgressBar::draw(std::string_view detail, double share, api::RunPosition position) {
  constexpr int bar_length = 16;
  const double fraction = share > 0 ? std::min(share, 1.0) : 0;
  std::string line;
  if (position.count > 1) line = fmt::format("{}/{} ", position.index + 1, position.count);
  line += fmt::format("[{:<{}}] {:3.0f}%  {}", std::string(std::lround(fraction * bar_length), '#'),
                      bar_length, std::floor(100 * fraction), detail);
  // A line that wrapped could not be erased.
  line.resize(std::min(line.size(), terminal_columns() - 1));
  print_to_stderr(fmt::format("{}{}", erase_line, line));
  drawn_ = true;
}

void ProgressBar::draw_if_due(std::string_view detail, double share, api::RunPosition position,
                              double seconds) {
  const auto now = std::chrono::steady_clock::now();
  if (std::chrono::duration<double>(now - last_drawn_).count() < seconds) return;
  last_drawn_ = now;
  draw(detail, share, position);
}

void ProgressBar::erase() {
  if (std::exchange(drawn_, false)) print_to_stderr(erase_line);
}

}  // namespace cosmos::cli
