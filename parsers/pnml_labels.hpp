// What the labels of PNML nodes and arcs mean, in the dialects of the common editors.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "parsers/symmetric_syntax.hpp"
#include "parsers/xml.hpp"

namespace cosmos::parsers {

/// The text of a label, given as an attribute or as an element, unless it is absent or blank.
std::optional<XmlText> pnml_label(const XmlElement& owner, const char* name);

/// The <toolspecific> section that we write, which holds GrML attributes.
std::optional<XmlElement> own_section(const XmlElement& owner);

/// It is an error if the section of another tool seems to change behaviour.
void refuse_behaviour_within(const XmlElement& element, std::string_view tool);
/// It is an error if the element has a label that is not `known` and not about drawing, or the
/// section of another tool that seems to change behaviour.
void refuse_other_labels(const XmlElement& owner, std::initializer_list<std::string_view> known);

/// A marking or an inscription.
Expression pnml_count(const XmlText& text, const Limits& limits);

/// Nothing if it has no timing. Its name is left to the caller.
std::optional<ColouredTransitionSyntax> pnml_timing(const XmlElement& transition,
                                                    const Limits& limits);

struct PnmlArc {
  enum class Kind : std::uint8_t { normal, inhibitor, test, reset };
  Kind kind = Kind::normal;
  Expression weight;
};
PnmlArc pnml_arc(const XmlElement& arc, const Limits& limits);

}  // namespace cosmos::parsers
