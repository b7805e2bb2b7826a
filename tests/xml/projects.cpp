// GreatSPN's projects and the language of their values.
#include "sketches.hpp"

namespace cosmos::testing {
namespace {

std::string general(const std::string& density) {
  return project("<transition name='t' type='GEN' delay='" + density + "'/>");
}

std::string with_colours(const std::string& guard, const std::string& mult) {
  return project(
      "<color-class name='C' definition='circular {{a,b}} is Low + c{{1..N}} is High'/>"
      "<constant name='N' consttype='INTEGER' value='1'/><color-var name='x' domain='C'/>"
      "<constant name='S' consttype='INTEGER' domain='C' value='{Low}'/>"
      "<place name='p' domain='C'/><transition name='t' type='EXP' guard='" +
          guard + "'/>",
      "<arc tail='p' head='t' kind='INPUT' mult='" + mult + "'/>");
}

TEST_CASE("GreatSPN's defaults") {
  const gspn::Net net = pnpro(
      project("<place name='p' marking=''/><transition name='t' type='EXP' delay-x='1'/>"
              "<transition name='i' type='IMM' priority='2' weight='#p'/><text-box name='x'/>",
              "<arc tail='p' head='t' type='INPUT' multiplicity='2'/>"));
  CHECK(arcs_of(net) == "t: -2*p; i:");
  CHECK(law_of(net) == "EXPONENTIAL(1)");
  CHECK(net.transitions[0].servers == gspn::infinite_servers);
  CHECK(net.transitions[0].priority == 0);
  CHECK(net.transitions[1].priority == 2);
  CHECK(net.transitions[1].weight == gspn::tokens_in(0));
}

TEST_CASE("GreatSPN's arithmetic") {
  const auto integer = [](const std::string& text) {
    return pnpro(project("<place name='p'/><constant name='r' consttype='REAL' value='7/2'/>"
                         "<constant name='k' "
                         "consttype='INTEGER' value='" +
                         text + "'/>"))
        .constants[1]
        .value;
  };
  CHECK(integer("7/2*2") == 6);
  CHECK(integer("Fract[-7, 2]") == -3);
  CHECK(integer("Mod[-7, 2]") == -1);
  CHECK(integer("Ceil[7/2] + Round[r] + Pow[2, 3]") == 16);
  CHECK(integer("If[7/2 == 3 &amp;&amp; r/2 > 1.5, 1, 0]") == 1);
  CHECK(integer("when !True || r &lt; 3 : 1; ever Max[2, Min[5, 3]];") == 3);
}

TEST_CASE("GreatSPN's densities") {
  CHECK(law_of(pnpro(general("I[1/2]"))) == "DETERMINISTIC(0.5)");
  CHECK(law_of(pnpro(general("Uniform[1, 2]"))) == "UNIFORM(1, 2)");
  CHECK(law_of(pnpro(general("Triangular[1, 2]"))) == "TRIANGLE(1, 1.5, 2)");
  CHECK(law_of(pnpro(general("Erlang[2, 3]"))) == "ERLANG(3, 2)");
  CHECK(law_of(pnpro(general("TruncatedExp[2, 3]"))) ==
        "USERDEFINE(x, (x < 3 ? 1 - exp(-(2 * x)) : 1), 0, 3)");
  CHECK(law_of(pnpro(general("0.25 * R[0, 2] + 0.5 * I[3]"))) ==
        "USERDEFINE(x, 0.25 * max(0, min(x, 2)) + 0.5 * (x < 3 ? 0 : 1), 0, 3)");
}

TEST_CASE("GreatSPN's multisets and guards") {
  const auto unfolded = [](const std::string& guard, const std::string& mult) {
    return arcs_of(pnpro(with_colours(guard, mult)));
  };
  CHECK(unfolded("x in Low", "2{x++} + {x--}") == "t_a: -2*p_b -p_c1; t_b: -p_a -2*p_c1");
  CHECK(unfolded("x !in Low", "{All - x}") == "t_c1: -p_a -p_b");
  CHECK(unfolded("x != b", "N[x == a]{High} + [x != a]{x}") == "t_a: -p_c1; t_c1: -p_c1");
  CHECK(unfolded("CN[x] == 1", "Max[2, N]{Subclass[x]} - S") == "t_b: -p_a -p_b");
  CHECK(unfolded("True", "#p") == "t: -p_a*p_a -p_b*p_b -p_c1*p_c1");
  CHECK(unfolded("x == a &amp;&amp; Card[#p] > 1", "{x}") == "t_a: -p_a if p_a + p_b + p_c1 > 1");
}

TEST_CASE("templates and the choice of a net") {
  const SourcePtr source = make_source(
      "n.pnpro",
      "<project><gspn name='one'><nodes><place name='p' marking='N'/><template name='N' "
      "type='INTEGER' last-binding='3'/></nodes></gspn><measures/><gspn name='two'/></project>");
  Loading given{.overrides = Overrides({{"N", 5}})};
  CHECK(marking_of(gspn::read_pnpro(source, given)) == "p=5");
  CHECK(has_one_warning(given.warnings, "the first of the nets 'one', 'two'; --net"));
  Loading left;
  CHECK(marking_of(gspn::read_pnpro(source, left, "one")) == "p=3");
  CHECK(has_one_warning(left.warnings, "--const N=VALUE"));
  CHECK_THROWS_WITH(gspn::read_pnpro(source, left, "two"), doctest::Contains("no place and no"));
  CHECK_THROWS_WITH(gspn::read_pnpro(source, left, "three"),
                    doctest::Contains("holds 'one', 'two'"));
}

TEST_CASE("faults in a project") {
  check_refusals(
      pnpro,
      {{"<project/>", "holds no net"},
       {project("<template name='N' type='INTEGER'/>"), "needs a value: --const N=VALUE"},
       {project("<place name='p' type='CONTINUOUS'/>"), "places of type 'CONTINUOUS'"},
       {project("<transition name='t' type='CONT'/>"), "transitions of type 'CONT'"},
       {project("<transition name='t' type='EXP' memory='age'/>"), "the attribute 'memory'"},
       {project("<transition name='t' type='EXP' delay='0,5'/>"), "but found ','"},
       {project("<transition name='t' type='EXP' delay='Sin[1]'/>"), "the function 'Sin'"},
       {project("<place name='p' marking='1 +'/>"), "n.pnpro:2:36: error: expected"},
       {project("<place name='p'/>", "<arc tail='p' head='t' kind='INPUT'/>"), "dangling arc"},
       {project("<place name='p' marking='" + repeated("(", 20'000) + "'/>"), "--max-nesting"},
       {project("<color-class name='C' definition='{{a,a}}'/>"), "the colour 'a' twice"},
       {general("Pareto[1, 2]"), "'Pareto' is not supported"},
       {general("2 * x * R[0, 1]"), "a formula in x"},
       {general("2"), "a density must be"},
       {general("R[0, 2]"), "must rise to 1"},
       {with_colours("True", "{All}[@ == a]"), "with '@', are not supported"}});
}

TEST_CASE("a bare & is no escape, though a semicolon follows") {
  CHECK(marking_of(pnpro(project("<place name='p' marking='when True&&True:1; ever 25;'/>"))) ==
        "p=1");
}

TEST_CASE("an interval knows its colours by name") {
  const auto marked = [](const std::string& tokens) {
    return marking_of(pnpro(project(
        "<color-class name='C' definition='c{{9..11}}'/><place name='p' domain='C' marking='" +
        tokens + "'/>")));
  };
  CHECK(marked("{c9} + 2{c11}") == "p_c9=1 p_c10=0 p_c11=2");
  check_refusals(
      marked,
      {{"{c8}", "neither"}, {"{c12}", "neither"}, {"{c09}", "neither"}, {"{c9x}", "neither"}});
}

TEST_CASE("multisets and classes keep to the limits") {
  const auto read = [](const std::string& nodes) {
    Loading loading{.limits = {.unfolded_transitions = 1000, .nesting = 100}};
    return marking_of(gspn::read_pnpro(
        make_source("n.pnpro", project("<color-class name='C' definition='c{{1..2}}'/>" + nodes)),
        loading));
  };
  /// The marking is the last of a chain of constants, in which '@' is the one before.
  const auto chain = [](const std::string& first, const std::string& next, int length) {
    std::string nodes = "<constant name='m0' domain='C' value='" + first + "'/>";
    for (int i = 0; i < length; ++i) {
      nodes += "<constant name='m" + std::to_string(i + 1) + "' domain='C' value='";
      for (const char c : next) nodes += c == '@' ? "m" + std::to_string(i) : std::string(1, c);
      nodes += "'/>";
    }
    return nodes + "<place name='p' domain='C' marking='m" + std::to_string(length) + "'/>";
  };
  CHECK(read(chain("{c1}", "@ + @", 5)) == "p_c1=32 p_c2=0");
  CHECK(read(chain("0", "@ + @", 45)) == "p_c1=0 p_c2=0");
  const std::string large = "<color-class name='L' definition='l{{1..600}}'/>";
  check_refusals(
      read,
      {{chain("{c1}", "@ + @", 45), "--max-unfolded"},
       {chain("{c1}", "@", 200), "--max-nesting"},
       {"<place name='q' domain='C' marking='m60'/>" + chain("{c1}", "@", 120), "--max-nesting"},
       {chain("m3", "@", 3), "in terms of itself"},
       {large + "<color-class name='M' definition='m{{1..600}}'/>", "1000 colours"},
       {large + "<place name='p' domain='L' marking='" + repeated("{All}+", 20) + "0'/>",
        "--max-unfolded"},
       {large + "<color-var name='x' domain='L'/><transition name='t' type='EXP' delay='" +
            repeated("CN[x]+", 20) + "1'/>",
        "operations"}});
}

TEST_CASE("an expression that sharing keeps small is not written out") {
  const gspn::Net net = pnpro(project("<place name='p'/><transition name='t' type='EXP' delay='" +
                                      repeated("Mod[", 40) + "#p" + repeated(", 7]", 40) + "'/>"));
  CHECK_THROWS_WITH(write_gspn(net), doctest::Contains("written out"));
  CHECK_THROWS_WITH(write_grml(net), doctest::Contains("written out"));
}

}  // namespace
}  // namespace cosmos::testing
