// Chains at the edge of floating point and of memory. Each gives its closed form, or is refused.
#include "exact_runs.hpp"

namespace cosmos::testing {
namespace {

/// It goes up at the rate `early` below H, and `late` from there on.
constexpr const char* slope_chain = R"(ctmc
const int N;
const int H = 0;
const double early = 1;
const double late = 1;
module slope
  x : [0..N] init 1;
  [] x<N -> (x<H ? early : late) : (x'=x+1);
  [] x>0 -> 1 : (x'=x-1);
endmodule
rewards
  x=0 : 1;
endrewards
)";

}  // namespace

TEST_CASE_FIXTURE(ExactRuns, "the rounding of a model's own numbers decides no verdict") {
  write("coin.pm",
        "dtmc\nmodule m\n  s : [0..2];\n  [] s=0 -> 0.7 : (s'=1) + 1-0.7 : (s'=2);\nendmodule\n");
  const json verdicts = values(
      "coin.pm --prop 'P<=0.3 [ F s=2 ]' --prop 'P>=0.7 [ F s=1 ]' --prop 'P<=0.299999999999 [ F "
      "s=2 ]'");
  CHECK(verdicts[0]["value"].is_null());
  CHECK(verdicts[1]["value"] == true);
  CHECK(verdicts[2]["value"] == false);
}

TEST_CASE_FIXTURE(ExactRuns, "what leaves the range of extended precision is never taken for 0") {
  write("slope.sm", slope_chain);
  CHECK(values("slope.sm --const N=600,late=1e-10 --prop 'P=? [ x>0 U x=N ]'")[0]["high"] > 0);
  // The top is 1e6000 times as likely as the bottom.
  check_values("slope.sm --const N=600,late=1e10 --prop 'S=? [ x=N-1 ]'", {1e-10 * (1 - 1e-10)});
  // Both ends have half of the time, but the middle has 1e-6000 of it.
  check_fails("slope.sm --const N=1200,H=600,early=1e-10,late=1e10 --prop 'S=? [ x=0 ]'",
              {"too stiff"});
  // From the middle, the bottom is as hard to reach as the top.
  check_fails("slope.sm --const N=1200,H=600,early=1e10,late=1e-10 --prop 'R=? [ F x=N ]'",
              {"too stiff"});
}

TEST_CASE_FIXTURE(ExactRuns, "a finite reward that overflows is not called infinite") {
  write("rich.pm",
        "dtmc\nmodule m\n  s : [0..3];\n  [] s<3 -> (s'=s+1);\nendmodule\nrewards true : 1e308; "
        "endrewards\n");
  const json total = values("rich.pm --prop 'R=? [ F s=3 ]'")[0];
  CHECK(total["value"].is_null());
  CHECK(total["low"].get<double>() > 1e308);
}

TEST_CASE_FIXTURE(ExactRuns, "a long row of end components is a fair walk") {
  write("ladder.nm", R"(mdp
module ladder
  x : [0..2000] init 1;
  idle : bool;
  [] x>0 & x<2000 -> (idle'=!idle);
  [] x>0 & x<2000 & !idle -> 0.5 : (x'=x+1) + 0.5 : (x'=x-1);
endmodule
rewards
  true : 1;
endrewards
)");
  check_values("ladder.nm --prop 'Pmax=? [ F x=2000 ]' --prop 'Rmin=? [ F x=0 | x=2000 ]'",
               {1.0 / 2000, 1999});
  CHECK(values("ladder.nm --prop 'R<1e300 [ F x=2000 ]'")[0]["value"] == false);
}

TEST_CASE_FIXTURE(ExactRuns, "a late date costs no step once the chain has settled") {
  write("slope.sm", slope_chain);
  // From the top of two states, the bottom has half of the time, less a quarter of a unit.
  check_values("slope.sm --const N=1 --prop 'R=? [ C<=1e7 ]'", {0.5e7 - 0.25});
  write("ends.sm",
        "ctmc\nmodule m\n  s : [0..2];\n  [] s=0 -> 1 : (s'=1) + 3 : (s'=2);\nendmodule\n");
  check_values("ends.sm --prop 'filter(sum, P=? [ F<=1e8 s=1 ])'", {1.25});
}

TEST_CASE_FIXTURE(ExactRuns, "what a solver takes counts against the memory limit") {
  // Each budget up to the dearer cost is kept.
  write("toll.pm", R"(dtmc
module m
  s : [0..2];
  [cheap] s=0 -> (s'=1);
  [dear] s=1 -> (s'=2);
endmodule
rewards "cost"
  [cheap] true : 1;
  [dear] true : 1e8;
endrewards
)");
  check_fails(R"(toll.pm --prop 'P=? [ F^{rew{"cost"}<=2e8} s=2 ]' --max-memory 100)",
              {"its solution", "limit of 100 MB", "--max-memory"});
}

}  // namespace cosmos::testing
