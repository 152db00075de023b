/* The grammar of one declaration: at file scope, in a namespace, or as the member of a class. parser/unit.c cuts the
 * program into such pieces, and parser/feed.c pushes their tokens in one by one.
 *
 * C++ cannot be parsed from its tokens alone. Whatever depends on scope, or on looking far ahead, parser/classify.c
 * decides, and tells the grammar through the marker tokens below. */

%require "3.7"
%expect 0
%define api.prefix {grammar_}
%define api.token.prefix {SYMBOL_}
%define api.pure full
%define api.push-pull push
%define api.value.type union
%define api.location.type {Span}
%define lr.type ielr
%define parse.lac full
%define parse.error custom
%locations
%parse-param {Parser *p}

%code requires {
#include "parser/build.h"
}

%code provides {
/* Whether the grammar can take `symbol` next. */
bool grammar_accepts(grammar_pstate *state, grammar_token_kind_t symbol);
}

%code {
#include "parser/names.h"
#include "parser/state.h"

#define YYMAXDEPTH MAX_PARSER_STACK
#define YYLLOC_DEFAULT(span, parts, count)                                                                             \
    ((span) = (count) == 0   ? source_end_of(YYRHSLOC(parts, 0))                                                       \
              : (count) == 1 ? YYRHSLOC(parts, 1)                                                                      \
                             : source_join(p->c, YYRHSLOC(parts, 1), YYRHSLOC(parts, count)))

static void grammar_error(const Span *span, Parser *p, const char *message);
}

/* ---- Tokens, under the names that they have in lexer/token.h ---- */

%token END 0
%token <const Token *> NAME NUMBER CHARACTER STRING
%token STRAY PRAGMA UNROLL "#pragma unroll" PRAGMA_END
%token LPAREN "(" RPAREN ")" LBRACKET "[" RBRACKET "]" LBRACE "{" RBRACE "}" SEMICOLON ";" COMMA "," COLON ":"
       SCOPE "::" QUESTION "?" ELLIPSIS "..." DOT "." ARROW "->" DOT_STAR ".*" ARROW_STAR "->*" HASH "#"
       HASH_HASH "##" PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" PLUS_PLUS "++" MINUS_MINUS "--" AMP "&"
       PIPE "|" CARET "^" TILDE "~" SHL "<<" SHR ">>" BANG "!" AMP_AMP "&&" PIPE_PIPE "||" LESS "<" GREATER ">"
       LESS_EQUAL "<=" GREATER_EQUAL ">=" EQUAL "==" NOT_EQUAL "!=" ASSIGN "=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-="
       STAR_ASSIGN "*=" SLASH_ASSIGN "/=" PERCENT_ASSIGN "%=" AMP_ASSIGN "&=" PIPE_ASSIGN "|=" CARET_ASSIGN "^="
       SHL_ASSIGN "<<=" SHR_ASSIGN ">>="
%token VOID "void" BOOL "bool" CHAR "char" SHORT "short" INT "int" LONG "long" FLOAT "float" DOUBLE "double"
       SIGNED "signed" UNSIGNED "unsigned" AUTO "auto"
%token CONST "const" VOLATILE "volatile" RESTRICT "__restrict__" TYPEDEF "typedef" STATIC "static" EXTERN "extern"
       REGISTER "register" INLINE "inline" CONSTEXPR "constexpr" EXPLICIT "explicit" FRIEND "friend" MUTABLE "mutable"
       ALIGNAS "alignas" ATTRIBUTE "__attribute__"
%token GLOBAL "__global__" DEVICE "__device__" HOST "__host__" SHARED "__shared__" CONSTANT "__constant__"
       MANAGED "__managed__" FORCEINLINE "__forceinline__" NOINLINE "__noinline__" LAUNCH_BOUNDS "__launch_bounds__"
       ALIGN "__align__"
%token STRUCT "struct" CLASS "class" UNION "union" ENUM "enum" TYPENAME "typename" DECLTYPE "decltype" IF "if"
       ELSE "else" SWITCH "switch" CASE "case" DEFAULT "default" WHILE "while" DO "do" FOR "for" BREAK "break"
       CONTINUE "continue" RETURN "return" GOTO "goto" SIZEOF "sizeof" ALIGNOF "alignof" OFFSETOF "__builtin_offsetof"
       STATIC_ASSERT "static_assert" TRUE "true" FALSE "false" NULLPTR "nullptr" THIS "this" STATIC_CAST "static_cast"
       REINTERPRET_CAST "reinterpret_cast" CONST_CAST "const_cast" NAMESPACE "namespace" USING "using"
       TEMPLATE "template" OPERATOR "operator" PUBLIC "public" PROTECTED "protected" PRIVATE "private"
       NOEXCEPT "noexcept" DELETE "delete" NEW "new" ASM "asm" VIRTUAL "virtual" TRY "try" CATCH "catch"
       THROW "throw" RESERVED

/* ---- Markers ---- */

/* A name is two tokens: NAME, and then what it is. By the time that the parser has taken NAME, it has closed every
 * scope that ended before it, so only then can the name be looked up. */
%token IS_VALUE IS_TYPE IS_SCOPE IS_CONSTRUCTOR

/* Brackets and a colon in the roles that the grammar could not tell from their others. */
%token CAST_OPEN  /* the ( of float(x), unlike that of float (*p)[4] */
%token INIT_OPEN  /* the ( of dim3 g(a), unlike that of dim3 f(int a) */
%token BODY_OPEN  /* the { of a function's body, unlike that of int x{1} */
%token ARGS_OPEN ARGS_CLOSE /* the < and > of f<N> */
%token BIT_COLON  /* the : of a bit-field */

/* Several tokens as one. */
%token <const char *> OPERATOR_NAME /* operator+ */
%token <TokenRange> MEMBERS         /* a class's braces: each member is a piece of its own */
%token <AstDecl *> SKIPPED          /* the rest of a statement with a mistake, and the names that it declares */

%type <AstName *> value_name type_name qualified_type_name scope scope_part value_part type_part
%type <AstName *> special_name special_part
%type <AstTemplateArgumentVec> template_arguments template_argument_list
%type <AstTemplateArgument> template_argument
%type <AstExpr *> primary strings postfix unary cast binary conditional assignment expression optional_expression
%type <AstExpr *> value braces item cast_arguments init_arguments
%type <AstExprVec> arguments values items
%type <AstOperator> unary_operator assignment_operator
%type <AstCast> named_cast
%type <AstSpecifierKind> type_keyword_kind qualifier_kind cuda_qualifier_kind modifier_kind
%type <AstSpecifier> type_keyword named_type sole_type qualifier cuda_qualifier modifier attribute cast_type
%type <AstSpecifier> plain_specifier
%type <AstSpecifierVec> specifiers keyword_specifiers named_specifiers modifiers plain_specifiers
%type <AstSpecifierVec> qualifiers pointer_qualifiers attributes
%type <AstRecordKind> record_key
%type <AstRecord *> record_head record
%type <AstEnum *> enum_key named_enum based_enum enum_head enumerators enumeration
%type <AstEnumerator> enumerator
%type <AstType *> type plain_type parameter_type
%type <AstDeclarator *> declarator direct_declarator abstract_declarator direct_abstract_declarator pointer pointers
%type <AstDeclarator *> suffix parameter_suffix parameter_list
%type <AstParameterVec> parameters
%type <AstParameter> parameter
%type <AstInitDeclarator> declarator_head special_head
%type <AstDecl *> piece declaration declared declarators bit_field special function_head
%type <AstDefinition> definition
%type <AstMemberInitializerVec> member_initializers
%type <AstTemplateParameterVec> template_head template_parameters
%type <AstTemplateParameter> template_parameter template_parameter_head
%type <AstStmt *> statement simple_statement body head while_head for_head condition for_condition
%type <AstStmtVec> statements
%type <bool> constexpr
%type <NameScope *> enter

/* Recovery from an error pops the statements that it is within, and so leaves their scopes. */
%destructor { names_leave(p, $$); } enter

%precedence THEN
%precedence "else"
%left "||"
%left "&&"
%left "|"
%left "^"
%left "&"
%left "==" "!="
%left "<" ">" "<=" ">="
%left "<<" ">>"
%left "+" "-"
%left "*" "/" "%"

%%

start: piece { p->result = $piece; }

/* ---- Names ---- */

value_name:
  value_part
| scope value_part { $$ = build_qualified(p, @$, $scope, $value_part); }

value_part:
  NAME IS_VALUE                    { $$ = build_name(p, @$, $NAME->text, NULL); }
| NAME IS_VALUE template_arguments { $$ = build_name(p, @$, $NAME->text, &$template_arguments); }
| OPERATOR_NAME                    { $$ = build_name(p, @$, $OPERATOR_NAME, NULL); }
| OPERATOR_NAME template_arguments { $$ = build_name(p, @$, $OPERATOR_NAME, &$template_arguments); }

type_name:
  type_part
| qualified_type_name

qualified_type_name:
  scope type_part { $$ = build_qualified(p, @$, $scope, $type_part); }

type_part:
  NAME IS_TYPE                    { $$ = build_name(p, @$, $NAME->text, NULL); }
| NAME IS_TYPE template_arguments { $$ = build_name(p, @$, $NAME->text, &$template_arguments); }

scope:
  "::"                          { $$ = build_global_scope(p, @$); }
| scope_part "::"
| scope[outer] scope_part "::"  { $$ = build_qualified(p, @$, $outer, $scope_part); }

scope_part:
  NAME IS_SCOPE                    { $$ = build_name(p, @$, $NAME->text, NULL); }
| NAME IS_SCOPE template_arguments { $$ = build_name(p, @$, $NAME->text, &$template_arguments); }

/* ---- Expressions ---- */

primary:
  NUMBER             { $$ = build_number(p, $NUMBER); }
| CHARACTER          { $$ = build_character(p, $CHARACTER); }
| strings
| "true"             { $$ = build_boolean(p, @$, true); }
| "false"            { $$ = build_boolean(p, @$, false); }
| "nullptr"          { $$ = build_expr(p, @$, AST_EXPR_NULLPTR, NULL, NULL); }
| "this"             { $$ = build_expr(p, @$, AST_EXPR_THIS, NULL, NULL); }
| value_name         { $$ = build_named(p, @$, AST_EXPR_NAME, NULL, $value_name); }
| "(" expression ")" { $$ = $expression; }

strings:
  STRING                { $$ = build_string_literal(p, @$, NULL, $STRING); }
| strings[first] STRING { $$ = build_string_literal(p, @$, $first, $STRING); }

postfix:
  primary
| postfix[base] "[" expression "]" { $$ = build_expr(p, @$, AST_EXPR_INDEX, $base, $expression); }
| postfix[base] "(" arguments ")"  { $$ = build_list(p, @$, AST_EXPR_CALL, $base, $arguments); }
| postfix[base] "." value_name     { $$ = build_named(p, @$, AST_EXPR_MEMBER, $base, $value_name); }
| postfix[base] "->" value_name    { $$ = build_named(p, @$, AST_EXPR_ARROW, $base, $value_name); }
| postfix[base] "++"[op]           { $$ = build_unary(p, @$, OP_POST_INCREMENT, @op, $base); }
| postfix[base] "--"[op]           { $$ = build_unary(p, @$, OP_POST_DECREMENT, @op, $base); }
| cast_type cast_arguments         { $$ = build_construct(p, @$, $cast_type, $cast_arguments); }
| "(" type ")" braces              { $$ = build_typed(p, @$, AST_EXPR_CONSTRUCT, $type, $braces); }
| named_cast ARGS_OPEN type ARGS_CLOSE "(" expression ")" { $$ = build_cast(p, @$, $named_cast, $type, $expression); }
| "__builtin_offsetof" "(" type "," postfix[path] ")"     { $$ = build_typed(p, @$, AST_EXPR_OFFSETOF, $type, $path); }

cast_type: type_keyword | named_type

cast_arguments:
  CAST_OPEN arguments ")" { $$ = build_list(p, @$, AST_EXPR_PARENTHESES, NULL, $arguments); }
| braces

named_cast:
  "static_cast"      { $$ = AST_CAST_STATIC; }
| "reinterpret_cast" { $$ = AST_CAST_REINTERPRET; }
| "const_cast"       { $$ = AST_CAST_CONST; }

unary:
  postfix
| unary_operator[op] cast     { $$ = build_unary(p, @$, $op, @op, $cast); }
| "sizeof" unary[operand]     { $$ = build_typed(p, @$, AST_EXPR_SIZEOF, NULL, $operand); }
| "sizeof" "(" type ")"       { $$ = build_typed(p, @$, AST_EXPR_SIZEOF, $type, NULL); }
| "alignof" unary[operand]    { $$ = build_typed(p, @$, AST_EXPR_ALIGNOF, NULL, $operand); }
| "alignof" "(" type ")"      { $$ = build_typed(p, @$, AST_EXPR_ALIGNOF, $type, NULL); }

unary_operator:
  "+"  { $$ = OP_PLUS; }
| "-"  { $$ = OP_NEGATE; }
| "~"  { $$ = OP_COMPLEMENT; }
| "!"  { $$ = OP_NOT; }
| "*"  { $$ = OP_DEREFERENCE; }
| "&"  { $$ = OP_ADDRESS; }
| "++" { $$ = OP_PRE_INCREMENT; }
| "--" { $$ = OP_PRE_DECREMENT; }

cast:
  unary
| "(" type ")" cast[operand] { $$ = build_cast(p, @$, AST_CAST_C, $type, $operand); }

/* The %left lines above give the precedence. */
binary:
  cast
| binary[lhs] "*"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_MULTIPLY, @op, $lhs, $rhs); }
| binary[lhs] "/"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_DIVIDE, @op, $lhs, $rhs); }
| binary[lhs] "%"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_REMAINDER, @op, $lhs, $rhs); }
| binary[lhs] "+"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_ADD, @op, $lhs, $rhs); }
| binary[lhs] "-"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_SUBTRACT, @op, $lhs, $rhs); }
| binary[lhs] "<<"[op] binary[rhs] { $$ = build_binary(p, @$, OP_SHIFT_LEFT, @op, $lhs, $rhs); }
| binary[lhs] ">>"[op] binary[rhs] { $$ = build_binary(p, @$, OP_SHIFT_RIGHT, @op, $lhs, $rhs); }
| binary[lhs] "<"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_LESS, @op, $lhs, $rhs); }
| binary[lhs] ">"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_GREATER, @op, $lhs, $rhs); }
| binary[lhs] "<="[op] binary[rhs] { $$ = build_binary(p, @$, OP_LESS_EQUAL, @op, $lhs, $rhs); }
| binary[lhs] ">="[op] binary[rhs] { $$ = build_binary(p, @$, OP_GREATER_EQUAL, @op, $lhs, $rhs); }
| binary[lhs] "=="[op] binary[rhs] { $$ = build_binary(p, @$, OP_EQUAL, @op, $lhs, $rhs); }
| binary[lhs] "!="[op] binary[rhs] { $$ = build_binary(p, @$, OP_NOT_EQUAL, @op, $lhs, $rhs); }
| binary[lhs] "&"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_AND, @op, $lhs, $rhs); }
| binary[lhs] "^"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_XOR, @op, $lhs, $rhs); }
| binary[lhs] "|"[op] binary[rhs]  { $$ = build_binary(p, @$, OP_OR, @op, $lhs, $rhs); }
| binary[lhs] "&&"[op] binary[rhs] { $$ = build_binary(p, @$, OP_LOGICAL_AND, @op, $lhs, $rhs); }
| binary[lhs] "||"[op] binary[rhs] { $$ = build_binary(p, @$, OP_LOGICAL_OR, @op, $lhs, $rhs); }

conditional:
  binary
| binary "?" expression[yes] ":" assignment[no] { $$ = build_conditional(p, @$, $binary, $yes, $no); }

assignment:
  conditional
| binary assignment_operator[op] value { $$ = build_assign(p, @$, $op, @op, $binary, $value); }

assignment_operator:
  "="   { $$ = OP_NONE; }
| "+="  { $$ = OP_ADD; }
| "-="  { $$ = OP_SUBTRACT; }
| "*="  { $$ = OP_MULTIPLY; }
| "/="  { $$ = OP_DIVIDE; }
| "%="  { $$ = OP_REMAINDER; }
| "&="  { $$ = OP_AND; }
| "|="  { $$ = OP_OR; }
| "^="  { $$ = OP_XOR; }
| "<<=" { $$ = OP_SHIFT_LEFT; }
| ">>=" { $$ = OP_SHIFT_RIGHT; }

expression:
  assignment
| expression[lhs] ","[op] assignment[rhs] { $$ = build_binary(p, @$, OP_COMMA, @op, $lhs, $rhs); }

optional_expression:
  %empty { $$ = NULL; }
| expression

/* What can initialize something. */
value: assignment | braces

arguments:
  %empty { $$ = (AstExprVec){0}; }
| values

values:
  value                  { $$ = build_add_expr(p, (AstExprVec){0}, $value); }
| values[list] "," value { $$ = build_add_expr(p, $list, $value); }

braces:
  "{" "}"           { $$ = build_list(p, @$, AST_EXPR_BRACES, NULL, (AstExprVec){0}); }
| "{" items "}"     { $$ = build_list(p, @$, AST_EXPR_BRACES, NULL, $items); }
| "{" items "," "}" { $$ = build_list(p, @$, AST_EXPR_BRACES, NULL, $items); }

items:
  item                 { $$ = build_add_expr(p, (AstExprVec){0}, $item); }
| items[list] "," item { $$ = build_add_expr(p, $list, $item); }

item:
  value
| "." value_part "=" value { $$ = build_named(p, @$, AST_EXPR_DESIGNATED, $value, $value_part); }
| "." value_part braces    { $$ = build_named(p, @$, AST_EXPR_DESIGNATED, $braces, $value_part); }

/* ---- Specifiers ---- */

/* A type is any number of keywords, or one name, never both: so the `real` of `unsigned real;` is what is declared. */
specifiers: keyword_specifiers | named_specifiers

keyword_specifiers:
  type_keyword[last]                          { $$ = build_first_specifier(p, $last); }
| modifiers[list] type_keyword[last]          { $$ = build_add_specifier(p, $list, $last); }
| keyword_specifiers[list] type_keyword[last] { $$ = build_add_specifier(p, $list, $last); }
| keyword_specifiers[list] modifier[last]     { $$ = build_add_specifier(p, $list, $last); }

named_specifiers:
  sole_type[last]                       { $$ = build_first_specifier(p, $last); }
| modifiers[list] sole_type[last]       { $$ = build_add_specifier(p, $list, $last); }
| named_specifiers[list] modifier[last] { $$ = build_add_specifier(p, $list, $last); }

modifiers:
  modifier[last]                 { $$ = build_first_specifier(p, $last); }
| modifiers[list] modifier[last] { $$ = build_add_specifier(p, $list, $last); }

qualifiers:
  %empty                           { $$ = (AstSpecifierVec){0}; }
| qualifiers[list] qualifier[last] { $$ = build_add_specifier(p, $list, $last); }

attributes:
  %empty                           { $$ = (AstSpecifierVec){0}; }
| attributes[list] attribute[last] { $$ = build_add_specifier(p, $list, $last); }

type_keyword: type_keyword_kind[kind] { $$ = (AstSpecifier){.kind = $kind, .span = @$}; }

type_keyword_kind:
  "void"     { $$ = AST_SPEC_VOID; }
| "bool"     { $$ = AST_SPEC_BOOL; }
| "char"     { $$ = AST_SPEC_CHAR; }
| "short"    { $$ = AST_SPEC_SHORT; }
| "int"      { $$ = AST_SPEC_INT; }
| "long"     { $$ = AST_SPEC_LONG; }
| "float"    { $$ = AST_SPEC_FLOAT; }
| "double"   { $$ = AST_SPEC_DOUBLE; }
| "signed"   { $$ = AST_SPEC_SIGNED; }
| "unsigned" { $$ = AST_SPEC_UNSIGNED; }
| "auto"     { $$ = AST_SPEC_AUTO; }

named_type:
  type_name[name]                      { $$ = (AstSpecifier){.kind = AST_SPEC_NAME, .span = @$, .name = $name}; }
| "typename" qualified_type_name[name] { $$ = (AstSpecifier){.kind = AST_SPEC_NAME, .span = @$, .name = $name}; }
| "decltype" "(" expression ")"        { $$ = build_decltype(p, @$, $expression, @expression); }

sole_type:
  named_type
| record      { $$ = (AstSpecifier){.kind = AST_SPEC_RECORD, .span = @$, .record = $record}; }
| enumeration { $$ = (AstSpecifier){.kind = AST_SPEC_ENUM, .span = @$, .enumeration = $enumeration}; }

qualifier: qualifier_kind[kind] { $$ = (AstSpecifier){.kind = $kind, .span = @$}; }

qualifier_kind:
  "const"        { $$ = AST_SPEC_CONST; }
| "volatile"     { $$ = AST_SPEC_VOLATILE; }
| "__restrict__" { $$ = AST_SPEC_RESTRICT; }

modifier:
  qualifier
| cuda_qualifier
| attribute
| modifier_kind[kind] { $$ = (AstSpecifier){.kind = $kind, .span = @$}; }

modifier_kind:
  "typedef"   { $$ = AST_SPEC_TYPEDEF; }
| "static"    { $$ = AST_SPEC_STATIC; }
| "extern"    { $$ = AST_SPEC_EXTERN; }
| "inline"    { $$ = AST_SPEC_INLINE; }
| "constexpr" { $$ = AST_SPEC_CONSTEXPR; }
| "explicit"  { $$ = AST_SPEC_EXPLICIT; }
| "friend"    { $$ = AST_SPEC_FRIEND; }
| "mutable"   { $$ = AST_SPEC_MUTABLE; }

cuda_qualifier: cuda_qualifier_kind[kind] { $$ = (AstSpecifier){.kind = $kind, .span = @$}; }

cuda_qualifier_kind:
  "__global__"      { $$ = AST_SPEC_GLOBAL; }
| "__device__"      { $$ = AST_SPEC_DEVICE; }
| "__host__"        { $$ = AST_SPEC_HOST; }
| "__shared__"      { $$ = AST_SPEC_SHARED; }
| "__constant__"    { $$ = AST_SPEC_CONSTANT; }
| "__managed__"     { $$ = AST_SPEC_MANAGED; }
| "__forceinline__" { $$ = AST_SPEC_FORCEINLINE; }
| "__noinline__"    { $$ = AST_SPEC_NOINLINE; }

attribute:
  "__launch_bounds__" "(" values ")" { $$ = (AstSpecifier){AST_SPEC_LAUNCH_BOUNDS, @$, .arguments = $values}; }
| align "(" conditional ")"          { $$ = build_specifier(p, @$, AST_SPEC_ALIGN, $conditional); }
| align "(" type ")"                 { $$ = build_align_as_type(p, @$, $type); }

align: "__align__" | "alignas"

/* ---- Structs and enums ---- */

record:
  record_head
| record_head MEMBERS { $$ = build_members(p, @$, $record_head, $MEMBERS); }
| record_key attributes MEMBERS
  { $$ = build_members(p, @$, build_record(p, @$, $record_key, $attributes, NULL), $MEMBERS); }

record_head:
  record_key attributes type_name { $$ = build_record(p, @$, $record_key, $attributes, $type_name); }

record_key:
  "struct" { $$ = AST_STRUCT; }
| "class"  { $$ = AST_CLASS; }
| "union"  { $$ = AST_UNION; }

enumeration:
  named_enum
| enum_head "{" "}"   { $$ = build_enum_end(p, @$, $enum_head); }
| enumerators "}"     { $$ = build_enum_end(p, @$, $enumerators); }
| enumerators "," "}" { $$ = build_enum_end(p, @$, $enumerators); }

enum_head: enum_key | named_enum | based_enum

named_enum: enum_key type_name { $$ = build_enum_name(p, @$, $enum_key, $type_name); }

based_enum:
  enum_key[head] ":" plain_type   { $$ = $head; $$->underlying = $plain_type; }
| named_enum[head] ":" plain_type { $$ = $head; $$->underlying = $plain_type; }

enum_key:
  "enum"          { $$ = build_enum(p, false); }
| "enum" "class"  { $$ = build_enum(p, true); }
| "enum" "struct" { $$ = build_enum(p, true); }

enumerators:
  enum_head[owner] "{" enumerator   { $$ = build_add_enumerator(p, $owner, $enumerator); }
| enumerators[owner] "," enumerator { $$ = build_add_enumerator(p, $owner, $enumerator); }

enumerator:
  NAME IS_VALUE                 { $$ = (AstEnumerator){$NAME->text, @NAME, NULL}; }
| NAME IS_VALUE "=" conditional { $$ = (AstEnumerator){$NAME->text, @NAME, $conditional}; }

/* ---- Declarators and types ---- */

declarator:
  direct_declarator
| pointer declarator[inner] { $$ = build_derived(p, @$, $pointer, $inner); }

direct_declarator:
  value_name                      { $$ = build_name_declarator(p, $value_name); }
| "(" declarator ")"              { $$ = $declarator; }
| direct_declarator[inner] suffix { $$ = build_derived(p, @$, $suffix, $inner); }

abstract_declarator:
  pointer
| direct_abstract_declarator
| pointer abstract_declarator[inner] { $$ = build_derived(p, @$, $pointer, $inner); }

direct_abstract_declarator:
  suffix
| "(" abstract_declarator ")"              { $$ = $abstract_declarator; }
| direct_abstract_declarator[inner] suffix { $$ = build_derived(p, @$, $suffix, $inner); }

pointer:
  "*" pointer_qualifiers[list]  { $$ = build_pointer(p, @$, AST_DECLARATOR_POINTER, $list); }
| "&" pointer_qualifiers[list]  { $$ = build_pointer(p, @$, AST_DECLARATOR_REFERENCE, $list); }
| "&&" pointer_qualifiers[list] { $$ = build_pointer(p, @$, AST_DECLARATOR_RVALUE_REFERENCE, $list); }

/* nvcc takes `float *__device__ f()` too. */
pointer_qualifiers:
  %empty                                        { $$ = (AstSpecifierVec){0}; }
| pointer_qualifiers[list] qualifier[last]      { $$ = build_add_specifier(p, $list, $last); }
| pointer_qualifiers[list] cuda_qualifier[last] { $$ = build_add_specifier(p, $list, $last); }

suffix:
  "[" optional_expression[length] "]" { $$ = build_array(p, @$, $length); }
| parameter_suffix

parameter_suffix: "(" parameter_list ")" qualifiers { $$ = $parameter_list; $$->qualifiers = $qualifiers; }

parameter_list:
  %empty               { $$ = build_parameters(p, @$, (AstParameterVec){0}, false); }
| "..."                { $$ = build_parameters(p, @$, (AstParameterVec){0}, true); }
| parameters           { $$ = build_parameters(p, @$, $parameters, false); }
| parameters "," "..." { $$ = build_parameters(p, @$, $parameters, true); }

parameters:
  parameter                      { $$ = build_add_parameter(p, (AstParameterVec){0}, $parameter); }
| parameters[list] "," parameter { $$ = build_add_parameter(p, $list, $parameter); }

parameter:
  parameter_type           { $$ = (AstParameter){$parameter_type, NULL}; }
| parameter_type "=" value { $$ = (AstParameter){$parameter_type, $value}; }

parameter_type:
  type
| specifiers declarator { $$ = build_type(p, @$, $specifiers, $declarator); }

type:
  specifiers                     { $$ = build_type(p, @$, $specifiers, NULL); }
| specifiers abstract_declarator { $$ = build_type(p, @$, $specifiers, $abstract_declarator); }

/* A type with no brackets in it, for the places where a `(`, `{` or `:` follows. */
plain_type:
  plain_specifiers          { $$ = build_type(p, @$, $plain_specifiers, NULL); }
| plain_specifiers pointers { $$ = build_type(p, @$, $plain_specifiers, $pointers); }

plain_specifiers:
  plain_specifier[last]                        { $$ = build_first_specifier(p, $last); }
| plain_specifiers[list] plain_specifier[last] { $$ = build_add_specifier(p, $list, $last); }

plain_specifier: type_keyword | named_type | qualifier

pointers:
  pointer
| pointer pointers[inner] { $$ = build_derived(p, @$, $pointer, $inner); }

/* ---- Declarations ---- */

piece:
  declaration
| ";"                                         { $$ = NULL; }
| function_head body                          { $$ = build_function(@$, $function_head, $body); }
| function_head ":" member_initializers body
  { $$ = build_constructor(@$, $function_head, $member_initializers, $body); }
| "extern" STRING piece[inner]                { $$ = build_linkage(p, @$, $STRING, $inner); }
| special ";"
| special[head] "=" definition ";"            { $$ = build_defaulted(p, @$, $head, $definition); }
| declared[head] "=" definition ";"           { $$ = build_defaulted(p, @$, $head, $definition); }
| template_head piece[inner]                  { $$ = build_template(p, @$, $template_head, $inner); }
| "template" piece[inner]                     { $$ = build_instantiation(p, @$, false, $inner); }
| "extern" "template" piece[inner]            { $$ = build_instantiation(p, @$, true, $inner); }

declaration:
  specifiers ";"                         { $$ = build_simple(p, @$, $specifiers); }
| declarators ";"                        { $$ = $declarators; $$->span = @$; }
| based_enum ";"                         { $$ = build_opaque_enum(p, @$, $based_enum); }
| "using" value_part "=" type ";"        { $$ = build_alias(p, @$, $value_part, $type); }
| "using" scope value_part ";"           { $$ = build_using_name(p, @$, $scope, $value_part); }
| "using" "namespace" value_name ";"     { $$ = build_using_namespace(p, @$, $value_name); }
| "namespace" value_part "=" value_name ";"           { $$ = build_namespace_alias(p, @$, $value_part, $value_name); }
| "static_assert" "(" conditional ")" ";"             { $$ = build_static_assert(p, @$, $conditional, NULL); }
| "static_assert" "(" conditional "," strings ")" ";" { $$ = build_static_assert(p, @$, $conditional, $strings); }

/* A name enters scope where its declarator ends, before its initializer. */
declared:
  specifiers declarator_head[head]            { $$ = build_declare(p, @$, build_simple(p, @$, $specifiers), $head); }
| declarators[decl] "," declarator_head[head] { $$ = build_declare(p, @$, $decl, $head); }

declarator_head:
  declarator attributes            { $$ = (AstInitDeclarator){.declarator = $declarator, .attributes = $attributes}; }
| declarator "->" plain_type       { $$ = build_trailing_result(p, $declarator, $plain_type); }

declarators:
  declared
| declared "=" value      { $$ = build_initializer(@$, $declared, true, $value); }
| declared braces         { $$ = build_initializer(@$, $declared, false, $braces); }
| declared init_arguments { $$ = build_initializer(@$, $declared, false, $init_arguments); }
| bit_field BIT_COLON binary[width] { $$ = build_bit_field(@$, $bit_field, $width); }

/* A bit-field needs no name. */
bit_field:
  declared
| specifiers            { $$ = build_declare(p, @$, build_simple(p, @$, $specifiers), (AstInitDeclarator){0}); }
| declarators[decl] "," { $$ = build_declare(p, @$, $decl, (AstInitDeclarator){0}); }

init_arguments: INIT_OPEN arguments ")" { $$ = build_list(p, @$, AST_EXPR_PARENTHESES, NULL, $arguments); }

function_head:
  declared { $$ = build_function_head(p, $declared); }
| special  { $$ = build_function_head(p, $special); }

body: BODY_OPEN statements "}" { $$ = build_block(p, @$, $statements); }

/* ---- C++: constructors, destructors and conversions, which have no type before their names ---- */

special:
  special_head[head]           { $$ = build_declare(p, @$, build_simple(p, @$, (AstSpecifierVec){0}), $head); }
| modifiers special_head[head] { $$ = build_declare(p, @$, build_simple(p, @$, $modifiers), $head); }

special_head: special_name parameter_suffix { $$ = build_special_head(p, @$, $special_name, $parameter_suffix); }

special_name:
  special_part
| scope special_part { $$ = build_qualified(p, @$, $scope, $special_part); }

special_part:
  NAME IS_CONSTRUCTOR   { $$ = build_name(p, @$, $NAME->text, NULL); }
| "~" NAME IS_VALUE     { $$ = build_destructor_name(p, @$, $NAME); }
| "operator" plain_type { $$ = build_conversion_name(p, @$, $plain_type); }

member_initializers:
  value_name init_arguments[init] { $$ = build_add_member(p, (AstMemberInitializerVec){0}, $value_name, $init); }
| value_name braces[init]         { $$ = build_add_member(p, (AstMemberInitializerVec){0}, $value_name, $init); }
| member_initializers[list] "," value_name init_arguments[init] { $$ = build_add_member(p, $list, $value_name, $init); }
| member_initializers[list] "," value_name braces[init]         { $$ = build_add_member(p, $list, $value_name, $init); }

definition:
  "default" { $$ = AST_DEFAULTED; }
| "delete"  { $$ = AST_DELETED; }

/* ---- C++: templates ---- */

template_head:
  template_open ARGS_CLOSE                     { $$ = (AstTemplateParameterVec){0}; }
| template_open template_parameters ARGS_CLOSE { $$ = $template_parameters; }

template_open: "template" ARGS_OPEN { names_enter_template(p); }

template_parameters:
  template_parameter[last]                               { $$ = build_add_template_parameter(p, NULL, $last); }
| template_parameters[list] "," template_parameter[last] { $$ = build_add_template_parameter(p, &$list, $last); }

template_parameter:
  template_parameter_head
| template_parameter_head[head] "=" template_argument { $$ = $head; $$.default_argument = $template_argument; }

/* `class T` arrives as `typename T`. */
template_parameter_head:
  "typename"               { $$ = (AstTemplateParameter){.span = @$}; }
| "typename" NAME IS_VALUE { $$ = (AstTemplateParameter){.span = @$, .name = $NAME->text}; }
| parameter_type           { $$ = build_value_parameter($parameter_type); }

template_arguments:
  ARGS_OPEN ARGS_CLOSE                        { $$ = (AstTemplateArgumentVec){0}; }
| ARGS_OPEN template_argument_list ARGS_CLOSE { $$ = $template_argument_list; }

template_argument_list:
  template_argument[last]                                  { $$ = build_add_template_argument(p, NULL, $last); }
| template_argument_list[list] "," template_argument[last] { $$ = build_add_template_argument(p, &$list, $last); }

template_argument:
  type        { $$ = (AstTemplateArgument){.type = $type}; }
| conditional { $$ = (AstTemplateArgument){.value = $conditional}; }

/* ---- Statements ---- */

statements:
  %empty                     { $$ = (AstStmtVec){0}; }
| statements[list] statement { $$ = build_add_statement(p, $list, $statement); }

simple_statement:
  ";"            { $$ = build_statement(p, @$, AST_STMT_EMPTY, NULL, NULL); }
| expression ";" { $$ = build_statement(p, @$, AST_STMT_EXPRESSION, $expression, NULL); }
| declaration    { $$ = build_declaration_statement(p, $declaration); }

statement:
  simple_statement
| "{" enter statements "}" { $$ = build_block(p, @$, $statements); names_leave(p, $enter); }
| "if" enter constexpr head statement[yes] %prec THEN { $$ = build_if(p, @$, $enter, $constexpr, $head, $yes, NULL); }
| "if" enter constexpr head statement[yes] "else" statement[no]
  { $$ = build_if(p, @$, $enter, $constexpr, $head, $yes, $no); }
| "switch" enter head statement[inner]      { $$ = build_control(p, @$, AST_STMT_SWITCH, $enter, $head, $inner); }
| "while" enter while_head statement[inner] { $$ = build_control(p, @$, AST_STMT_WHILE, $enter, $while_head, $inner); }
| "for" enter for_head statement[inner]     { $$ = build_control(p, @$, $for_head->kind, $enter, $for_head, $inner); }
| "do" enter statement[inner] "while" while_head ";"
  { $$ = build_control(p, @$, AST_STMT_DO, $enter, $while_head, $inner); }
| "case" conditional ":" statement[inner]   { $$ = build_statement(p, @$, AST_STMT_CASE, $conditional, $inner); }
| "default" ":" statement[inner]            { $$ = build_statement(p, @$, AST_STMT_DEFAULT, NULL, $inner); }
| NAME IS_VALUE ":" statement[inner]        { $$ = build_labeled(p, @$, AST_STMT_LABEL, $NAME, $inner); }
| "goto" NAME IS_VALUE ";"                  { $$ = build_labeled(p, @$, AST_STMT_GOTO, $NAME, NULL); }
| "break" ";"                               { $$ = build_statement(p, @$, AST_STMT_BREAK, NULL, NULL); }
| "continue" ";"                            { $$ = build_statement(p, @$, AST_STMT_CONTINUE, NULL, NULL); }
| "return" optional_expression[result] ";"  { $$ = build_statement(p, @$, AST_STMT_RETURN, $result, NULL); }
| "return" braces[result] ";"               { $$ = build_statement(p, @$, AST_STMT_RETURN, $result, NULL); }
| "#pragma unroll" optional_expression[count] PRAGMA_END statement[loop]
  { $$ = build_statement(p, @$, AST_STMT_UNROLL, $count, $loop); }
| error SKIPPED                             { $$ = build_skipped_statement(p, $SKIPPED); }

enter: %empty { $$ = names_enter(p); }

constexpr:
  %empty      { $$ = false; }
| "constexpr" { $$ = true; }

/* A head is its statement so far, with no body yet. */
head:
  while_head
| "(" simple_statement condition ")" { $$ = $condition; $$->init = $simple_statement; }

while_head:
  "(" condition ")"     { $$ = $condition; }
| "(" error SKIPPED ")" { $$ = build_skipped_head(p, $SKIPPED); }

for_head:
  "(" simple_statement[init] for_condition ";" optional_expression[step] ")"
  { $$ = build_for($init, $for_condition, $step); }
| "(" declared ":" value ")" { $$ = build_range_for(p, @$, $declared, $value); }
| "(" error SKIPPED ")"      { $$ = build_skipped_head(p, $SKIPPED); }

condition:
  expression  { $$ = build_statement(p, @$, AST_STMT_EXPRESSION, $expression, NULL); }
| declarators { $$ = build_declaration_statement(p, $declarators); }

for_condition:
  %empty { $$ = build_statement(p, @$, AST_STMT_EMPTY, NULL, NULL); }
| condition

%%

/* Lookahead correction tries a token on a copy of the stack, so the answer is exact and nothing changes. */
bool grammar_accepts(grammar_pstate *state, grammar_token_kind_t symbol) {
    return yy_lac(state->yyesa, &state->yyes, &state->yyes_capacity, state->yyssp, YYTRANSLATE(symbol)) != 1;
}

/* parser/feed.c pushes only what the grammar accepts. It meets each mistake first, and parser/recover.c words it. */
static int yyreport_syntax_error(const yypcontext_t *context, Parser *p) {
    return 0;
}

/* So all that Bison has left to report is a full stack. */
static void grammar_error(const Span *span, Parser *p, const char *message) {
    parser_stop_at_limit(p, *span, "statements or expressions are nested too deeply", MAX_PARSER_STACK);
}
