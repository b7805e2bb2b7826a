// Writes a model in other formats, with the first values of the sweep.
#pragma once

#include "api/model/model_file.hpp"
#include "api/watcher.hpp"

namespace cosmos::api {

/// Each call may throw Error.
class Converter {
 public:
  explicit Converter(const Request& request)
      : loading_(first_loading(request)), file_(request.model, loading_, {}) {}

  /// Requires `can_export(format)`.
  std::string text_in(Format format, Watcher& watcher) {
    std::string text = file_.exported(format, loading_);
    const std::vector<std::string>& warnings = loading_.warnings.all();
    while (told_ < warnings.size()) watcher.message(warnings[told_++]);
    loading_.overrides.require_all_used();
    return text;
  }

 private:
  Loading loading_;
  ModelFile file_;
  std::size_t told_ = 0;
};

}  // namespace cosmos::api
