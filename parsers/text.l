/* The tokens of nets, automata, HASL and --formula. A word is reserved only where it can begin a
   section or be a path operator, so a place may be called Edges or U. */
%option reentrant prefix="cosmos_text_" 8bit full batch never-interactive warn nodefault
%option noyywrap noinput nounput

%top{
#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "parsers/parse.hpp"
#include "text_parser.hpp"

namespace cosmos::parsers {

using Token = TextParser::token;
using TokenKind = TextParser::token_kind_type;

class TextScanner {
 public:
  TextScanner(TextReader& reader, TokenKind language);
  TextScanner(const TextScanner&) = delete;
  TextScanner& operator=(const TextScanner&) = delete;
  ~TextScanner();

  TokenKind next(Extent& extent);

 private:
  TokenKind scan(void* yyscanner);
  TokenKind word();
  std::optional<TokenKind> path_operator(std::string_view text) const;
  void refuse_unknown_section() const;

  TextReader& reader_;
  TokenKind language_;
  void* flex_ = nullptr;
  std::optional<TokenKind> previous_;
  bool only_parentheses_so_far_ = true;
  std::optional<Extent> outermost_name_;  // Unless a reserved word came after it.
};

}  // namespace cosmos::parsers

#define YY_DECL cosmos::parsers::TokenKind cosmos::parsers::TextScanner::scan(void* yyscanner)
#define YY_USER_ACTION reader_.advance(yyleng);
}

%%

[ \t\r\n\f]+|%[^\r\n]*        {}
[A-Za-z_][A-Za-z0-9_$.]*      return word();
\"([^"\r\n]|\"\")+\"          return Token::QUOTED;
([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? return Token::NUMBER;
"("                           reader_.open_bracket(); return Token::LPAREN;
"["                           reader_.open_bracket(); return Token::LBRACKET;
"{"                           {
                                refuse_unknown_section();
                                reader_.open_bracket();
                                return Token::LBRACE;
                              }
")"                           reader_.close_bracket(); return Token::RPAREN;
"]"                           reader_.close_bracket(); return Token::RBRACKET;
"}"                           reader_.close_bracket(); return Token::RBRACE;
","                           return Token::COMMA;
";"                           return Token::SEMICOLON;
":"                           return Token::COLON;
"#"                           return Token::HASH;
"\\"                          return Token::BACKSLASH;
"?"                           return Token::QUESTION;
"|"|"||"                      return Token::OR;
"&"|"&&"                      return Token::AND;
"!"                           return Token::NOT;
"="|"=="                      return Token::EQ;
"!="                          return Token::NE;
"<"                           return Token::LT;
"<="                          return Token::LE;
">"                           return Token::GT;
">="                          return Token::GE;
"+"                           return Token::PLUS;
"-"                           return Token::MINUS;
"*"                           return Token::TIMES;
"/"                           return Token::DIVIDE;
"^"                           return Token::POWER;
[\xC3-\xD4]                   reader_.refuse_stray_character("; put the name in double quotes");
.                             reader_.refuse_stray_character();
<<EOF>>                       return Token::END;

%%

namespace cosmos::parsers {
namespace {

struct Section {
  std::string_view word;
  TokenKind kind;
  TokenKind language;
};

constexpr std::array<Section, 17> sections{{
    {"NbPlaces", Token::PLACE_COUNT, Token::START_NET},
    {"NbTransitions", Token::TRANSITION_COUNT, Token::START_NET},
    {"PlacesList", Token::PLACE_LIST, Token::START_NET},
    {"TransitionsList", Token::TRANSITION_LIST, Token::START_NET},
    {"Marking", Token::MARKING, Token::START_NET},
    {"Transitions", Token::TRANSITIONS, Token::START_NET},
    {"InArcs", Token::INPUTS, Token::START_NET},
    {"OutArcs", Token::OUTPUTS, Token::START_NET},
    {"InhibitorArcs", Token::INHIBITORS, Token::START_NET},
    {"NbVariables", Token::VARIABLE_COUNT, Token::START_AUTOMATON},
    {"NbLocations", Token::LOCATION_COUNT, Token::START_AUTOMATON},
    {"VariablesList", Token::VARIABLE_LIST, Token::START_AUTOMATON},
    {"LocationsList", Token::LOCATION_LIST, Token::START_AUTOMATON},
    {"InitialLocations", Token::INITIAL_LIST, Token::START_AUTOMATON},
    {"FinalLocations", Token::FINAL_LIST, Token::START_AUTOMATON},
    {"Locations", Token::LOCATIONS, Token::START_AUTOMATON},
    {"Edges", Token::EDGES, Token::START_AUTOMATON},
}};

std::optional<TokenKind> reserved_word(std::string_view text, TokenKind language) {
  if (language != Token::START_NET && language != Token::START_AUTOMATON) return std::nullopt;
  if (text == "const") return Token::CONST;
  if (text == "int") return Token::INT;
  if (text == "double") return Token::DOUBLE;
  for (const Section& section : sections) {
    if (section.language == language && section.word == text) return section.kind;
  }
  return std::nullopt;
}

TextReader read_text(const SourcePtr& source, const Limits& limits, TokenKind language) {
  TextReader reader(source, limits);
  TextScanner scanner(reader, language);
  TextParser(scanner, reader).parse();
  return reader;
}

}  // namespace

TextScanner::TextScanner(TextReader& reader, TokenKind language)
    : reader_(reader), language_(language) {
  if (yylex_init(&flex_) != 0) throw std::bad_alloc();
  yy_scan_bytes(reader.input().data(), static_cast<int>(reader.input().size()), flex_);
}

TextScanner::~TextScanner() { yylex_destroy(flex_); }

TokenKind TextScanner::next(Extent& extent) {
  if (!previous_) return previous_.emplace(language_);
  const TokenKind token = previous_.emplace(scan(flex_));
  only_parentheses_so_far_ &= token == Token::LPAREN;
  extent = token == Token::END ? reader_.end() : reader_.token();
  return token;
}

TokenKind TextScanner::word() {
  const std::string_view text = reader_.text(reader_.token());
  if (language_ == Token::START_PATH) {
    if (const auto kind = path_operator(text)) return *kind;
  } else if (reader_.open_brackets() == 0) {
    if (language_ == Token::START_AUTOMATON && text == "NOTDETERMINISTIC") {
      throw Error(reader_.span(reader_.token()),
                  "NOTDETERMINISTIC automata are not supported; without this word, the first edge "
                  "that matches is taken");
    }
    if (const auto kind = reserved_word(text, language_)) {
      const bool repeats = kind == Token::CONST || kind == Token::INT || kind == Token::DOUBLE ||
                           kind == Token::TRANSITIONS;
      if (!repeats) reader_.require_new_section();
      outermost_name_.reset();
      return *kind;
    }
    outermost_name_ = reader_.token();
    if (language_ == Token::START_NET &&
        (only_parentheses_so_far_ || previous_ == Token::SEMICOLON)) {
      refuse_unknown_section();
    }
  }
  return Token::NAME;
}

std::optional<TokenKind> TextScanner::path_operator(std::string_view text) const {
  const bool follows_operand = previous_ == Token::NAME || previous_ == Token::QUOTED ||
                               previous_ == Token::NUMBER || previous_ == Token::RPAREN ||
                               previous_ == Token::RBRACKET;
  if (text == "U" && follows_operand) return Token::UNTIL;
  if (!only_parentheses_so_far_) return std::nullopt;
  if (text == "F") return Token::EVENTUALLY;
  if (text == "G") return Token::GLOBALLY;
  if (text == "X") return Token::NEXT;
  return std::nullopt;
}

// Otherwise a misspelt section of an automaton would be reported as a faulty formula.
void TextScanner::refuse_unknown_section() const {
  if (reader_.open_brackets() > 0 || !outermost_name_) return;
  std::vector<std::string> known;
  for (const Section& section : sections) {
    if (section.language == language_) known.emplace_back(section.word);
  }
  if (known.empty()) return;
  const std::string name(reader_.text(*outermost_name_));
  throw Error(reader_.span(*outermost_name_),
              "'" + name + "' is not a section of " +
                  (language_ == Token::START_NET ? "a net" : "an automaton") +
                  did_you_mean(name, known));
}

int next_token(Extent& extent, TextScanner& scanner) { return scanner.next(extent); }

NetSyntax parse_net(const SourcePtr& source, const Limits& limits) {
  TextReader reader = read_text(source, limits, Token::START_NET);
  reader.net.constants = std::move(reader.constants);
  return std::move(reader.net);
}

AutomatonSyntax parse_automaton(const SourcePtr& source, const Limits& limits) {
  TextReader reader = read_text(source, limits, Token::START_AUTOMATON);
  reader.automaton.constants = std::move(reader.constants);
  reader.automaton.span = {source, 0, 0};
  return std::move(reader.automaton);
}

std::vector<FormulaSyntax> parse_formulas(const SourcePtr& source, const Limits& limits) {
  return read_text(source, limits, Token::START_FORMULAS).automaton.formulas;
}

PathSyntax parse_path_formula(const SourcePtr& source, const Limits& limits) {
  return read_text(source, limits, Token::START_PATH).path;
}

Expression parse_expression(const SourcePtr& source, const Limits& limits) {
  return read_text(source, limits, Token::START_EXPRESSION).pop();
}

std::string spelling_of(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_word_character = [&](char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  if (!name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_character) &&
      !reserved_word(name, Token::START_NET)) {
    return std::string(name);
  }
  if (name.empty() || name.find_first_of("\r\n") != std::string_view::npos) {
    throw Error("a name that is empty or holds a line break cannot be written in a net file");
  }
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace cosmos::parsers
