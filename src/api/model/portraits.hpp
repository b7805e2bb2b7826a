// Describes the model and the automaton for the HTML report.
#pragma once

#include "core/model.hpp"
#include "core/monitor.hpp"
#include "report/illustrations.hpp"

namespace cosmos::api {

// Sizes and tables. These two leave the drawing to the caller, who has the model's own form.
report::Portrait portrait_of_net(const Model& model);
report::Portrait portrait_of_model(const Model& model);

report::Portrait portrait_of_automaton(const Monitor& monitor, const Model& model);

}  // namespace cosmos::api
