/* PRISM's modelling and property languages, which share their expressions. The first token, made
   up by the scanner, says which of the two is read, or which part of a statechart. Actions only
   build located trees. */
%require "3.8"
%language "c++"
%define api.namespace {cosmos::parsers::prism}
%define api.parser.class {Parser}
%define api.prefix {prism_}
%define api.value.type variant
%define api.value.automove
%define api.location.type {cosmos::parsers::Extent}
%define parse.error custom
%define parse.lac full
%locations
%param {Tokens& tokens}
%parse-param {Reading& in}
%expect 0

%code requires {
#include "parsers/prism_reading.hpp"

namespace cosmos::parsers::prism {
class Tokens;
}
}

%code provides {
namespace cosmos::parsers::prism {
int prism_lex(Parser::value_type* value, Extent* extent, Tokens& tokens);
}
}

%code {
using Kind = cosmos::parsers::prism::Node::Kind;
using Composition = cosmos::parsers::prism::Process::Kind;
}

%token END 0 "the end"
%token READ_MODEL READ_PROPERTIES READ_LEGEND READ_EXPRESSION
%token ACTIVE "'in'"
%token BREAK "a new line"
%token <double> INTEGER "an integer" REAL "a number"
%token NAME "a name" FUNCTION "a function" PRIMED "an update such as x'" QUOTED "a quoted name"
%token REWARDS_NAME "the name of the rewards"
%token DTMC "'dtmc'" CTMC "'ctmc'" MDP "'mdp'" CONST "'const'" OLD_DOUBLE "'rate'"
%token INT "'int'" DOUBLE "'double'" BOOL "'bool'" FORMULA "'formula'" LABEL "'label'"
%token GLOBAL "'global'" MODULE "'module'" ENDMODULE "'endmodule'" INIT "'init'"
%token ENDINIT "'endinit'" REWARDS "'rewards'" ENDREWARDS "'endrewards'" SYSTEM "'system'"
%token ENDSYSTEM "'endsystem'" TRUE "'true'" FALSE "'false'" FUNC "'func'" FILTER "'filter'"
%token P "'P'" S "'S'" T "'T'" R "'R'" R_OPTIMUM "'Rmin'" QUANTIFIER "'A'"
%token X "'X'" F "'F'" G "'G'" U "'U'" W "'W'" C "'C'" I "'I'"
%token ARROW "'->'" DOTS "'..'" IMPLIES "'=>'" IFF "'<=>'" NE "'!='" LE "'<='" GE "'>='"
%token PARALLEL "'||'" INTERLEAVED "'|||'"

%nonassoc U W R
%precedence X
%precedence '?'
%right IMPLIES
%left IFF
%left '|'
%left '&'
%precedence '!'
%left '=' NE
%left '<' LE '>' GE
%precedence LIMIT
%left '+' '-'
%left '*' '/'
%right '^'
%precedence NEGATE

%type <Node> expr atom limit limit_atom call value initial
%type <Node> time_bound reward_bound bound query structure chosen_structure reward_body
%type <std::vector<Node>> arguments
%type <cosmos::Op> relation
%type <cosmos::Type> constant_type
%type <Name> name optional_name rewards_name
%type <std::vector<Name>> names optima
%type <std::string> filter_name
%type <OldFilter> old_filter
%type <Variable> variable
%type <Module> body
%type <Command> command
%type <std::vector<Branch>> branches weighted
%type <std::vector<Definition>> update assignments
%type <Definition> assignment
%type <std::vector<Renaming>> renamings action_renamings
%type <std::vector<RewardItem>> reward_items
%type <Process> process process_atom

%%

file:
  READ_MODEL model
| READ_PROPERTIES property_file
| READ_LEGEND legend
| READ_EXPRESSION expr { in.add_property({}, $2, @2); };

name: NAME { $$ = in.name(@1); };
optional_name: %empty { $$ = {}; } | name;
names: name { $$.push_back($1); } | names ',' name { $$ = $1; $$.push_back($3); };

/* Declarations of both languages */

declaration:
  constant_type name value ';'  { in.file.constants.push_back({$2, $1, $3}); }
| FORMULA name '=' expr ';'     { in.file.formulas.push_back({$2, $4}); }
| LABEL QUOTED '=' expr ';'     { in.file.labels.push_back({in.name(@2), $4}); };

constant_type:
  CONST         { $$ = Type::integer; }
| CONST INT     { $$ = Type::integer; }
| CONST DOUBLE  { $$ = Type::real; }
| CONST BOOL    { $$ = Type::boolean; }
| OLD_DOUBLE    { $$ = Type::real; }
| CONST OLD_DOUBLE { $$ = Type::real; };

value: %empty { $$ = {}; } | '=' expr { $$ = $2; };

/* Models */

model: %empty | model model_item;

model_item:
  declaration
| DTMC             { in.set_type(ModelType::dtmc, @1); }
| CTMC             { in.set_type(ModelType::ctmc, @1); }
| MDP              { in.set_type(ModelType::mdp, @1); }
| NAME             { in.refuse_declaration(@1); }
| global_or_rewards
| MODULE name body ENDMODULE { in.file.modules.emplace_back($3).name = $2; }
| MODULE name '=' name '[' renamings ']' ENDMODULE
    { in.file.modules.push_back({.name = $2, .original = $4, .renamings = $6}); }
| INIT expr ENDINIT
    { in.require_first(in.file.initial_states.is_present(), @1, "'init ... endinit'");
      in.file.initial_states = $2; }
| SYSTEM process ENDSYSTEM
    { in.require_first(in.file.system.has_value(), @1, "'system ... endsystem'");
      in.file.system = $2; };

global_or_rewards:
  GLOBAL variable { in.file.globals.push_back($2); }
| REWARDS rewards_name reward_items ENDREWARDS { in.file.rewards.push_back({$2, $3}); };

legend:
  %empty
| legend declaration
| legend global_or_rewards
| legend variable { in.file.globals.push_back($2); };

renamings:
  name '=' name                { $$.push_back({$1, $3}); }
| renamings ',' name '=' name  { $$ = $1; $$.push_back({$3, $5}); };

body:
  %empty         { $$ = {}; }
| body variable  { $$ = $1; $$.variables.push_back($2); }
| body command   { $$ = $1; $$.commands.push_back($2); };

variable:
  name ':' '[' expr DOTS expr ']' initial ';'  { $$ = {$1, Type::integer, $4, $6, $8}; }
| name ':' INT initial ';'                     { $$ = {$1, Type::integer, {}, {}, $4}; }
| name ':' BOOL initial ';'                    { $$ = {$1, Type::boolean, {}, {}, $4}; };

initial: %empty { $$ = {}; } | INIT expr { $$ = $2; };

command: '[' optional_name ']' expr ARROW branches ';' { $$ = {$2, $4, $6, in.span(@$)}; };

branches:
  update    { $$.push_back({{}, $1}); }
| weighted;

weighted:
  expr ':' update               { $$.push_back({$1, $3}); }
| weighted '+' expr ':' update  { $$ = $1; $$.push_back({$3, $5}); };

update: TRUE { $$ = {}; } | assignments;

assignments:
  assignment                  { $$.push_back($1); }
| assignments '&' assignment  { $$ = $1; $$.push_back($3); };

assignment: '(' PRIMED '=' expr ')' { $$ = {in.name(@2), $4}; };

rewards_name: %empty { $$ = {}; } | REWARDS_NAME { $$ = in.name(@1); };

reward_items:
  %empty                          { $$ = {}; }
| reward_items expr ':' expr ';'  { $$ = $1; $$.push_back({std::nullopt, $2, $4}); }
| reward_items '[' optional_name ']' expr ':' expr ';' { $$ = $1; $$.push_back({$3, $5, $7}); };

process:
  process_atom
| process PARALLEL process_atom     { $$ = in.composed(Composition::parallel, @2, $1, $3); }
| process INTERLEAVED process_atom  { $$ = in.composed(Composition::interleaved, @2, $1, $3); }
| process '|' '[' names ']' '|' process_atom
    { $$ = in.composed(Composition::restricted, @2, $1, $7); $$.actions = $4; };

process_atom:
  name             { $$ = {.module = $1}; }
| '(' process ')'  { $$ = $2; $$.parenthesised = true; }
| process_atom '/' '{' names '}'
    { $$ = in.composed(Composition::hiding, @2, $1, std::nullopt); $$.actions = $4; }
| process_atom '{' action_renamings '}'
    { $$ = in.composed(Composition::renaming, @2, $1, std::nullopt); $$.renamings = $3; };

action_renamings:
  name '<' '-' name                       { $$.push_back({$1, $4}); }
| action_renamings ',' name '<' '-' name  { $$ = $1; $$.push_back({$3, $6}); };

/* Properties */

property_file: property_items | property_items property;

property_items:
  %empty
| property_items ';'
| property_items declaration
| property_items property ';'
| property_items property BREAK;

property:
  expr             { in.add_property({}, $1, @1); }
| QUOTED ':' expr  { in.add_property(in.name(@1), $3, @3); };

relation:
  '<' { $$ = Op::less; } | LE { $$ = Op::less_equal; }
| '>' { $$ = Op::greater; } | GE { $$ = Op::greater_equal; };

bound: relation limit %prec LIMIT { $$ = in.bound($1, @$, $2); };
query: '=' '?' { $$ = {}; } | bound;

time_bound:
  %empty                 { $$ = {}; }
| bound
| '=' limit %prec LIMIT  { $$ = in.bound(Op::equal, @$, $2); }
| '[' expr ',' expr ']'  { $$ = in.node(Kind::interval, @$, "", $2, $4); };

structure: %empty { $$ = {}; } | chosen_structure;
chosen_structure: '{' expr '}' { $$ = $2; };
reward_keyword: R | R_OPTIMUM;

reward_body:
  expr
| C LE expr   { $$ = in.node(Kind::cumulative, @$, "", $3); }
| I '=' expr  { $$ = in.node(Kind::instantaneous, @$, "", $3); }
| C           { $$ = in.leaf(Kind::total, @$); }
| S           { $$ = in.leaf(Kind::long_run, @$); };

old_filter: %empty { $$ = {}; } | '{' expr '}' optima { $$ = {$2, $4}; };
optima: %empty { $$ = {}; } | optima '{' name '}' { $$ = $1; $$.push_back($3); };

filter_name:
  name { $$ = $1.text; } | '+' { $$ = "sum"; } | '&' { $$ = "forall"; } | '|' { $$ = "exists"; };

/* Expressions */

expr:
  atom
| '-' operand_ahead expr %prec NEGATE  { $$ = in.closed(in.operation(Op::negate, @$, $3)); }
| expr '^' operand_ahead expr          { $$ = in.closed(in.operation(Op::power, @$, $1, $4)); }
| expr '*' expr    { $$ = in.chain(Op::multiply, @$, $1, $3); }
| expr '/' expr    { $$ = in.operation(Op::divide, @$, $1, $3); }
| expr '+' expr    { $$ = in.chain(Op::add, @$, $1, $3); }
| expr '-' expr    { $$ = in.difference(@$, $1, $3); }
| expr '<' expr    { $$ = in.operation(Op::less, @$, $1, $3); }
| expr LE expr     { $$ = in.operation(Op::less_equal, @$, $1, $3); }
| expr '>' expr    { $$ = in.operation(Op::greater, @$, $1, $3); }
| expr GE expr     { $$ = in.operation(Op::greater_equal, @$, $1, $3); }
| expr '=' expr    { $$ = in.operation(Op::equal, @$, $1, $3); }
| expr NE expr     { $$ = in.operation(Op::not_equal, @$, $1, $3); }
| '!' operand_ahead expr  { $$ = in.closed(in.operation(Op::logical_not, @$, $3)); }
| expr '&' expr    { $$ = in.chain(Op::logical_and, @$, $1, $3); }
| expr '|' expr    { $$ = in.chain(Op::logical_or, @$, $1, $3); }
| expr IFF expr    { $$ = in.node(Kind::iff, @$, "", $1, $3); }
| expr IMPLIES operand_ahead expr
    { $$ = in.closed(in.operation(Op::logical_or, @$, in.operation(Op::logical_not, @1, $1), $4)); }
| expr '?' operand_ahead expr ':' expr %prec X
    { $$ = in.closed(in.operation(Op::conditional, @$, $1, $4, $6)); }
| X operand_ahead time_bound expr
    { $$ = in.closed(in.node(Kind::temporal, @$, "X", $3, $4)); }
| F operand_ahead time_bound expr %prec X
    { $$ = in.closed(in.node(Kind::temporal, @$, "F", $3, $4)); }
| G operand_ahead time_bound expr %prec X
    { $$ = in.closed(in.node(Kind::temporal, @$, "G", $3, $4)); }
| expr U time_bound expr          { $$ = in.node(Kind::temporal, @$, "U", $3, $1, $4); }
| expr W time_bound expr          { $$ = in.node(Kind::temporal, @$, "W", $3, $1, $4); }
| expr R time_bound expr          { $$ = in.node(Kind::temporal, @$, "R", $3, $1, $4); }
| F operand_ahead reward_bound expr %prec X
    { $$ = in.closed(in.node(Kind::temporal, @$, "F", $3, $4)); }
| expr U reward_bound expr        { $$ = in.node(Kind::temporal, @$, "U", $3, $1, $4); };

/* Operators that group to the right pile up on the stack before any is built. */
operand_ahead: %empty { in.open_operator(@0); };

reward_bound: '^' '{' name chosen_structure bound '}'
  { if ($3.text != "rew") in.refuse(@3, "expected 'rew'");
    $$ = in.node(Kind::reward_bound, @$, "", $4, $5); };

atom:
  limit_atom
| TRUE    { $$ = in.leaf(Kind::boolean, @$, 1); }
| FALSE   { $$ = in.leaf(Kind::boolean, @$, 0); }
| QUOTED  { $$ = in.leaf(Kind::quoted, @$); }
| ACTIVE  { $$ = in.active_node(@$); }
| NAME '(' arguments ')' { $$ = in.with_operands(Kind::call, @$, in.name(@1).text, $3); }
| P optional_name query '[' expr old_filter ']'
    { $$ = in.filtered(in.node(Kind::probability, @$, in.optimum(@1, $2), Node(), $3, $5), $6, @$); }
| S optional_name query '[' expr old_filter ']'
    { $$ = in.filtered(in.node(Kind::steady_state, @$, in.optimum(@1, $2), Node(), $3, $5), $6, @$); }
| T '=' '?' '[' reward_body old_filter ']'
    { $$ = in.filtered(in.node(Kind::expected_time, @$, in.optimum(@1, {}), Node(), Node(), $5), $6,
                       @$); }
| reward_keyword structure optional_name query '[' reward_body old_filter ']'
    { $$ = in.filtered(in.node(Kind::reward, @$, in.optimum(@1, $3), $2, $4, $6), $7, @$); }
| QUANTIFIER '[' expr ']' { $$ = in.node(Kind::quantifier, @$, in.name(@1).text, $3); }
| FILTER '(' filter_name ',' expr ')'           { $$ = in.node(Kind::filter, @$, $3, $5, Node()); }
| FILTER '(' filter_name ',' expr ',' expr ')'  { $$ = in.node(Kind::filter, @$, $3, $5, $7); };

/* A bound is followed by a formula with nothing between them, as in `F<=T (x=1)`. So it is
   arithmetic alone, and only the name of a known function takes arguments. */
limit:
  limit_atom
| '-' operand_ahead limit %prec NEGATE  { $$ = in.closed(in.operation(Op::negate, @$, $3)); }
| limit '^' operand_ahead limit         { $$ = in.closed(in.operation(Op::power, @$, $1, $4)); }
| limit '*' limit  { $$ = in.chain(Op::multiply, @$, $1, $3); }
| limit '/' limit  { $$ = in.operation(Op::divide, @$, $1, $3); }
| limit '+' limit  { $$ = in.chain(Op::add, @$, $1, $3); }
| limit '-' limit  { $$ = in.difference(@$, $1, $3); };

limit_atom:
  INTEGER       { $$ = in.leaf(Kind::integer, @$, $1); }
| REAL          { $$ = in.leaf(Kind::real, @$, $1); }
| NAME          { $$ = in.leaf(Kind::name, @$); }
| '(' expr ')'  { $$ = $2; }
| call;

call:
  FUNCTION '(' arguments ')'       { $$ = in.with_operands(Kind::call, @$, in.name(@1).text, $3); }
| FUNC '(' name ',' arguments ')'  { $$ = in.with_operands(Kind::call, @$, $3.text, $5); };

arguments: expr { $$.push_back($1); } | arguments ',' expr { $$ = $1; $$.push_back($3); };

%%

void cosmos::parsers::prism::Parser::report_syntax_error(const context& where) const {
  std::vector<symbol_kind_type> kinds(YYNTOKENS);
  kinds.resize(where.expected_tokens(kinds.data(), YYNTOKENS));
  std::vector<std::string> expected;
  for (const symbol_kind_type kind : kinds) expected.emplace_back(symbol_name(kind));
  in.refuse_in_short(where.location(), std::move(expected));
}

void cosmos::parsers::prism::Parser::error(const Extent& extent, const std::string& message) {
  in.refuse(extent, message);
}
