// PNML, in the standard's words and in those of the editors.
#include "sketches.hpp"

namespace cosmos::testing {
namespace {

gspn::Net pnml(const std::string& body, Loading& loading) {
  return gspn::read_pnml(make_source("n.pnml", "<pnml><net id='n'>" + body + "</net></pnml>"),
                         loading);
}

gspn::Net pnml(const std::string& body) {
  Loading loading;
  return pnml(body, loading);
}

std::string joined(const std::string& arc_rest) {
  return "<place id='p'/><transition id='t'/><arc id='a' source='p' target='t'" + arc_rest +
         "</arc>";
}

std::string timed(const std::string& labels) {
  return "<place id='p'/><transition id='t'>" + labels + "</transition>";
}

std::string with_policy(const std::string& policy) {
  return "<place id='p'/><toolspecific tool='StochasticPetriNet'><property "
         "key='timeUnit'>hours</property><property key='executionPolicy'>" +
         policy + "</property></toolspecific>";
}

TEST_CASE("pages and references are flattened") {
  Loading loading;
  const gspn::Net net = pnml(
      "<page id='g'><arc id='a' source='r1' target='rt'><inscription><text>2</text></inscription>"
      "</arc><referencePlace id='r1' ref='r2'/><referencePlace id='r2' ref='p'/>"
      "<referenceTransition id='rt' ref='t'/><page id='h'><place id='p'><name><text>in box</text>"
      "</name><initialMarking><text>3</text></initialMarking></place></page></page>"
      "<transition id='t'><name><text>tau</text></name></transition>"
      "<transition id='u'><name><text>tau</text></name></transition>",
      loading);
  CHECK(marking_of(net) == "in box=3");
  CHECK(arcs_of(net) == "t: -2*in box; u:");
  CHECK(law_of(net) == "EXPONENTIAL(1)");
  CHECK(has_one_warning(loading.warnings, "2 transitions have no timing"));
}

TEST_CASE("the dialects of arcs") {
  const auto arcs = [](const std::string& rest) { return arcs_of(pnml(joined(rest))); };
  CHECK(arcs(" type='inhibitor'>") == "t: !p");
  CHECK(arcs("><type value='inhibitor'/>") == "t: !p");
  CHECK(arcs("><arctype><text>inhibitor</text></arctype>") == "t: !p");
  CHECK(arcs(" type='tapnInhibitor' inscription='[0,inf)' weight='2'>") == "t: !2*p");
  CHECK(arcs("><type value='test'/>") == "t: if p >= 1");
  CHECK(arcs("><arctype><text>reset</text></arctype>") == "t: -p*p");
  CHECK(arcs("><inscription><value>Default,3</value></inscription>") == "t: -3*p");
  CHECK(arcs("><toolspecific tool='WoPeD'><probability>1.0</probability>"
             "<displayProbabilityOn>false</displayProbabilityOn></toolspecific>") == "t: -p");
}

TEST_CASE("the dialects of timing") {
  const gspn::Net served =
      pnml(timed("<rate><value>2*#(p)</value></rate><timed><value>true</value>"
                 "</timed><infiniteServer><value>true</value></infiniteServer>"));
  CHECK(law_of(served) == "EXPONENTIAL(2 * p)");
  CHECK(served.transitions[0].servers == gspn::infinite_servers);

  const gspn::Net chosen =
      pnml(timed("<rate><value>0.3</value></rate><timed><value>false</value>"
                 "</timed><priority><value>2</value></priority>"));
  CHECK(law_of(chosen) == "IMMEDIATE");
  CHECK(chosen.transitions[0].weight.is(0.3));
  CHECK(chosen.transitions[0].priority == 2);

  CHECK(law_of(pnml(timed("<delay><interval><cn>4</cn><cn>4</cn></interval></delay>"))) ==
        "DETERMINISTIC(4)");
  const gspn::Net mined = pnml(
      timed("<toolspecific tool='StochasticPetriNet'><property key='distributionType'>IMMEDIATE"
            "</property><property key='weight'>3</property></toolspecific>"));
  CHECK(law_of(mined) == "IMMEDIATE");
  CHECK(mined.transitions[0].weight.is(3));
  CHECK(marking_of(pnml(with_policy("race (enabling memory)"))) == "p=0");
}

TEST_CASE("a capacity counts what the firing takes") {
  CHECK(
      arcs_of(pnml("<place id='p'><capacity><value>5</value></capacity></place><transition id='t'/>"
                   "<arc source='p' target='t'/><arc source='t' target='p' inscription='3'/>")) ==
      "t: -p +3*p if p <= 3");
}

TEST_CASE("what PNML cannot mean as a stochastic net is refused by name") {
  check_refusals(
      [](const std::string& body) { return pnml(body); },
      {{joined(" type='transport'>"), "arcs of type 'transport'"},
       {joined(" inscription='[1,3]'>"), "age of tokens"},
       {joined("><inscription><value>Default,1,Red,2</value></inscription>"), "'Red'"},
       {joined("><inscription><text>1,5</text></inscription>"), "not a comma"},
       {joined("><hlinscription/>"), "<hlinscription> is not supported"},
       {timed("<delay><interval><cn>4</cn><cn>9</cn></interval></delay>"), "firing interval"},
       {timed("<toolspecific tool='T'><firingDelay>2</firingDelay></toolspecific>"),
        "'firingDelay' of the tool 'T'"},
       {timed("<toolspecific tool='WoPeD'><time>5</time></toolspecific>"), "'time' of the tool"},
       {timed("<toolspecific tool='StochasticPetriNet' distributionType='EXPONENTIAL'/>"),
        "'EXPONENTIAL' is not supported"},
       {"<transition id='t' urgent='true'/>", "urgent"},
       {"<place id='p' invariant='&lt;= 4'/>", "invariant"},
       {with_policy("race (age memory)"), "'executionPolicy' of the tool"},
       {"", "no place and no transition"},
       {"<declaration/>", "<declaration> is not supported"},
       {"<place id='p'/><arc source='p' target='t'/>", "dangling arc"},
       {"<referencePlace id='a' ref='b'/><referencePlace id='b' ref='a'/>", "leads to no node"}});
}

}  // namespace
}  // namespace cosmos::testing
