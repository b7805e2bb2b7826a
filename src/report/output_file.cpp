#include "report/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <optional>

namespace cosmos::report {
namespace {

namespace fs = std::filesystem;

/// The standard stream that a path such as /dev/stdout leads to, if any. Replacing the file behind
/// it would lose what is printed there.
std::optional<int> standard_stream_at(const fs::path& path) {
  struct stat file{};
  if (stat(path.c_str(), &file) != 0) return std::nullopt;
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat stream{};
    if (fstat(descriptor, &stream) != 0) continue;
    if (stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) return descriptor;
  }
  return std::nullopt;
}

bool is_stream(const fs::path& path) {
  std::error_code missing;
  return fs::is_other(path, missing) || standard_stream_at(path);
}

fs::path target_of(const fs::path& path) {
  std::error_code failure;
  const fs::path resolved = fs::weakly_canonical(path, failure);
  return failure || is_stream(path) ? path : resolved;
}

/// The name is hashed, since the target's may already be as long as a name can be.
fs::path draft_of(const fs::path& target) {
  if (is_stream(target)) return {};
  return target.parent_path() /
         fmt::format(".cosmos-{}-{:x}.part", getpid(), fs::hash_value(target.filename()));
}

std::string path_through_proc(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

/// A file with no name vanishes however the process ends. Some file systems have none.
int open_draft(const fs::path& draft) {
  constexpr mode_t usual = 0666;
  const fs::path folder = draft.has_parent_path() ? draft.parent_path() : ".";
  const int nameless = open(folder.c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, usual);
  if (nameless >= 0) {
    if (access(path_through_proc(nameless).c_str(), F_OK) == 0) return nameless;
    close(nameless);
  }
  return open(draft.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, usual);
}

int open_for_writing(const fs::path& target, const fs::path& draft, const std::string& quoted) {
  if (const auto stream = standard_stream_at(target)) return dup(*stream);
  struct stat old{};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) fail_to_write(quoted, errno);
  if (!target.has_filename() || (replaces && S_ISDIR(old.st_mode))) fail_to_write(quoted, EISDIR);
  // Renaming would get round the protection of a read-only file.
  if (replaces && access(target.c_str(), W_OK) != 0) fail_to_write(quoted, errno);

  const int descriptor =
      draft.empty() ? open(target.c_str(), O_WRONLY | O_CLOEXEC) : open_draft(draft);
  if (descriptor < 0) fail_to_write(quoted, errno);
  if (replaces && !draft.empty()) fchmod(descriptor, old.st_mode & ACCESSPERMS);
  return descriptor;
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : quoted_path_(fmt::format("'{}'", path)),
      target_(target_of(path)),
      draft_(draft_of(target_)),
      descriptor_(open_for_writing(target_, draft_, quoted_path_)),
      sink_(descriptor_, quoted_path_) {}

OutputFile::~OutputFile() {
  close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::finish() {
  sink_.flush();
  if (draft_.empty()) return;
  // Some file systems report a full disk only when they are synchronised.
  struct stat file{};
  if (fsync(descriptor_) != 0 || fstat(descriptor_, &file) != 0) fail_to_write(quoted_path_, errno);
  if (file.st_nlink == 0 && linkat(AT_FDCWD, path_through_proc(descriptor_).c_str(), AT_FDCWD,
                                   draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    fail_to_write(quoted_path_, errno);
  }
}

void OutputFile::commit() {
  finish();
  if (draft_.empty()) return;
  if (rename(draft_.c_str(), target_.c_str()) != 0) fail_to_write(quoted_path_, errno);
  draft_.clear();
}

void OutputFile::check_writable(const std::string& path) {
  // The reader of a named pipe would take our closing it for the end.
  if (!is_stream(path)) const OutputFile probe(path);
}

void OutputFile::discard_draft(const std::string& path) {
  unlink(draft_of(target_of(path)).c_str());
}

}  // namespace cosmos::report
