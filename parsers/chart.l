/* The tokens of PlantUML's state diagrams. What only affects the picture is dropped here, and what
   would change the behaviour and is not supported is refused. */
%option reentrant noyywrap nounput noinput nodefault never-interactive batch 8bit warn caseless
%option prefix="chart_scan_"
%option extra-type="cosmos::parsers::chart::Reading*"

%{
#include <memory>
#include <new>

#include "chart_parser.hpp"

using Token = cosmos::parsers::chart::Parser::token;

#define YY_USER_ACTION yyextra->advance(yyleng);
#define REFUSE(message) yyextra->refuse(yyextra->token(), message)
#define OPEN(condition) yyextra->opening = yyextra->token(); BEGIN(condition)
%}

/* INITIAL is before the diagram, LINE at the start of a statement, and NODE within one. */
%x LINE NODE TARGET DESCRIPTION LABEL ACTION VALUE LEGEND PROSE SKIN STYLE AFTER

blank      [ \t\f]
newline    \r\n|\r|\n
rest       [^\r\n]*
gap        {blank}|\\[nlr]|\\{newline}
letter     [a-z0-9_]|[\xC3-\xF4][\x80-\xBF]+
name       {letter}+
comment    "/'"([^']|'+[^'/])*'+"/"
style      \[[^\]\r\n*]*\]
direction  left|right|up|down|le?|ri?|u|do?
bend       {style}?{direction}?{style}?
side       {blank}+(top|bottom|left|right|center)
margin     ((left|right|center){blank}+)?(header|footer)
setting    title|caption|{margin}|scale|hide|show|skin|skinparam|mainframe|set|!theme|!pragma
  /* After a keyword, what tells its line from one about a node of that name. */
argument   {blank}+([^-<:. \t\f\r\n]|"<"[^-.\r\n])
action     (?-i:send){gap}|{name}{gap}*":="

%%

<INITIAL>{
{blank}*@startuml{rest}  BEGIN(LINE);
{blank}+|[^\r\n]|{newline}  ;
{blank}*[^@ \t\f\r\n]{rest}  ;
<<EOF>>                  yyextra->refuse({}, "expected a line '@startuml'");
}

<AFTER>{
{blank}*@startuml  REFUSE("a second diagram; put all the charts in one");
{blank}+|[^\r\n]|{newline}  ;
{blank}*[^@ \t\f\r\n]{rest}  ;
}

<LINE,NODE,TARGET,DESCRIPTION,LABEL,ACTION,VALUE>{
{newline}         BEGIN(LINE); return Token::BREAK;
{gap}+|{comment}  ;
"/'"              REFUSE("this comment has no end");
<<EOF>>           yyextra->refuse(yyextra->end(), "expected '@enduml', but the text ends here");
}

<LINE>{
@enduml                                      BEGIN(AFTER); return Token::FINISH;
'{rest}                                      ;
legend{side}*{blank}*/[\r\n]                 OPEN(LEGEND);
skinparam{argument}[^\r\n{]*"{"{blank}*      OPEN(SKIN); yyextra->open_bracket();
"<style>"                                    OPEN(STYLE);
{setting}{argument}{rest}                    ;
(title|caption|{margin}){blank}*:{rest}      ;
(left{blank}+to{blank}+right|top{blank}+to{blank}+bottom){blank}+direction  ;
(title|{margin}){blank}*/[\r\n]              OPEN(PROSE);
note{blank}+[a-z]([^:"#\r\n]|#[^ \t\r\n]*)*  yyextra->add_note(yyextra->token()); OPEN(PROSE);
note{argument}{rest}                         yyextra->add_note(yyextra->token());
{name}{blank}*("."+|-+){blank}*{name}{blank}*/[\r\n]  {
    if (!yyextra->links_note(yyextra->token())) REFUSE("an edge needs an arrow, such as '-->'");
  }
!{name}                                      REFUSE("PlantUML's preprocessor is not supported");
state/{blank}+[^-<:. \t\f\r\n]               BEGIN(NODE); return Token::STATE;
"--"-*|"||"\|*                               BEGIN(NODE); return Token::SEPARATOR;
"}"|end{blank}?state/[ \t\r\n]               return '}';
}

<NODE>as  return Token::AS;

<LINE,NODE,TARGET>{
{name}?"[H"\*?"]"  REFUSE("history nodes are not supported");
"[*]"              if (YY_START == LINE) BEGIN(NODE); return Token::DOT;
{name}             if (YY_START == LINE) BEGIN(NODE); return Token::NAME;
\"[^"\r\n]+\"      if (YY_START == LINE) BEGIN(NODE); return Token::QUOTED;
}

<NODE>{
[-.]+{bend}[-.]*">"|"<"[-.]*{bend}[-.]+  BEGIN(TARGET); return Token::ARROW;
"<<"[^>\r\n]*">>"                        return Token::STEREOTYPE;
"[["[^\]\r\n]*"]]"                       ;
"{"                                      BEGIN(LINE); return '{';
:                                        BEGIN(DESCRIPTION); return ':';
}

<NODE,TARGET>#[^ \t\r\n{<]*[^ \t\r\n{<:]  ;
<TARGET>:  BEGIN(LABEL); return ':';

<DESCRIPTION>{
(entry|exit){blank}*[/:]  REFUSE("entry and exit actions are not supported");
do{blank}*"/"             REFUSE("'do' activities are not supported");
"/"{gap}*defer            REFUSE("deferred events are not supported");
"/"{gap}*{action}         REFUSE("internal transitions are not supported; draw an edge");
{name}|[^\r\n]            ;
}

<LABEL>{
"/"/{gap}*({action}|[\r\n])  BEGIN(ACTION); return Token::SLASH;
[\[\]]                       return yytext[0];
}

<ACTION>{
(?-i:send)  return Token::SEND;
{name}      return Token::NAME;
":="        BEGIN(VALUE); return Token::BECOMES;
"."         return '.';
}

<ACTION,VALUE>;  BEGIN(ACTION); return ';';
<LABEL,VALUE>[^][/;\\ \t\f\r\n]+|[^\r\n]  return Token::WORD;

<LEGEND>{newline}{blank}*end{blank}?legend  {
    yyextra->read_legend({yyextra->opening.end, yyextra->token().begin});
    BEGIN(NODE);
  }
<PROSE>{newline}{blank}*end{blank}?(note|title|header|footer)  BEGIN(NODE);
<STYLE>"</style>"  BEGIN(NODE);
<SKIN>"{"          yyextra->open_bracket();
<SKIN>"}"          yyextra->close_bracket(); if (yyextra->open_brackets() == 0) BEGIN(NODE);

<LEGEND,PROSE,SKIN,STYLE>{
[^\r\n<{}]+|.|\n  ;
<<EOF>>           yyextra->refuse(yyextra->opening, "this block has no end");
}

<LINE,NODE,TARGET,ACTION>.  yyextra->refuse_stray_character();

%%

namespace cosmos::parsers::chart {

int chart_lex(Parser::value_type*, Extent* extent, void* scanner, Reading& in) {
  const int token = yylex(scanner);
  *extent = token == Token::END ? in.end() : in.token();
  if (token == Token::BREAK) extent->end = extent->begin;
  return token;
}

Diagram parse_diagram(const SourcePtr& source, const Limits& limits) {
  Reading in(source, limits);
  yyscan_t scanner = nullptr;
  if (yylex_init_extra(&in, &scanner) != 0) throw std::bad_alloc();
  const std::unique_ptr<void, decltype(&yylex_destroy)> owner(scanner, yylex_destroy);
  yy_scan_bytes(in.input().data(), static_cast<int>(in.input().size()), scanner);
  Parser(scanner, in).parse();
  return std::move(in).finish();
}

}  // namespace cosmos::parsers::chart
