/* The grammar of PTX. Which instructions exist, and what they take, is not syntax: forms.c says that. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {ptx_yy}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {PtxSpan}
%define parse.error custom
%define parse.lac full
%define parse.lac.es-capacity-initial {1000}
%locations
%param {void *scanner}
%parse-param {Reader *r}

%code requires {
#include "ptx/reader.h"
}

%code provides {
int ptx_yylex(PTX_YYSTYPE *value, PtxSpan *span, void *scanner);
}

%code {
/* The stacks never grow, so an error that jumps out of the parser leaks nothing. */
#define YYINITDEPTH PTX_MAX_NESTING
#define YYMAXDEPTH PTX_MAX_NESTING
#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (count) ? ptx_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) : YYRHSLOC(parts, 0))

static void ptx_yyerror(const PtxSpan *span, void *scanner, Reader *r, const char *message);
}

%token END 0 "the end of the file" STRAY "a stray character"
%token VERSION "'.version'" TARGET "'.target'" ADDRESS_SIZE "'.address_size'" FILE "'.file'" LOC "'.loc'"
%token SECTION "'.section'" PRAGMA "'.pragma'" ENTRY "'.entry'" FUNC "'.func'" ALIAS "'.alias'" ALIGN "'.align'"
%token ATTRIBUTE "'.attribute'" PTR "'.ptr'" BRANCHTARGETS "'.branchtargets'" CALLTARGETS "'.calltargets'"
%token CALLPROTOTYPE "'.callprototype'" OPAQUE_TYPE "'.texref'" DIRECTIVE "a directive" SKIPPED "a body"
%token NAME "a name" INTEGER "an integer" FLOAT "a number" STRING "a string" MARK "a mark"
%token SHL "'<<'" SHR "'>>'" LE "'<='" GE "'>='" EQ "'=='" NE "'!='" BOTH "'&&'" EITHER "'||'"
%token <Linkage> LINKAGE "'.visible'"
%token <PtxSpace> SPACE "a state space"
%token <PtxType> TYPE "a type"
%token <uint32_t> VECTOR "a vector size"

%type <Linkage> linkage
%type <uint32_t> alignment
%type <bool> heading
%type <Place> place
%type <Term> guard operand term
%type <TermVec> names integers elements operands_in_address

%right '?' ':'
%left EITHER
%left BOTH
%left '|'
%left '^'
%left '&'
%left EQ NE
%left '<' '>' LE GE
%left SHL SHR
%left '+' '-'
%left '*' '/' '%'
%precedence UNARY

%%

module: version target address_size items ;

version: VERSION FLOAT                               { ptx_set_version(r, @FLOAT); } ;
target: TARGET names                                 { ptx_set_target(r, $names); } ;
address_size: %empty | ADDRESS_SIZE INTEGER          { ptx_set_address_size(r, @INTEGER); } ;

items: %empty | items item ;
item: declaration | function | debugging | pragma
| ALIAS NAME[name] ',' NAME[aliasee] ';'             { ptx_add_alias(r, @name, @aliasee); }
;

debugging:
  FILE INTEGER STRING file_details                   { ptx_add_file(r, @INTEGER, @STRING); }
| SECTION SKIPPED
;
file_details: %empty | ',' INTEGER | ',' INTEGER ',' INTEGER ;

pragma: PRAGMA strings ';' ;
strings: hint | strings ',' hint ;
hint: STRING                                         { ptx_add_hint(r, @STRING); } ;

/* Variables */

declaration: space specifiers declarators ';' ;
space: linkage SPACE                                 { ptx_begin_declaration(r, $linkage, $SPACE); } ;
linkage: %empty                                      { $$ = LINKAGE_NONE; }
| LINKAGE
;

specifiers: qualifiers TYPE                          { r->specifiers.type = $TYPE; }
| qualifiers OPAQUE_TYPE
;
qualifiers: %empty
| qualifiers alignment                               { r->specifiers.align = $alignment; }
| qualifiers VECTOR                                  { r->specifiers.vector = $VECTOR; }
| qualifiers ATTRIBUTE '(' DIRECTIVE ')'             { ptx_set_attribute(r, @DIRECTIVE); }
;
alignment: ALIGN INTEGER                             { $$ = ptx_alignment(r, @INTEGER); } ;

declarators: declarator | declarators ',' declarator ;
declarator:
  shape                                              { ptx_end_declarator(r); }
| shape equals initializer                           { ptx_end_declarator(r); }
| NAME '<' INTEGER '>'                               { ptx_declare_range(r, @NAME, @INTEGER); }
;
shape:
  NAME                                               { ptx_begin_declarator(r, @NAME); }
| shape '[' ']'                                      { ptx_add_dimension(r, @$, NULL); }
| shape '[' term ']'                                 { ptx_add_dimension(r, @$, &$term); }
;

equals: '='                                          { ptx_begin_initializer(r, @$); } ;
initializer:
  term                                               { ptx_add_value(r, $term); }
| open_values initializers '}'                       { ptx_close_values(r); }
| open_values '}'                                    { ptx_close_values(r); }
;
open_values: '{'                                     { ptx_open_values(r, @$); } ;
initializers: initializer | initializers ',' initializer ;

/* Functions */

function:
  linkage heading NAME parameter_list tunings ';'    { ptx_declare_function(r, @NAME, $heading); }
| linkage heading NAME parameter_list tunings        { ptx_begin_function(r, $linkage, @NAME, $heading); }
  body                                               { ptx_end_function(r, r->token); }
;
heading:
  ENTRY signature                                    { $$ = true; }
| FUNC signature results                             { $$ = false; }
;
signature: %empty                                    { ptx_begin_signature(r); } ;
results: %empty | in_results parenthesized           { r->signature.in_results = false; } ;
in_results: %empty                                   { r->signature.in_results = true; } ;

parameter_list: %empty | parenthesized ;
parenthesized: '(' ')' | '(' parameters ')' ;
parameters: parameter | parameters ',' parameter ;
parameter: parameter_space specifiers details shape  { ptx_end_parameter(r); } ;
parameter_space: SPACE                               { ptx_begin_declaration(r, LINKAGE_NONE, $SPACE); } ;
details: %empty
| alignment                                          { r->specifiers.align = $alignment; }
| PTR pointee_space pointee_align                    { r->specifiers.is_pointer = true; }
;
pointee_space: %empty | SPACE ;
pointee_align: %empty | alignment ;

tunings: %empty
| tunings pragma
| tunings DIRECTIVE                                  { ptx_add_tuning(r, @DIRECTIVE, (TermVec){0}); }
| tunings DIRECTIVE integers                         { ptx_add_tuning(r, @DIRECTIVE, $integers); }
;

body: '{' statements '}' | SKIPPED ;
statements: %empty | statements statement ;
statement: declaration | pragma | location | label
| MARK                                               { ptx_add_mark(r, @MARK); }
| open_scope statements '}'                          { ptx_close_scope(r); }
| mnemonic operands ';'                              { ptx_add_instruction(r, NULL, @mnemonic); }
| '@' guard mnemonic operands ';'                    { ptx_add_instruction(r, &$guard, @mnemonic); }
;
open_scope: '{'                                      { ptx_open_scope(r); } ;

location:
  LOC place                                          { ptx_set_location(r, $place, NULL); }
| LOC place[at] ',' NAME term ',' NAME place[caller] { ptx_set_location(r, $at, &$caller); }
;
place: INTEGER[file] INTEGER[line] INTEGER[column]   { $$ = ptx_place(r, @file, @line, @column); } ;

label:
  NAME ':'                                           { ptx_add_label(r, @NAME); }
| NAME ':' BRANCHTARGETS names ';'                   { ptx_add_branch_targets(r, @NAME, $names); }
| NAME ':' CALLTARGETS names ';'                     { ptx_add_call_targets(r, @NAME, $names); }
| NAME[name] ':' CALLPROTOTYPE signature results NAME parameter_list prototype_tunings ';'
                                                     { ptx_add_prototype(r, @name); }
;
prototype_tunings: %empty | prototype_tunings DIRECTIVE | prototype_tunings DIRECTIVE INTEGER ;

/* Instructions */

guard:
  NAME                                               { $$ = ptx_term_name(r, @NAME); }
| '!' NAME                                           { $$ = ptx_term_unary(r, @$, '!', ptx_term_name(r, @NAME)); }
;

/* Almost always one token, but `add .s32` is allowed too. */
mnemonic: NAME | mnemonic DIRECTIVE | mnemonic TYPE | mnemonic SPACE | mnemonic VECTOR ;

operands: %empty | operand_list ;
operand_list:
  operand                                            { ptx_add_operand(r, $operand); }
| operand_list ',' operand                           { ptx_add_operand(r, $operand); }
;
operand: term
| '{' elements '}'                                   { $$ = ptx_term_group(TERM_VECTOR, @$, $elements); }
| '{' elements '}' '|' NAME                          { $$ = (Term){.kind = TERM_OTHER, .span = @$}; }
| '[' operands_in_address[items] ']'                 { $$ = ptx_term_group(TERM_ADDRESS, @$, $items); }
;
operands_in_address:
  operand                                            { $$ = ptx_term_append(r, (TermVec){0}, $operand); }
| operands_in_address[items] ',' operand             { $$ = ptx_term_append(r, $items, $operand); }
;

term:
  NAME                                               { $$ = ptx_term_name(r, @NAME); }
| INTEGER                                            { $$ = ptx_term_integer(r, @INTEGER); }
| FLOAT                                              { $$ = ptx_term_float(r, @FLOAT); }
| NAME '[' term[index] ']'                           { $$ = ptx_term_element(r, @$, @NAME, $index); }
| NAME '(' term[a] ')'                               { $$ = ptx_term_generic(r, @$, @NAME, $a); }
| INTEGER '(' term[a] ')'                            { $$ = ptx_term_mask(r, @$, @INTEGER, $a); }
| '(' ')'                                            { $$ = ptx_term_group(TERM_LIST, @$, (TermVec){0}); }
| '(' elements ')'                                   { $$ = ptx_term_group(TERM_LIST, @$, $elements); }
| '(' TYPE ')' term[a] %prec UNARY                   { $$ = ptx_term_cast(r, @$, $TYPE, $a); }
| '+' term[a] %prec UNARY                            { $$ = ptx_term_unary(r, @$, '+', $a); }
| '-' term[a] %prec UNARY                            { $$ = ptx_term_unary(r, @$, '-', $a); }
| '!' term[a] %prec UNARY                            { $$ = ptx_term_unary(r, @$, '!', $a); }
| '~' term[a] %prec UNARY                            { $$ = ptx_term_unary(r, @$, '~', $a); }
| term[a] '*' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_MUL, $a, $b); }
| term[a] '/' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_DIV, $a, $b); }
| term[a] '%' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_REM, $a, $b); }
| term[a] '+' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_ADD, $a, $b); }
| term[a] '-' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_SUB, $a, $b); }
| term[a] SHL term[b]                                { $$ = ptx_term_binary(r, @$, TERM_SHL, $a, $b); }
| term[a] SHR term[b]                                { $$ = ptx_term_binary(r, @$, TERM_SHR, $a, $b); }
| term[a] '<' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_LT, $a, $b); }
| term[a] LE term[b]                                 { $$ = ptx_term_binary(r, @$, TERM_LE, $a, $b); }
| term[a] '>' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_GT, $a, $b); }
| term[a] GE term[b]                                 { $$ = ptx_term_binary(r, @$, TERM_GE, $a, $b); }
| term[a] EQ term[b]                                 { $$ = ptx_term_binary(r, @$, TERM_EQ, $a, $b); }
| term[a] NE term[b]                                 { $$ = ptx_term_binary(r, @$, TERM_NE, $a, $b); }
| term[a] '&' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_AND, $a, $b); }
| term[a] '^' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_XOR, $a, $b); }
| term[a] '|' term[b]                                { $$ = ptx_term_binary(r, @$, TERM_OR, $a, $b); }
| term[a] BOTH term[b]                               { $$ = ptx_term_binary(r, @$, TERM_BOTH, $a, $b); }
| term[a] EITHER term[b]                             { $$ = ptx_term_binary(r, @$, TERM_EITHER, $a, $b); }
| term[a] '?' term[b] ':' term[c]                    { $$ = ptx_term_choice(r, $a, $b, $c); }
;

elements:
  term                                               { $$ = ptx_term_append(r, (TermVec){0}, $term); }
| elements[items] ',' term                           { $$ = ptx_term_append(r, $items, $term); }
;
names:
  NAME                                               { $$ = ptx_term_append(r, (TermVec){0}, ptx_term_name(r, @NAME)); }
| names[items] ',' NAME                              { $$ = ptx_term_append(r, $items, ptx_term_name(r, @NAME)); }
;
integers:
  INTEGER                                            { $$ = ptx_term_append(r, (TermVec){0}, ptx_term_integer(r, @1)); }
| integers[items] ',' INTEGER                        { $$ = ptx_term_append(r, $items, ptx_term_integer(r, @3)); }
;

%%

static int yyreport_syntax_error(const yypcontext_t *context, void *scanner, Reader *r) {
    yysymbol_kind_t kinds[YYNTOKENS];
    const char *expected[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
    bool semicolon_fits = false;
    size_t named = 0;
    for (int i = 0; i < count; i++) {
        if (kinds[i] != YYSYMBOL_MARK)
            expected[named++] = yysymbol_name(kinds[i]);
        semicolon_fits |= kinds[i] == YYTRANSLATE(';');
    }
    ptx_fail_syntax(r, yypcontext_token(context) == YYSYMBOL_YYEOF, semicolon_fits, expected, named);
}

/* Bison calls this only when its stack is full. */
static void ptx_yyerror(const PtxSpan *span, void *scanner, Reader *r, const char *message) {
    ptx_fail_as(r, PTX_ERROR_LIMIT, *span, "the PTX is nested too deeply");
}
