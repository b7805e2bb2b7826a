// A file that is written beside its destination and renamed into place once complete, so that a
// failure or an interruption leaves the old one whole.
#pragma once

#include <filesystem>
#include <string>

#include "report/sink.hpp"

namespace cosmos::report {

/// A link is followed, and a device or a pipe is written directly. Any call may throw Error.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Removes the draft, unless it was committed.
  ~OutputFile();

  Sink& sink() { return sink_; }
  /// All of `commit` that a full disk can fail, for files that must be replaced together.
  void finish();
  void commit();

  /// Finds out before a long run whether its results could be saved. Leaves nothing behind.
  static void check_writable(const std::string& path);
  /// For a process that is about to end without running destructors.
  static void discard_draft(const std::string& path);

 private:
  std::string quoted_path_;
  std::filesystem::path target_;
  std::filesystem::path draft_;  ///< Empty if the target is written directly.
  int descriptor_;
  Sink sink_;
};

}  // namespace cosmos::report
