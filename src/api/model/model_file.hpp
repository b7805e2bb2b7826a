// A model of any format, read once and lowered for each set of constants.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "api/model/formats.hpp"
#include "api/request.hpp"
#include "core/loading.hpp"
#include "core/model.hpp"

namespace cosmos::gspn {
struct Net;
}

namespace cosmos::exact {
class ExploredSpace;
}

namespace cosmos::api {

/// Each call may throw Error.
class ModelFile {
 public:
  struct Terms {
    bool resolves_choices = false;
    std::uint64_t max_memory = 0;  ///< That of ExactSettings, for an explicit chain.
  };

  /// Every later call must give values to the same constants as `first` does.
  ModelFile(const ModelRequest& request, Loading& first, Terms terms);

  /// Valid until the next call. It is lowered again only if one of its own constants changed.
  const Model& model(Loading& loading);

  [[nodiscard]] const SourcePtr& source() const { return source_; }

  /// Null unless the file is an explicit chain, whose model has variables and labels only.
  [[nodiscard]] const std::shared_ptr<const exact::ExploredSpace>& chain() const { return chain_; }

  /// The text of the model in another format. Requires `can_export(format)`.
  std::string exported(Format format, Loading& loading);

  /// Of the last model, which was made with `loading`.
  [[nodiscard]] report::Portrait portrait(Loading loading) const;

 private:
  std::string path_;
  SourcePtr source_;
  bool resolves_choices_;
  // One of the two.
  std::function<gspn::Net(Loading&)> read_net_;
  std::function<Model(Loading&)> read_model_;
  std::function<std::string(Loading&)> as_prism_;  ///< Of a statechart.
  SourcePtr diagram_;                              ///< Likewise.

  std::shared_ptr<const exact::ExploredSpace> chain_;
  std::optional<Model> model_;
  std::map<std::string, std::optional<double>> model_constants_;
};

/// With the first values of the sweep.
Loading first_loading(const Request& request);

/// The values of one point of a sweep, as the front ends take them.
Overrides overrides_of(const report::Constants& constants);

}  // namespace cosmos::api
