// Expressions, declarations, and the messages for files that break the rules.
#include <doctest/doctest.h>

#include "study.hpp"

namespace cosmos::prism::test {
namespace {

std::string with_commands(const std::string& commands, const std::string& type = "dtmc") {
  return type + "\nmodule m\n x : [0..2];\n" + commands + "\nendmodule\n";
}
Model idle() { return model_of(with_commands("")); }

TEST_CASE("operators have PRISM's precedence and types") {
  check_values(idle(), {{"2^3^2", 512},
                        {"-2^2", 4},
                        {"2^-1.0", 0.5},
                        {"7-2-1", 4},
                        {"12/2/3*5", 10},
                        {"22/8", 2.75},
                        {"1+2*3", 7},
                        {".5+1.+1e1+2.5E-1", 11.75},
                        {"-2147483648", -2147483648.0},
                        {"!1=2", 1},
                        {"1<2=true", 1},
                        {"true|false&false", 1},
                        {"false=>false=>false", 1},
                        {"false<=>true=>true", 1},
                        {"false?1:true?2:3", 2},
                        {"mod(-2,5)", 3},
                        {"mod(floor(7.5),ceil(3.5))", 3},
                        {"round(-1.5)+round(2.5)", 2},
                        {"log(8,2)", 3},
                        {"func(max,1,5,2)+min(4)", 9},
                        {"x=0|pow(2,x-1)>0", 1},
                        {"x>0?mod(1,x):7", 7}});
}

TEST_CASE("a badly typed or faulty expression is refused") {
  for (const auto& [property, words] : std::map<std::string, std::string>{
           {"1+true", "props:1:3: error: expected a number, but this is a Boolean"},
           {"x&true", "expected a Boolean, but this is an integer"},
           {"x=true", "expected a number"},
           {"mod(4/2,2)", "expected an integer, but this is a real number"},
           {"pow(2,-1)", "negative exponent"},
           {"65536*65536", "overflow"},
           {"2147483648", "does not fit"},
           {"0/0", "not a number"},
           {"flor(1.5)", "did you mean 'floor'"},
           {"pow(1)", "takes two arguments"},
           {"x y", "props:1:3"},
           {"P=? [ F x=1", "the text ends here"},
           {"x @", "stray character '@'"}}) {
    CHECK_MENTIONS(property_error(idle(), property), words);
  }
}

TEST_CASE("constants may come in any order, and from the user") {
  const std::string text = "const a = b + 1; const int b; rate r = a / 2; const bool on;";
  const Model model = model_of(text + with_commands(""), {{"b", 2}, {"on", 1}});
  check_values(model, {{"a", 3}, {"r", 1.5}, {"on", 1}});
  CHECK(model_of("const a = 1;" + with_commands(""), {{"a", 5}}).definitions.at("a").is(5));
  CHECK_MENTIONS(model_error(text + with_commands("")), "constants 'b', 'on'");
  CHECK_MENTIONS(model_error(text + with_commands(""), {{"b", 0.5}}), "must be an integer");
  CHECK_MENTIONS(model_error(text + with_commands(""), {{"on", 2}}), "must be true or false");
}

TEST_CASE("a faulty model is refused with the cause") {
  const std::string m = with_commands("");
  for (const auto& [text, words] : std::vector<std::pair<std::string, std::string>>{
           {"dtmc", "no module"},
           {"dtmc " + m, "a second model type"},
           {"pta " + m, "the model type 'pta' is not supported"},
           {"observables x endobservables " + m, "pomdp"},
           {with_commands("c : clock;"), "clocks"},
           {with_commands("[] true -> [0.1,0.2] : true;"), "interval probabilities"},
           {m + "const a = b; const b = a;", "in terms of itself"},
           {m + "formula f = f + 1;", "in terms of itself"},
           {m + "const a = x;", "must not depend on the state"},
           {m + "const int a = 4/2;", "expected an integer"},
           {m + "const x = 1;", "'x' is declared twice"},
           {m + "label \"init\" = true;", "built in"},
           {m + "global g : [2..1];", "is empty"},
           {m + "global g : [0..1] init 2;", "outside its range [0..1]"},
           {m + "global g : bool init true; init true endinit", "cannot have an initial value"},
           {m + "module n [] true -> (x'=1); endmodule", "belongs to 'm'"},
           {m + "module n = m [y=z] endmodule", "must rename the variable 'x'"},
           {m + "module n = k [x=y] endmodule", "unknown module 'k'"},
           {m + "rewards [go] true : 1; endrewards", "unknown action 'go'"},
           {with_commands("[] xx=0 -> true;"), "model:4:4: error: unknown name 'xx'"},
           {with_commands("[] true -> (x'=1) & (x'=2);"), "updated twice"},
           {with_commands("[] true -> (x'=x/1);"), "expected an integer"},
           {with_commands("[] true -> 0.5 : true + 0.4 : (x'=1);"), "sum to 0.9"},
           {with_commands("[] true -> -1 : true;", "ctmc"), "the rate is -1"},
           {with_commands("[] true -> 1/0 : true;", "ctmc"), "the rate is inf"},
           {with_commands("[a] true -> (g'=true);") +
                "global g : bool; module n [a] true -> true; endmodule",
            "cannot update the global variable 'g'"}}) {
    CHECK_MENTIONS(model_error(text), words);
  }
}

TEST_CASE("a command that can never run is not held to the rules") {
  CHECK(model_of(with_commands("[] x>2 -> 0.5 : (x'=9);")).events.empty());
}

TEST_CASE("faults that depend on the state name the command") {
  const auto fault = [](const std::string& command, const std::string& type) {
    return property_error(model_of(with_commands(command, type)), "P=? [ F<=50 x=2 ]");
  };
  CHECK_MENTIONS(fault("[] true -> (x'=x+3);", "dtmc"), "model:4:");
  CHECK_MENTIONS(fault("[] true -> 0.5 : (x'=1) + x : true;", "dtmc"), "model:4:");
  CHECK_MENTIONS(fault("[] true -> x-1 : (x'=1);", "ctmc"), "model:4:");
  CHECK_MENTIONS(fault("[] (x+65536)*65536>0 -> (x'=2);", "dtmc"), "overflow");
}

TEST_CASE("files are read as editors save them") {
  const Model model = model_of(
      "\xEF\xBB\xBFprobabilistic\r\n// d\xC3\xA9lai, d\xE9lai\r\nmodule m\r\n\tx : [0..1];\r\n"
      "\t[] x=0 -> 0.25 : (x ' = 1) + 0.75 : true;\r\nendmodule // no final newline");
  const SimulationPlan plan = plan_of(
      model, "const k = 1;\r\n\"a\": P=? [ X // why\r\n\tx=k ]\r\n(1 +\r\n2)\r\n\"a\" // end");
  REQUIRE(plan.answers.size() == 3);
  CHECK(plan.query.formulas.at(0).text == "P=? [ X x=k ]");
  CHECK(std::get<double>(plan.answers[1]) == 3);
  check_values(model, {{"P=? [ X x=1 ]", 0.25}});
}

TEST_CASE("a long sum is not nesting, but a chain of formulas is") {
  std::string sum = "x";
  for (int i = 0; i < 30'000; ++i) sum += "+x-1";
  check_values(idle(), {{sum, -30'000}});

  std::string chain = with_commands("") + "formula f0 = x;";
  for (int i = 1; i < 6000; ++i) {
    chain += "formula f" + std::to_string(i) + " = 1 - f" + std::to_string(i - 1) + ";";
  }
  CHECK_MENTIONS(model_error(chain), "--max-nesting");
  for (const char opening : {'(', '!', '-'}) {
    CHECK_MENTIONS(property_error(idle(), std::string(20'000, opening)), "--max-nesting");
  }
}

}  // namespace
}  // namespace cosmos::prism::test
