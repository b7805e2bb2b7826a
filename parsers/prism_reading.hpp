// What the PRISM scanner and grammar share: the file so far, and the makers of its nodes.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "parsers/prism_syntax.hpp"
#include "parsers/scanning.hpp"

namespace cosmos::parsers::prism {

/// The braces of `P=? [ F goal {states}{max} ]`.
struct OldFilter {
  Node states;
  std::vector<Name> optima;
};

class Reading : public Scanning {
 public:
  using Scanning::Scanning;

  /// Without its quotes, or the prime of an update.
  [[nodiscard]] Name name(Extent extent) const;
  [[nodiscard]] Node leaf(Node::Kind kind, Extent extent, double number = 0) const;
  /// A statechart's `in(node)`, which means what `"node"` does.
  [[nodiscard]] Node active_node(Extent extent) const;
  [[nodiscard]] Node with_operands(Node::Kind kind, Extent extent, std::string text,
                                   std::vector<Node> operands) const;

  template <class... Nodes>
  [[nodiscard]] Node node(Node::Kind kind, Extent extent, std::string text,
                          Nodes&&... operands) const {
    std::vector<Node> all;
    all.reserve(sizeof...(operands));
    (all.push_back(std::forward<Nodes>(operands)), ...);
    return with_operands(kind, extent, std::move(text), std::move(all));
  }

  template <class... Nodes>
  [[nodiscard]] Node operation(Op op, Extent extent, Nodes&&... operands) const {
    Node result = node(Node::Kind::operation, extent, "", std::forward<Nodes>(operands)...);
    result.op = op;
    return result;
  }

  /// An operator waits for its last operand, until its node is `closed`.
  void open_operator(Extent extent) { require_depth(++open_operators_, extent); }
  [[nodiscard]] Node closed(Node node) {
    --open_operators_;
    return node;
  }
  [[nodiscard]] Node bound(Op comparison, Extent extent, Node limit) const;
  /// Extends `left` if it is such a chain already.
  [[nodiscard]] Node chain(Op op, Extent extent, Node left, Node right) const;
  [[nodiscard]] Node difference(Extent extent, Node left, Node right) const;
  /// The "min" or "max" in the operator's own name, or written apart from it.
  [[nodiscard]] std::string optimum(Extent keyword, const Name& apart) const;
  [[nodiscard]] Node filtered(Node measure, OldFilter filter, Extent extent) const;
  /// Extends `left` likewise.
  [[nodiscard]] Process composed(Process::Kind kind, Extent extent, Process left,
                                 std::optional<Process> right) const;

  /// `extent` has the outer parentheses, which the node's own span lacks.
  void add_property(Name name, Node value, Extent extent);
  void set_type(ModelType type, Extent extent);
  void require_first(bool seen_before, Extent extent, const std::string& what) const;
  [[noreturn]] void refuse(Extent extent, const std::string& message) const;
  /// A name stands where a declaration should begin.
  [[noreturn]] void refuse_declaration(Extent extent) const;
  /// As `refuse_token`, without listing the many keywords that an expression may hold.
  [[noreturn]] void refuse_in_short(Extent found, std::vector<std::string> expected) const;

  File file;

 private:
  std::int64_t open_operators_ = 0;
};

}  // namespace cosmos::parsers::prism
