// The page, in headless Chromium.
#include "explained.hpp"
#include "program/browser.hpp"

namespace cosmos::testing {
namespace {

/// Clicks each collapsed component in turn, and then the heading of the first.
constexpr const char* clicking_script = R"(
const seen = { masses: [] };
const note = () => seen.masses.push(Number(document.getElementById("mass").textContent));
const collapsed = () => document.querySelector(".collapsed");
for (note(); collapsed(); note()) collapsed().click();
seen.text = document.getElementById("rows").textContent;
seen.arrows = document.querySelectorAll("#arcs path").length;
seen.images = document.images.length;
document.querySelector(".component > button").click();
note();
return seen;)";

class Browsed : public Explained {
 public:
  [[nodiscard]] json clicked_through(const std::string& arguments) const {
    REQUIRE(explain(arguments + " --output page.html").status == 0);
    const Visit visit = browse(read("page.html"), clicking_script);
    REQUIRE(visit.complaints == "");
    return visit.seen;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Browsed, "on the page, a click expands a component and the mass follows" *
                               doctest::test_suite("needs browser") *
                               doctest::skip(!has_browser())) {
  const json seen = clicked_through(nested_bound);
  const std::vector masses{1861.0 / 2617, 0.9 * 120 / 241, 108.0 / 325, 108.0 / 325, 1861.0 / 2617};
  REQUIRE(seen["masses"].size() == masses.size());
  for (std::size_t i = 0; i < masses.size(); ++i) {
    CHECK(seen["masses"][i] == doctest::Approx(masses[i]).epsilon(1e-6));
  }
  CHECK(seen["arrows"] == 5);

  const json odd = clicked_through("odd.pnml --prop 'P<=0.5 [ F done=1 ]'");
  CHECK(odd["images"] == 0);
  for (const char* name :
       {"</script><!--", R"(a"b\n&lt;)", "<img src=x onerror=alert(1)>", "=1+1"}) {
    CHECK_MESSAGE(holds(odd["text"], name), name);
  }
}

TEST_CASE_FIXTURE(Browsed, "a request and an error on the page are noticed" *
                               doctest::test_suite("needs browser") *
                               doctest::skip(!has_browser())) {
  REQUIRE(explain(std::string(nested_bound) + " --output page.html").status == 0);
  const Visit visit =
      browse(read("page.html") + "<img src=absent.png><script>undeclared()</script>", "return 1;");
  CHECK(holds(visit.complaints, "absent.png"));
  CHECK(holds(visit.complaints, "undeclared"));
}

}  // namespace cosmos::testing
