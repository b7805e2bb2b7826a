// An explanation as one page: explanation_page.html with its style, its data and its script. The
// script puts the users' text into text nodes alone.
#include "report/explanation/explanation.hpp"
#include "report/json_writing.hpp"
#include "report/page.hpp"

namespace cosmos::report {
namespace {

constexpr std::string_view explanation_markup =
#include "explanation_page.html.inc"
    ;
constexpr std::string_view explanation_style =
#include "explanation_page.css.inc"
    ;
constexpr std::string_view explanation_script =
#include "explanation_page.js.inc"
    ;

void write_page_steps(const std::vector<Excerpt::Step>& steps, double lost, Sink& out) {
  out.print(R"("lost":{},"steps":[)", lost);
  write_separated(steps, ",", out, [&](const Excerpt::Step& step) {
    out.print("[{},{},{}]", step.to, step.probability, script_text(actions_text(step)));
  });
  out.write("]}");
}

void write_page_subsystem(const Excerpt& excerpt, Sink& out) {
  const StateTexts text_of(excerpt);
  out.print(R"(,"mass":{},"initial":{},"legend":{},"states":[)", excerpt.probability,
            excerpt.initial, script_text(std::string(text_of.legend())));
  Excerpt::Position position = 0;
  write_separated(excerpt.states, ",\n", out, [&](const Excerpt::State& state) {
    out.print(R"({{"id":{},"text":{},"target":{},)", state.id, script_text(text_of(position++)),
              state.is_target);
    write_page_steps(state.steps, state.lost, out);
  });
  out.write(R"(],"components":[)");
  write_separated(excerpt.components, ",\n", out, [&](const Excerpt::Component& component) {
    out.print(R"({{"depth":{},"size":{},"states":[)", component.depth, component.size);
    write_separated(component.states, ",", out, [&](auto state) { out.print("{}", state); });
    out.write(R"(],"inputs":[)");
    write_separated(component.inputs, ",", out, [&](const Excerpt::Input& input) {
      out.print(R"({{"state":{},"returning":{},)", input.state, input.returning);
      write_page_steps(input.exits, input.lost, out);
    });
    out.write("]}");
  });
  out.write("]");
}

}  // namespace

void write_html(const Explanation& explanation, Sink& out) {
  const std::string verdict = verdict_text(explanation);
  begin_page(verdict, explanation_style, out);
  out.print("<h1>{}</h1>\n{}", html_text(verdict), explanation_markup);
  out.write(R"(<script type="application/json" id="data">)");
  out.print(R"({{"upper":{},"strict":{},"allowed":{},"probability":{},"size":{})",
            explanation.is_upper, explanation.is_strict, explanation.allowed(),
            explanation.probability, explanation.model_states);
  out.write(R"(,"notes":[)");
  write_separated(explanation.notes, ",", out,
                  [&](const std::string& note) { out.write(script_text(note)); });
  out.write("]");
  if (explanation.subsystem) write_page_subsystem(*explanation.subsystem, out);
  out.print("}}</script>\n<script>\n{}</script>\n", explanation_script);
}

}  // namespace cosmos::report
