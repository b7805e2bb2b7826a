// An output that fails is reported at once, and costs neither the run nor the other outputs.
#pragma once

#include <functional>
#include <string>

#include "api/watcher.hpp"
#include "report/output_file.hpp"

namespace cosmos::cli {

class Outputs {
 public:
  using Writing = std::function<void(report::Sink&)>;

  /// Refers to the watcher.
  explicit Outputs(api::Watcher& watcher) : watcher_(watcher) {}

  /// Returns whether it threw no Error.
  bool attempt(const std::function<void()>& action) {
    try {
      action();
      return true;
    } catch (const Error& error) {
      watcher_.message(error.what());
      has_failed_ = true;
      return false;
    }
  }

  bool save(const std::string& path, const Writing& write) {
    return attempt([&] {
      report::OutputFile file(path);
      write(file.sink());
      file.commit();
    });
  }

  /// To standard output, until that has failed.
  void print(const Writing& write) {
    if (!can_print_) return;
    can_print_ = attempt([&] {
      report::Sink out = report::standard_output();
      write(out);
      out.flush();
    });
  }

  void tell_unwritten(const std::string& path, std::string_view why) {
    if (!path.empty()) watcher_.message(fmt::format("note: '{}' was not written: {}", path, why));
  }

  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  api::Watcher& watcher_;
  bool can_print_ = true;
  bool has_failed_ = false;
};

}  // namespace cosmos::cli
