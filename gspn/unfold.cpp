// Everything is counted before it is built, so that a net past the limit is refused at once.
#include "gspn/unfold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "gspn/coloured_transition.hpp"
#include "gspn/constant_table.hpp"

namespace cosmos::gspn {
namespace {

Delay user_defined_delay(const parsers::UserLawSyntax& law, const NetScope& scope) {
  parsers::NameTable in_cdf(&scope);
  in_cdf.declare(law.variable, Expr::leaf(Op::argument, Type::real, 0));
  parsers::NameTable with_c_constants(&in_cdf);
  with_c_constants.declare({"M_PI"}, Expr::real(std::numbers::pi));
  with_c_constants.declare({"M_E"}, Expr::real(std::numbers::e));
  return {Law::user_defined,
          {scope.number(law.low), scope.number(law.high)},
          resolve_number(law.cdf, with_c_constants)};
}

void order_erlang(const parsers::ColouredTransitionSyntax& written, std::vector<Expr>& parameters,
                  Warnings& warnings) {
  const auto may_be_stages = [](const Expr& e) {
    return !e.is_constant() || (e.value() >= 1 && e.value() == std::floor(e.value()));
  };
  const bool rate_first = written.erlang_order == parsers::ErlangOrder::likely_rate_first
                              ? may_be_stages(parameters[1])
                              : !may_be_stages(parameters[0]) && may_be_stages(parameters[1]);
  if (!rate_first) return;
  std::swap(parameters[0], parameters[1]);
  warnings.add(written.name.span,
               fmt::format("'{}' seems to come from GreatSPN, so its law is read as ERLANG(rate, "
                           "stages); parameters with a 'number' are read as ERLANG(stages, rate)",
                           written.name.text));
}

class Unfolder {
 public:
  Unfolder(const parsers::SymmetricNetSyntax& written, Loading& loading)
      : written_(written),
        loading_(loading),
        constants_(written, loading),
        palette_(written, constants_, loading.limits),
        scope_(written, constants_, palette_, loading.limits),
        multisets_(written, scope_, palette_, loading.limits) {
    for (const parsers::UserLawSyntax& law : written.laws) {
      law_names_.declare(law.name);
      laws_.push_back(user_defined_delay(law, scope_));
    }
  }

  Net run() && {
    const std::vector<Counted> transitions = count_transitions();
    const std::vector<Multiset> markings = count_markings();
    for (std::size_t i = 0; i < written_.places.size(); ++i) {
      add_places(written_.places[i], scope_.block(i));
      mark(markings[i], scope_.block(i), written_.places[i].marking.span);
    }
    std::vector<std::int32_t> binding(palette_.variables().size());
    for (std::size_t i = 0; i < transitions.size(); ++i) {
      add_transitions(written_.transitions[i].name.text, transitions[i], binding);
    }
    net_.constants = constants_.values();
    net_.colour_classes = palette_.classes();
    return std::move(net_);
  }

 private:
  struct Counted {
    ColouredTransition transition;
    std::optional<Bindings> bindings;  ///< If it has variables.
  };

  Delay delay_of(const parsers::ColouredTransitionSyntax& written) {
    if (written.law == Law::user_defined) return laws_[law_names_.number_of(written.user_law)];
    Delay delay{.law = written.law};
    for (const parsers::Expression& parameter : written.parameters) {
      delay.parameters.push_back(scope_.number(parameter));
    }
    if (written.erlang_order != parsers::ErlangOrder::stages_first) {
      order_erlang(written, delay.parameters, loading_.warnings);
    }
    return delay;
  }

  /// Of the arcs, the operations and the tuples of markings that are to be built.
  void count_size(double more, const Span& span) {
    constexpr std::int64_t per_transition = 10;
    const std::int64_t most = most_unfolded(loading_.limits) * per_transition;
    size_ += more;
    if (size_ > static_cast<double>(most) && !written_.domains.empty())
      refuse_unfolding(span, most, "operations and arcs");
  }

  std::vector<Counted> count_transitions() {
    const std::int64_t most = most_unfolded(loading_.limits);
    std::vector<Counted> all;
    all.reserve(written_.transitions.size());
    parsers::Numbering names("transition");
    std::int64_t instances = 0;

    for (const parsers::ColouredTransitionSyntax& written : written_.transitions) {
      names.declare(written.name);
      auto& [transition, bindings] =
          all.emplace_back(ColouredTransition(written, delay_of(written), scope_, multisets_,
                                              palette_, written_.inhibits_by_whole_multiset));
      if (!transition.variables().empty()) {
        bindings.emplace(transition.guard(), transition.variables(), most - instances);
      }
      const double count = bindings ? bindings->count() : 1;
      if (count > static_cast<double>(most - instances) && !written_.domains.empty()) {
        refuse_unfolding(written.name.span, most, "transitions");
      }
      instances += static_cast<std::int64_t>(count);
      count_size(count * transition.instance_size(bindings && bindings->all_hold()),
                 written.name.span);
    }
    net_.transitions.reserve(instances);
    return all;
  }

  std::vector<Multiset> count_markings() {
    std::vector<Multiset> all;
    all.reserve(written_.places.size());
    for (const parsers::ColouredPlaceSyntax& place : written_.places) {
      all.push_back(multisets_.read(place.marking, scope_.block(all.size()).domain));
      count_size(tuple_count(all.back()), place.name.span);
    }
    return all;
  }

  void append_colours(std::string& name, const Domain& classes, Binding positions) const {
    for (std::size_t i = 0; i < classes.size(); ++i) {
      (name += '_') += palette_.classes()[classes[i]].colours[positions[i]];
    }
  }

  void add_places(const parsers::ColouredPlaceSyntax& written, const PlaceBlock& block) {
    Family family{.name = written.name.text, .classes = block.domain};
    for (const ClassId id : block.domain) family.coordinates.push_back(palette_.classes()[id].name);
    std::vector<std::int32_t> positions(block.domain.size());
    for (std::uint32_t offset = 0; offset < block.size; ++offset) {
      scope_.colours_of(block, offset, positions);
      Place& place = net_.places.emplace_back(written.name.text, 0, written.name.span);
      append_colours(place.name, block.domain, positions);
      family.members.push_back(block.first + offset);
      family.colours.insert(family.colours.end(), positions.begin(), positions.end());
    }
    if (!block.domain.empty()) net_.place_families.push_back(std::move(family));
  }

  void mark(const Multiset& marking, const PlaceBlock& block, const Span& span) {
    for (const MultisetTerm& term : marking) {
      if (term.count.is_constant() && std::ranges::none_of(term.sets, [](const ColourSet& set) {
            return set.variable.has_value();
          })) {
        continue;
      }
      throw Error(span, "an initial marking can name no place and no colour variable");
    }
    for (const NetArc& tokens : unfold_multiset(marking, block, palette_, {}, {})) {
      net_.places[tokens.place].tokens = resolve_integer(
          parsers::Expression::number(tokens.weight.value(), span), scope_, "an initial marking");
    }
  }

  void add_transitions(const std::string& name, const Counted& counted,
                       std::vector<std::int32_t>& binding) {
    const auto& [transition, bindings] = counted;
    if (!bindings) return net_.transitions.push_back(transition.instance(binding, false));
    Family family{.name = name};
    const std::vector<BoundVariable>& variables = transition.variables();
    for (const BoundVariable& variable : variables) {
      family.coordinates.push_back(palette_.variables()[variable.argument].text);
      family.classes.push_back(palette_.class_of_variable(variable.argument));
    }
    const std::vector<std::int32_t> rows = bindings->rows();
    for (std::size_t start = 0; start < rows.size(); start += variables.size()) {
      const Binding row(&rows[start], variables.size());
      for (std::size_t i = 0; i < row.size(); ++i) binding[variables[i].argument] = row[i];
      Transition plain = transition.instance(binding, bindings->all_hold());
      if (plain.guard.is(0)) continue;
      append_colours(plain.name, family.classes, row);
      family.members.push_back(static_cast<std::uint32_t>(net_.transitions.size()));
      family.colours.insert(family.colours.end(), row.begin(), row.end());
      net_.transitions.push_back(std::move(plain));
    }
    net_.transition_families.push_back(std::move(family));
  }

  const parsers::SymmetricNetSyntax& written_;
  Loading& loading_;
  ConstantTable constants_;
  Palette palette_;
  NetScope scope_;
  MultisetReader multisets_;
  double size_ = 0;  ///< See `count_size`.
  parsers::Numbering law_names_{"law"};
  std::vector<Delay> laws_;
  Net net_;
};

}  // namespace

Net unfold(const parsers::SymmetricNetSyntax& written, Loading& loading) {
  Net net = Unfolder(written, loading).run();
  check(net);
  return net;
}

}  // namespace cosmos::gspn
