#include "statechart/mailboxes.hpp"

#include <fmt/core.h>

#include <set>

#include "core/suggestion.hpp"

namespace cosmos::statechart {
namespace {

std::set<std::string> rewarded_events(const parsers::prism::File& legend) {
  std::set<std::string> events;
  for (const parsers::prism::Rewards& rewards : legend.rewards) {
    for (const parsers::prism::RewardItem& item : rewards.items) {
      if (item.action) events.insert(item.action->text);
    }
  }
  return events;
}

}  // namespace

Mailboxes::Mailboxes(const syntax::Diagram& diagram, const Hierarchy& hierarchy, Model& model,
                     Warnings& warnings) {
  for (const NodeId chart : hierarchy.charts()) charts_[hierarchy.nodes()[chart].name.text] = chart;
  for (const syntax::Arrow& arrow : diagram.arrows) {
    const NodeId chart = hierarchy.chart_of(arrow);
    const auto& [event, span] = arrow.label.event;
    if (!event.empty()) mailboxes_[{chart, event}].awaited = span;
    for (const syntax::Send& send : arrow.label.sends) {
      mailboxes_[address_of(send, chart)].sent = send.event.span;
    }
  }
  const std::set<std::string> rewarded = rewarded_events(diagram.legend);
  for (auto& [address, mailbox] : mailboxes_) {
    const std::string& chart = hierarchy.nodes()[address.first].name.text;
    const std::string& event = address.second;
    const std::string whose = charts_.size() > 1 ? fmt::format(" of '{}'", chart) : "";
    if (!mailbox.sent) {
      warnings.add(*mailbox.awaited,
                   fmt::format("the event '{}'{} is awaited, but never sent", event, whose));
    } else if (!mailbox.awaited && !rewarded.contains(event)) {
      warnings.add(*mailbox.sent,
                   fmt::format("the event '{}'{} is sent, but never awaited", event, whose));
    } else {
      mailbox.variable = static_cast<VariableId>(model.variables.size());
      model.variables.push_back({.name = fmt::format("{}.{}", chart, event),
                                 .type = Type::boolean,
                                 .high = 1,
                                 .span = *mailbox.sent,
                                 .value_names = {"", "pending"}});
    }
  }
}

Mailboxes::Address Mailboxes::address_of(const syntax::Send& send, NodeId sender) const {
  const auto& [name, span] = send.chart;
  if (name.empty()) return {sender, send.event.text};
  if (const auto found = charts_.find(name); found != charts_.end()) {
    return {found->second, send.event.text};
  }

  const bool is_one_chart = charts_.size() == 1 && charts_.contains("chart");
  throw Error(span, fmt::format("unknown chart '{}'{}", name,
                                is_one_chart ? "; a diagram with edges at the top level is a "
                                               "single chart, so name the event alone"
                                             : suggestion_for(name, std::views::keys(charts_))));
}

Expr Mailboxes::is_pending(NodeId chart, const std::string& event) const {
  const std::optional<VariableId> variable = mailboxes_.at({chart, event}).variable;
  return variable ? Expr::leaf(Op::variable, Type::boolean, *variable) : Expr::boolean(false);
}

std::map<std::string, Expr> Mailboxes::pending_anywhere() const {
  std::map<std::string, std::vector<Expr>> by_event;
  for (const auto& entry : mailboxes_) {
    const auto& [chart, event] = entry.first;
    by_event[event].push_back(is_pending(chart, event));
  }
  std::map<std::string, Expr> pending;
  for (const auto& [event, places] : by_event) pending[event] = Expr::make(Op::logical_or, places);
  return pending;
}

std::optional<VariableId> Mailboxes::variable_of(const syntax::Send& send, NodeId sender) const {
  return mailboxes_.at(address_of(send, sender)).variable;
}

std::vector<VariableId> Mailboxes::variables() const {
  std::vector<VariableId> all;
  for (const auto& entry : mailboxes_) {
    if (entry.second.variable) all.push_back(*entry.second.variable);
  }
  return all;
}

}  // namespace cosmos::statechart
