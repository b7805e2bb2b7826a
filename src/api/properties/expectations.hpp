// --test: the `// RESULT` comments of a property file, in the convention of PRISM's test suite.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/expr.hpp"
#include "report/report.hpp"

namespace cosmos::api {

/// The expected value in the first comment within `before` whose constants match: in
/// `// RESULT (N=2): 1/3`, the span of `1/3`. Nothing if there is none, or it is `?`.
std::optional<Span> find_expectation(const Span& before, const report::Constants& constants);

/// `evaluate` gives the meaning of an expression, or throws Error.
report::Test judge(const Result& result, const Span& expected,
                   const std::function<Expr(const std::string&)>& evaluate);

}  // namespace cosmos::api
