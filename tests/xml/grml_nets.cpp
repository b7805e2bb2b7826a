// Plain nets in GrML, from COSMOS and from GreatSPN.
#include "sketches.hpp"

namespace cosmos::testing {
namespace {

std::string with_law(const std::string& law, int id = 9) {
  return node(id, "transition", "name=t distribution(" + law + ")");
}

std::string with_rate(const std::string& term) {
  return node(1, "place", "name=p") + with_law("type=EXPONENTIAL param(expr(" + term + "))");
}

std::string with_cdf(const std::string& cdf) {
  return "<attribute name='declaration'><attribute name='UserDefineDistribution'>" +
         attributes("name=f var=t pdf=any::thing lowerBound=0 upperBound=2") +
         "<attribute name='cdf'>" + cdf + "</attribute></attribute></attribute>\n" +
         with_law("type=USERDEFINE param(expr(f))");
}

TEST_CASE("GrML's defaults and attributes") {
  const gspn::Net net =
      grml(attributes("title=any") + node(1, "place", "name=p marking bound=3") +
           node(2, "transition", "name=plain") +
           node(3, "transition",
                "ageMemory=false service(expr=inf) weight(expr(name=p)) priority(expr=4) name=t") +
           arc(1, 3, "") + arc(3, 1, "valuation(expr(name=p))") +
           arc(1, 2, "valuation(expr(intValue=2))", "inhibitorarc"));
  CHECK(arcs_of(net) == "plain: !2*p; t: -p +p*p");
  CHECK(law_of(net) == "EXPONENTIAL(1)");
  CHECK(net.transitions[0].servers == 1);
  const gspn::Transition& t = net.transitions[1];
  CHECK(t.memory == Memory::age);
  CHECK(t.servers == gspn::infinite_servers);
  CHECK(t.priority == 4);
  CHECK(t.weight == gspn::tokens_in(0));
}

TEST_CASE("every operand of a GrML operator counts") {
  const auto rate = [](const std::string& term) { return law_of(grml(with_rate(term))); };
  CHECK(rate("function(+(numValue=1 intValue=2 expr=4))") == "EXPONENTIAL(7)");
  CHECK(rate("minus(expr=9 expr=2 expr=4)") == "EXPONENTIAL(3)");
  CHECK(rate("/(intValue=1 intValue=2 intValue=2)") == "EXPONENTIAL(0.25)");
  CHECK(rate("power(intValue=2 intValue=3)") == "EXPONENTIAL(8)");
  CHECK(rate("*(ceil(numValue=1.5) name=p)") == "EXPONENTIAL(2 * p)");
}

TEST_CASE("constants come in any order, and follow --const") {
  Loading loading{.overrides = Overrides({{"r", 4}})};
  const gspn::Net net =
      grml(attributes("declaration(constants(intConsts(intConst(name=N expr(*(name=r expr=2))))"
                      " realConsts(realConst(name=r expr=1.5))))") +
               node(1, "place", "name=p marking(expr(name=N))"),
           loading);
  CHECK(marking_of(net) == "p=8");
}

TEST_CASE("GreatSPN's laws") {
  CHECK(law_of(grml(with_law("type=TRIANGULAR param(expr=1) param(expr=4)"))) ==
        "TRIANGLE(1, 2.5, 4)");
  CHECK(law_of(grml(with_law("type=IMMEDIATE"))) == "IMMEDIATE");

  const std::string declaration = attributes("declaration(constants(intConsts realConsts))");
  const auto check_erlang = [&](const std::string& parameters, int id, const std::string& law,
                                bool warns) {
    Loading loading;
    CHECK(law_of(grml(declaration + with_law("type=ERLANG " + parameters, id), loading)) == law);
    CHECK(has_one_warning(loading.warnings, "GreatSPN") == warns);
  };
  constexpr int as_greatspn = 2;
  check_erlang("param(expr=2) param(expr=3)", 3, "ERLANG(2, 3)", false);
  check_erlang("param(expr=0.5) param(expr=3)", 3, "ERLANG(3, 0.5)", true);
  check_erlang("param(expr=2) param(expr=3)", as_greatspn, "ERLANG(3, 2)", true);
  check_erlang("param(expr=2) param(expr=0.5)", as_greatspn, "ERLANG(2, 0.5)", false);
  check_erlang("param(number=0 expr=2) param(number=1 expr=3)", as_greatspn, "ERLANG(2, 3)", false);
}

TEST_CASE("in GreatSPN's exports, timed transitions yield to immediate ones") {
  const std::string declaration = attributes("declaration(constants(intConsts realConsts))");
  const std::string law = "type=DETERMINISTIC param(expr=1)";
  CHECK(grml(declaration + with_law(law, 2)).transitions[0].priority == 0);
  CHECK(grml(declaration + with_law(law, 3)).transitions[0].priority == 1);
}

TEST_CASE("a rate of 0, or a division by an amount of 0, may switch a transition off") {
  CHECK(law_of(grml(with_law("type=ERLANG param(expr=4) param(expr=0)"))) == "ERLANG(4, 0)");
  const std::string reaction = with_law("type=MASSACTION param(expr(/(expr=1 expr=0)))");
  CHECK(arcs_of(grml(node(1, "place", "name=p") + reaction + arc(1, 9, ""))) == "t: -p");
  CHECK_THROWS_WITH(grml(reaction), doctest::Contains("must be finite"));
}

TEST_CASE("a law by its CDF") {
  CHECK(law_of(grml(with_cdf("t &lt; 2 &amp;&amp; t >= 0 ? std::pow(fabs(t), 2) / 4. : 1"))) ==
        "USERDEFINE(x, (x < 2 & x >= 0 ? abs(x)^2 / 4 : 1), 0, 2)");
}

TEST_CASE("faults in a GrML net") {
  const std::string p = node(1, "place", "name=p");
  const std::string t = node(2, "transition", "name=t");
  check_refusals(
      [](const std::string& body) { return grml(body); },
      {{p + t + arc(1, 7, ""), "n.grml:4:39: error: dangling arc: there is no node '7'"},
       {p + node(1, "place", "name=q"), "two nodes are identified as '1'"},
       {p + arc(1, 1, ""), "joins two places"},
       {p + t + arc(2, 1, "", "inhibitorarc"), "must lead from a place"},
       {p + t + arc(1, 2, "", "readarc"), "arcs of type 'readarc'"},
       {p + t + arc(1, 2, "") + arc(1, 2, ""), "two input arcs"},
       {p + node(2, "place", "name=p"), "'p'"},
       {node(1, "place", "name=p capacity=3"), "n.grml:2:79: error: the attribute 'capacity'"},
       {p + t + "<arc arcType='arc' source='1' target='2' weight='3'/>",
        "n.grml:4:50: error: the XML attribute 'weight' is unknown on <arc>"},
       {"<node id='1' nodeType='transition' timed='false'/>", "'timed' is unknown on <node>"},
       {node(1, "place", "name=p marking=1 marking=2"), "'marking' is given twice"},
       {node(1, "place", "name=p marking(expr=1,5)"), "a decimal point, not a comma"},
       {node(1, "place", "name=p marking(expr=1.5)"), "must be a whole number"},
       {node(1, "place", "marking=1"), "needs the attribute 'name'"},
       {node(1, "state", "name=s"), "holds an automaton"},
       {node(1, "transition", "name=t update=n++;"), "'update' needs embedded C++"},
       {attributes("declaration(externalDeclaration=int~n;)"), "'externalDeclaration' needs"},
       {with_rate("unParsed=f"), "'unParsed' needs embedded C++"},
       {with_rate("sin(expr=1)"), "the attribute 'sin' is unknown"},
       {with_rate("name=q"), "unknown name 'q'"},
       {with_rate("expr=1 expr=2"), "must hold one expression"},
       {with_law("type=PLAYER1"), "the law 'PLAYER1' is not supported"},
       {with_law("type=UNIFORM param(expr=1)"), "UNIFORM takes 2 parameters"},
       {p + node(2, "transition", "name=t priority(expr(name=p))"), "priority cannot depend"},
       {attributes("declaration(constants(intConsts(intConst(name=N expr(name=N)))))"),
        "in terms of itself"},
       {with_cdf("[]{ return t; }()"), "'cdf' must be an arithmetic expression; embedded C++"},
       {with_cdf("t / 2 % 1"), "embedded C++"},
       {with_cdf("erf(t)"), "unknown function 'erf'"},
       {with_cdf("t / 4"), "must rise to 1"}});
}

TEST_CASE("several servers of a general law are refused, not dropped") {
  CHECK_THROWS_WITH(
      grml(node(1, "transition",
                "name=t service(expr=3) distribution(type=DETERMINISTIC param(expr=1))")),
      doctest::Contains("has one server"));
}

TEST_CASE("a constant of 0 from GreatSPN may be a template") {
  const std::string net =
      attributes(
          "declaration(constants(intConsts(intConst(name=N expr(numValue=0))) realConsts))") +
      node(2, "place", "name=p marking(expr(name=N))");
  Loading unset;
  grml(net, unset);
  CHECK(has_one_warning(unset.warnings, "--const N=VALUE"));
  Loading set{.overrides = Overrides({{"N", 2}})};
  CHECK(marking_of(grml(net, set)) == "p=2");
  CHECK(set.warnings.all().empty());
}

TEST_CASE("an ageMemory that says false gets a warning") {
  Loading loading;
  grml(node(1, "transition", "name=t ageMemory=false") + node(2, "transition", "name=u ageMemory"),
       loading);
  CHECK(has_one_warning(loading.warnings, "whatever its text"));
}

}  // namespace
}  // namespace cosmos::testing
