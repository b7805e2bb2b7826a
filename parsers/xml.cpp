// pugixml parses a copy of the file in place, so a pointer into the tree gives a place in the file.
#include "parsers/xml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <pugixml.hpp>

#include "parsers/nesting.hpp"

namespace cosmos::parsers {

struct XmlStorage {
  SourcePtr source;
  std::string buffer;
  pugi::xml_document document;

  pugi::xml_parse_result parse(SourcePtr text, pugi::xml_encoding encoding) {
    source = std::move(text);
    // The parser overwrites the last byte.
    buffer = source->text + '\n';
    constexpr unsigned options =
        pugi::parse_default | pugi::parse_trim_pcdata | pugi::parse_fragment;
    return document.load_buffer_inplace(buffer.data(), buffer.size(), options, encoding);
  }

  [[nodiscard]] Span span_at(const char* first, std::size_t size) const {
    const auto begin = static_cast<std::uint32_t>(first - buffer.data());
    return {source, begin, static_cast<std::uint32_t>(begin + size)};
  }

  /// Requires a pointer into the buffer.
  [[nodiscard]] XmlText text_at(const char* characters) const {
    const std::string_view whole = characters;
    XmlText text{whole, span_at(characters, whole.size())};
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t end = whole.find_last_not_of(blanks) + 1;
    const std::size_t begin = std::min(whole.find_first_not_of(blanks), end);
    return {whole.substr(begin, end - begin), text.part(begin, end)};
  }
};

namespace {

pugi::xml_node pugi_node(void* node) {
  return pugi::xml_node(static_cast<pugi::xml_node_struct*>(node));
}

std::string utf8_of_latin1(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0U | byte >> 6U);
    text += static_cast<char>(byte < 0x80 ? byte : byte & 0xBFU);
  }
  return text;
}

/// Of the escape that `text` begins with, or 0: pugixml keeps any other '&' as it is.
std::size_t escape_length(std::string_view text) {
  if (!text.starts_with('&')) return 0;
  for (const std::string_view named : {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"}) {
    if (text.starts_with(named)) return named.size();
  }
  if (!text.starts_with("&#")) return 0;
  const std::size_t end = text.starts_with("&#x")
                              ? text.find_first_not_of("0123456789abcdefABCDEF", 3)
                              : text.find_first_not_of("0123456789", 2);
  return end < text.size() && text[end] == ';' ? end + 1 : 0;
}

/// Finds the faults that pugixml lets pass, and nesting past the limit.
class XmlChecker : public pugi::xml_tree_walker {
 public:
  XmlChecker(const XmlStorage& storage, const Limits& limits)
      : storage_(storage), nesting_limit_(limits.nesting) {}

  bool for_each(pugi::xml_node& node) override {
    if (node.type() != pugi::node_element) {
      if (depth() > 0) return true;
      throw Error(storage_.span_at(node.value(), 1), "malformed XML: text outside any element");
    }
    const XmlElement element(&storage_, node.internal_object());
    if (depth() == 0 && node.previous_sibling()) {
      throw Error(element.span(), "malformed XML: a second root element");
    }
    if (depth() >= nesting_limit_) refuse_nesting(element.span(), nesting_limit_);
    names_.clear();
    for (const pugi::xml_attribute attribute : node.attributes()) {
      names_.emplace_back(attribute.name());
    }
    std::ranges::sort(names_);
    if (const auto twice = std::ranges::adjacent_find(names_); twice != names_.end()) {
      throw Error(element.span(), fmt::format("malformed XML: '{}' is given twice", *twice));
    }
    return true;
  }

 private:
  const XmlStorage& storage_;
  std::int64_t nesting_limit_;
  std::vector<std::string_view> names_;
};

}  // namespace

Span XmlText::part(std::size_t begin, std::size_t end) const {
  if (!span.source) return span;
  const std::string& file = span.source->text;
  std::size_t in_file = span.begin;
  std::size_t in_value = 0;
  const auto advance_to = [&](std::size_t goal) {
    for (; in_value < goal && in_file < file.size(); ++in_value, ++in_file) {
      if (file[in_file] == '\r' && file[in_file + 1] == '\n') ++in_file;
      const std::size_t length = escape_length(std::string_view(file).substr(in_file));
      if (length == 0) continue;
      in_file += length - 1;
      while (in_value + 1 < value.size() && !starts_character(value[in_value + 1])) ++in_value;
    }
    return static_cast<std::uint32_t>(in_file);
  };
  const std::uint32_t first = advance_to(begin);
  return {span.source, first, advance_to(end)};
}

double XmlText::number() const {
  const std::string_view digits = value.substr(value.starts_with('+') ? 1 : 0);
  double result = 0;
  const auto [rest, fault] = std::from_chars(digits.begin(), digits.end(), result);
  if (fault == std::errc() && rest == digits.end() && !std::isnan(result)) return result;
  const bool has_comma = fault == std::errc() && rest != digits.end() && *rest == ',';
  throw Error(span, fmt::format("expected a number, but found '{:.40}'{}", value,
                                has_comma ? "; write a decimal point, not a comma" : ""));
}

bool XmlText::truth() const {
  if (is_among(value, {"true", "True", "TRUE", "1"})) return true;
  if (is_among(value, {"false", "False", "FALSE", "0"})) return false;
  throw Error(span, fmt::format("expected true or false, but found '{:.40}'", value));
}

std::string_view XmlElement::tag() const {
  const std::string_view name = pugi_node(node_).name();
  return name.substr(name.find(':') + 1);
}

Span XmlElement::span() const {
  Span span = storage_->span_at(pugi_node(node_).name() - 1, 0);
  span.end = static_cast<std::uint32_t>(span.source->text.find('>', span.begin) + 1);
  return span;
}

XmlText XmlElement::text() const {
  std::optional<XmlText> found;
  for (const pugi::xml_node piece : pugi_node(node_)) {
    if (piece.type() == pugi::node_element || *piece.value() == '\0') continue;
    XmlText text = storage_->text_at(piece.value());
    if (found) throw Error(text.span, fmt::format("unexpected text '{:.40}'", text.value));
    found = std::move(text);
  }
  return found ? *std::move(found) : XmlText{"", span()};
}

std::vector<XmlElement> XmlElement::children() const {
  std::vector<XmlElement> elements;
  for (const pugi::xml_node node : pugi_node(node_)) {
    if (node.type() == pugi::node_element) elements.emplace_back(storage_, node.internal_object());
  }
  return elements;
}

std::optional<XmlElement> XmlElement::child(std::string_view tag) const {
  std::optional<XmlElement> found;
  for (const XmlElement& element : children()) {
    if (element.tag() != tag) continue;
    if (found) {
      throw Error(element.span(), fmt::format("<{}> is given twice", tag),
                  {{found->span(), "it is first given here"}});
    }
    found = element;
  }
  return found;
}

std::optional<XmlText> XmlElement::attribute(const char* name) const {
  const pugi::xml_attribute found = pugi_node(node_).attribute(name);
  if (!found) return std::nullopt;
  return storage_->text_at(found.value());
}

XmlText XmlElement::required(const char* name) const {
  if (auto found = attribute(name)) return *std::move(found);
  throw Error(span(), fmt::format("<{}> needs '{}'", tag(), name));
}

std::string_view XmlElement::value(const char* name) const {
  return pugi_node(node_).attribute(name).value();
}

std::vector<std::string_view> XmlElement::attribute_names() const {
  std::vector<std::string_view> names;
  for (const pugi::xml_attribute attribute : pugi_node(node_).attributes()) {
    names.emplace_back(attribute.name());
  }
  return names;
}

XmlDocument::XmlDocument(const SourcePtr& source, const Limits& limits)
    : storage_(std::make_shared<XmlStorage>()) {
  pugi::xml_parse_result result = storage_->parse(source, pugi::encoding_auto);
  if (result.encoding == pugi::encoding_latin1) {
    // Messages quote the file, so they need the converted text that pugixml keeps to itself.
    result = storage_->parse(make_source(source->name, utf8_of_latin1(source->text)),
                             pugi::encoding_utf8);
  }
  if (!result) {
    const auto last = storage_->source->text.find_last_not_of(" \t\r\n") + 1;
    const auto offset = static_cast<std::uint32_t>(std::min<std::size_t>(result.offset, last));
    std::string fault = result.description();
    fault[0] = static_cast<char>(std::tolower(fault[0]));
    throw Error({storage_->source, offset, offset}, "malformed XML: " + fault);
  }
  XmlChecker checker(*storage_, limits);
  storage_->document.traverse(checker);
  if (!storage_->document.document_element()) {
    throw Error({storage_->source, 0, 0}, "malformed XML: the file holds no element");
  }
}

XmlElement XmlDocument::root(std::string_view tag, std::string_view format) const {
  const XmlElement root(storage_.get(), storage_->document.document_element().internal_object());
  if (root.tag() == tag) return root;
  throw Error(root.span(),
              fmt::format("a {} file begins with <{}>, not <{}>", format, tag, root.tag()));
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

}  // namespace cosmos::parsers
