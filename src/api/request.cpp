#include "api/request.hpp"

#include "api/model/formats.hpp"
#include "core/diagnostic.hpp"

namespace cosmos::api {

bool PropertyRequest::has_pctl_file() const { return format_of(path) == Format::pctl; }

void require_coherent(const PropertyRequest& request) {
  const auto refuse_if = [](bool is_wrong, const std::string& message) {
    if (is_wrong) throw Error(message);
  };
  const Generated& generated = request.generated;
  refuse_if(
      request.has_automaton_file() && generated.index() > 0,
      "--loop, --sampling and --formula make an automaton, and '" + request.path + "' is one too");
  refuse_if(!request.selected.empty() && request.path.empty(),
            "--property picks from a file of properties, and none is given");
  refuse_if(request.test && !request.has_pctl_file(),
            "--test reads the comments of a .props, .pctl or .csl file, and none is given");
  refuse_if(request.transient > 0 && !request.loops(), "--transient goes with --loop");
  if (request.hasl.empty() && !request.count_edges) return;
  refuse_if(request.is_steady(), "--steady has no automaton for a formula to read");
  refuse_if(!request.has_automaton(),
            std::string(request.count_edges ? "--count-transition" : "--hasl") +
                " needs an automaton: give a .lha file, or --loop or --formula");
}

}  // namespace cosmos::api
