#include "api/model/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "api/model/portraits.hpp"
#include "exact/space/chain_reader.hpp"
#include "gspn/dot.hpp"
#include "gspn/text.hpp"
#include "gspn/unfold.hpp"
#include "gspn/xml_formats.hpp"
#include "parsers/parse.hpp"
#include "parsers/parse_xml.hpp"
#include "prism/export.hpp"
#include "prism/model.hpp"
#include "report/numbers.hpp"
#include "statechart/model.hpp"

namespace cosmos::api {
namespace {

Format model_format(const ModelRequest& request) {
  using enum Format;
  const Format format = request.force_grml ? grml : format_of(request.path);
  const auto refusal = [&](std::string_view why) {
    return Error(fmt::format("cannot read '{}' as a model: {}", request.path, why));
  };
  if (format == chain_labels || format == chain_states) throw refusal("name the .tra beside it");
  if (format == lha || format == pctl) throw refusal("it holds properties, which come second");
  if (format != gspn && format != grml && format != pnml && format != pnpro && format != prism &&
      format != statechart && format != explicit_chain) {
    throw refusal("expected .gspn, .grml, .pnml, .pnpro, .prism, .pm, .sm, .nm, .puml or .tra");
  }
  if (!request.net.empty() && format != pnml && format != pnpro) {
    throw Error(fmt::format("--net chooses within a .pnpro or .pnml file, not '{}'", request.path));
  }
  return format;
}

parsers::SymmetricNetSyntax parse_xml_net(const SourcePtr& source, Format format,
                                          const std::string& choice, Loading& loading) {
  if (format == Format::pnml) return parsers::parse_pnml(source, loading, choice);
  if (format == Format::pnpro) return parsers::parse_pnpro(source, loading, choice);
  return parsers::parse_grml_net(source, loading);
}

SourcePtr read_if_there(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::exists(path, unknown) ? read_source(path) : nullptr;
}

}  // namespace

ModelFile::ModelFile(const ModelRequest& request, Loading& first, Terms terms)
    : path_(request.path), resolves_choices_(terms.resolves_choices) {
  const Format format = model_format(request);
  const SourcePtr source = source_ = read_source(request.path);
  if (format == Format::explicit_chain) {
    chain_ = exact::read_chain({source, read_if_there(companion_of(path_, ".lab")),
                                read_if_there(companion_of(path_, ".sta"))},
                               exact::MemoryBudget(terms.max_memory), first.warnings);
    read_model_ = [chain = chain_](Loading&) { return chain->model(); };
  } else if (format == Format::prism) {
    read_model_ = [source](Loading& loading) { return prism::load_model(source, loading); };
  } else if (format == Format::statechart) {
    read_model_ = [source](Loading& loading) { return statechart::load_model(source, loading); };
    diagram_ = source;
    as_prism_ = [source](Loading& loading) { return statechart::export_model(source, loading); };
  } else if (format == Format::gspn) {
    read_net_ = [source](Loading& loading) { return gspn::read_gspn(source, loading); };
  } else {
    const auto syntax = std::make_shared<parsers::SymmetricNetSyntax>(
        parse_xml_net(source, format, request.net, first));
    read_net_ = [syntax](Loading& loading) { return gspn::unfold(*syntax, loading); };
  }
}

const Model& ModelFile::model(Loading& loading) {
  const auto is_unchanged = [&](const auto& constant) {
    return loading.overrides.declare(constant.first) == constant.second;
  };
  if (model_ && std::ranges::all_of(model_constants_, is_unchanged)) return *model_;

  model_.reset();
  model_ = read_net_ ? gspn::lower(read_net_(loading)) : read_model_(loading);
  if (resolves_choices_) model_->dilemmas.clear();
  model_constants_.clear();
  for (const std::string& name : loading.overrides.declared()) {
    model_constants_.emplace(name, loading.overrides.declare(name));
  }
  return *model_;
}

std::string ModelFile::exported(Format format, Loading& loading) {
  if (as_prism_ && format == Format::prism) return as_prism_(loading);
  if (diagram_ && format == Format::dot) {
    model(loading);
    return statechart::draw_model(diagram_, loading).whole;
  }
  if (!read_net_) {
    throw Error(fmt::format("cannot export '{}': {}; its state space can be written as .tra", path_,
                            as_prism_ ? "a statechart can only be converted to .prism or .dot"
                                      : "only nets and statecharts can be converted"));
  }
  const gspn::Net net = read_net_(loading);
  if (format == Format::prism) return prism::export_model(gspn::lower(net));
  gspn::check(net);
  if (format == Format::gspn) return gspn::write_gspn(net);
  if (format == Format::grml) return gspn::write_grml(net);
  return format == Format::pnml ? gspn::write_pnml(net) : gspn::write_dot(net);
}

report::Portrait ModelFile::portrait(Loading loading) const {
  report::Portrait portrait = read_net_ ? portrait_of_net(*model_) : portrait_of_model(*model_);
  if (diagram_) {
    portrait.title = "Statechart";
    portrait.size = "Its state takes " + report::counted(model_->variables.size(), "variable");
    portrait.graphs = statechart::draw_model(diagram_, loading).charts;
  } else if (read_net_ && !portrait.too_large) {
    portrait.graphs = {gspn::write_dot(read_net_(loading))};
  }
  return portrait;
}

Loading first_loading(const Request& request) {
  return {.overrides = overrides_of(request.sweep.point(0)), .limits = request.limits};
}

Overrides overrides_of(const report::Constants& constants) {
  return Overrides({constants.begin(), constants.end()});
}

}  // namespace cosmos::api
