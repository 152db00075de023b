/* The grammar of one declaration: at file scope, in a namespace, or as the member of a class. parser/pieces/unit.c
 * cuts the program into such pieces, and parser/feed.c pushes their tokens in one by one.
 *
 * Bison turns these rules into an LR parser, which works bottom-up. It shifts tokens onto a stack, and when the top of
 * the stack is the whole right-hand side of a rule, it reduces that to the left-hand side and runs the rule's action.
 * In an action, `$name` is the value of a part, `$$` is the rule's own value, and `@$` is its span. A rule with no
 * action passes on the value of its first part. The actions only build nodes, so the tree grows from its leaves up.
 *
 * With one token of lookahead, the parser must know whether to shift or to reduce. Where it could not, the grammar has
 * a conflict, and `%expect 0` makes that an error of the build.
 *
 * C++ cannot be parsed from its tokens alone: `a * b;` declares b if a is a type, and multiplies otherwise. Whatever
 * depends on scope, or on looking far ahead, parser/classify.c decides, and tells the grammar through the marker
 * tokens below. */

%require "3.7"
%expect 0
%define api.prefix {grammar_}
%define api.token.prefix {SYMBOL_}
%define api.pure full      /* no global state, so that the parse of a class can start that of a member */
%define api.push-pull push /* we call the parser with each token; it does not call a scanner */
%define api.value.type union
%define api.location.type {Span}
%define lr.type ielr       /* the power of LR(1), in tables of about the size of LALR's */
%define parse.lac full     /* no action runs on a token that turns out to be wrong */
%define parse.error custom
%locations
%parse-param {Parser *p}

%code requires {
#include "parser/build/build.h"
}

%code provides {
/* Whether the grammar can take `symbol` next. */
bool grammar_accepts(grammar_pstate *state, grammar_token_kind_t symbol);
}

%code {
#include "parser/names.h"
#include "parser/state.h"
#include "parser/trace.h"

#define YYMAXDEPTH MAX_PARSER_STACK

/* A rule's span runs from its first part to its last. An empty rule stands just after what came before it. */
#define SPAN_OF_RULE(parts, count)                                                                                     \
    ((count) == 0   ? source_end_of(YYRHSLOC(parts, 0))                                                                \
     : (count) == 1 ? YYRHSLOC(parts, 1)                                                                               \
                    : source_join(p->c, YYRHSLOC(parts, 1), YYRHSLOC(parts, count)))

/* Bison runs this before each reduction, with its parser in `yyps` and the rule's number in `yyn`; and also when it has
 * popped the stack after a syntax error, and is about to shift the token `error`. */
#define YYLLOC_DEFAULT(span, parts, count)                                                                             \
    do {                                                                                                               \
        if ((parts) == yyerror_range)                                                                                  \
            p->traced_height = (size_t)(yyssp - yyss);                                                                 \
        else if (p->unit->trace)                                                                                       \
            trace_steps(p, yyps, yyn);                                                                                 \
        (span) = SPAN_OF_RULE(parts, count);                                                                           \
    } while (0)

static void trace_steps(Parser *p, const grammar_pstate *state, int rule);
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
%token BASE_COLON /* the : before a class's bases */
%token LAMBDA_OPEN LAMBDA_BODY /* the [ and the { of a lambda */
%token BINDINGS_OPEN           /* the [ of auto [a, b] */
%token PACK_DOTS               /* the ... of Ts... values, unlike that of f(values...) */
%token <AstRefQualifier> REF_QUALIFIER /* the & of void f() & */
%token OVERRIDE FINAL          /* names, which are keywords only where they fit */

/* Several tokens as one. */
%token <const char *> OPERATOR_NAME /* operator+ */
%token LAUNCH_OPEN LAUNCH_CLOSE     /* <<< and >>> */
%token <FoldOperator> FOLD          /* + ... or ... + or + ... + */
%token <TokenRange> MEMBERS         /* a class's braces: each member is a piece of its own */
%token <AstDecl *> SKIPPED          /* the rest of a statement with a mistake, and the names that it declares */

/* ---- The C type of each rule's value ---- */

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
%type <AstType *> type plain_type result_type parameter_type
%type <AstDeclarator *> declarator direct_declarator abstract_declarator direct_abstract_declarator pointer pointers
%type <AstDeclarator *> suffix suffixes parameter_suffix parameter_list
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
%type <AstStmt *> asm
%type <AstAsmOperandVec> asm_section asm_operands
%type <AstAsmOperand> asm_operand
%type <bool> constexpr
%type <NameScope *> enter
%type <AstName *> member_name plain_name
%type <AstNameVec> binding_names
%type <AstExpr *> list_value allocation new_initializer lambda
%type <AstType *> new_type new_element
%type <bool> dots new delete
%type <AstRecord *> class_head derived_head
%type <AstBase> base base_prefix
%type <AstAccess> access
%type <AstCapture> capture named_capture
%type <AstCaptureVec> captures capture_list
%type <AstDeclarator *> lambda_parameters special_declarator
%type <AstSpecifierVec> lambda_specifiers virtual_specifiers
%type <AstSpecifier> lambda_specifier virtual_specifier decltype
%type <AstRefQualifier> ref_qualifier
%type <AstMemberInitializer> member_initializer
%type <AstType *> lambda_result
%type <const char *> optional_name pack_name

/* Recovery from an error pops the statements that it is within, and so leaves their scopes. */
%destructor { names_leave(p, $$); } enter

/* The dangling else: in `if (a) if (b) x; else y;` either `if` could own the `else`. It outranks the end of an `if`
 * that has none, so the parser shifts it, and the nearer `if` gets it. */
%precedence THEN
%precedence "else"

/* Likewise, a type takes all the tokens that it can: `new int * p` has the type `int *`, and `decltype(x) ::y` is one
 * name. */
%precedence TYPE_ENDS
%precedence "::"

/* The binary operators, from the loosest to the tightest. With `a - b` on the stack, a `*` is shifted, since it binds
 * tighter. Before another `-` the parser reduces, since %left makes equals group to the left. */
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
| decltype "::"                 { $$ = build_decltype_scope(p, $decltype); }
| scope[outer] scope_part "::"  { $$ = build_qualified(p, @$, $outer, $scope_part); }

scope_part:
  NAME IS_SCOPE                    { $$ = build_name(p, @$, $NAME->text, NULL); }
| NAME IS_SCOPE template_arguments { $$ = build_name(p, @$, $NAME->text, &$template_arguments); }

plain_name: NAME IS_VALUE { $$ = build_name(p, @$, $NAME->text, NULL); }

/* What may follow a `.` or a `->`. */
member_name:
  value_name
| "~" type_part       { $$ = build_destroyed_name(p, @$, NULL, $type_part); }
| scope "~" type_part { $$ = build_destroyed_name(p, @$, $scope, $type_part); }

/* ---- Expressions ----
 *
 * Each rule is a level of precedence, and is built of the one before it: primary, postfix, unary, cast, binary,
 * conditional, assignment, expression. `-a[i]` is `-(a[i])` because a unary holds a postfix, and not the reverse. */

primary:
  NUMBER             { $$ = build_number(p, $NUMBER); }
| CHARACTER          { $$ = build_character(p, $CHARACTER); }
| strings
| "true"             { $$ = build_boolean(p, @$, true); }
| "false"            { $$ = build_boolean(p, @$, false); }
| "nullptr"          { $$ = build_expr(p, @$, AST_EXPR_NULLPTR, NULL, NULL); }
| "this"             { $$ = build_use(p, build_expr(p, @$, AST_EXPR_THIS, NULL, NULL)); }
| value_name         { $$ = build_use(p, build_named(p, @$, AST_EXPR_NAME, NULL, $value_name)); }
| "(" expression ")" { $$ = $expression; $$->is_parenthesized = true; }
| lambda
| "(" expression[lhs] FOLD ")"                 { $$ = build_fold(p, @$, $lhs, $FOLD, NULL); }
| "(" FOLD expression[rhs] ")"                 { $$ = build_fold(p, @$, NULL, $FOLD, $rhs); }
| "(" expression[lhs] FOLD expression[rhs] ")" { $$ = build_fold(p, @$, $lhs, $FOLD, $rhs); }

strings:
  STRING                { $$ = build_string_literal(p, @$, NULL, $STRING); }
| strings[first] STRING { $$ = build_string_literal(p, @$, $first, $STRING); }

postfix:
  primary
| postfix[base] "[" expression "]" { $$ = build_expr(p, @$, AST_EXPR_INDEX, $base, $expression); }
| postfix[base] "[" braces "]"     { $$ = build_expr(p, @$, AST_EXPR_INDEX, $base, $braces); }
| postfix[base] "(" arguments ")"  { $$ = build_list(p, @$, AST_EXPR_CALL, $base, $arguments); }
| postfix[base] LAUNCH_OPEN arguments[shape] LAUNCH_CLOSE "(" arguments[given] ")"
    { $$ = build_list(p, @$, AST_EXPR_LAUNCH, build_list(p, @$, AST_EXPR_CALL, $base, $given), $shape); }
| postfix[base] "." member_name    { $$ = build_named(p, @$, AST_EXPR_MEMBER, $base, $member_name); }
| postfix[base] "->" member_name   { $$ = build_named(p, @$, AST_EXPR_ARROW, $base, $member_name); }
| postfix[base] "." "operator" plain_type "(" ")"  { $$ = build_conversion_call(p, @$, AST_EXPR_MEMBER, $base, $plain_type); }
| postfix[base] "->" "operator" plain_type "(" ")" { $$ = build_conversion_call(p, @$, AST_EXPR_ARROW, $base, $plain_type); }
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
| "sizeof" "..." "(" plain_name ")"    { $$ = build_named(p, @$, AST_EXPR_PACK_SIZE, NULL, $plain_name); }
| allocation
| delete cast[operand]         { $$ = build_delete(p, @$, (AstDelete){$delete, false}, $operand); }
| delete "[" "]" cast[operand] { $$ = build_delete(p, @$, (AstDelete){$delete, true}, $operand); }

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

/* Recursion on the right makes `a = b = c` group as `a = (b = c)`. Sema checks that the left side can be assigned. */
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

/* A list recurses on the left, so that each item is reduced as it ends and the parser's stack stays shallow. */
values:
  list_value                  { $$ = build_add_expr(p, (AstExprVec){0}, $list_value); }
| values[list] "," list_value { $$ = build_add_expr(p, $list, $list_value); }

list_value:
  value
| value "..." { $$ = build_expr(p, @$, AST_EXPR_EXPANSION, $value, NULL); }

braces:
  "{" "}"           { $$ = build_list(p, @$, AST_EXPR_BRACES, NULL, (AstExprVec){0}); }
| "{" items "}"     { $$ = build_list(p, @$, AST_EXPR_BRACES, NULL, $items); }
| "{" items "," "}" { $$ = build_list(p, @$, AST_EXPR_BRACES, NULL, $items); }

items:
  item                 { $$ = build_add_expr(p, (AstExprVec){0}, $item); }
| items[list] "," item { $$ = build_add_expr(p, $list, $item); }

item:
  list_value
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
| decltype %prec TYPE_ENDS
| "decltype" "(" "auto" ")"            { $$ = (AstSpecifier){.kind = AST_SPEC_DECLTYPE_AUTO, .span = @$}; }

decltype: "decltype" "(" expression ")" { $$ = build_specifier(p, @$, AST_SPEC_DECLTYPE, $expression); }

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
| "virtual"   { $$ = AST_SPEC_VIRTUAL; }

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
| class_head MEMBERS   { $$ = build_members(p, @$, $class_head, $MEMBERS); }
| derived_head MEMBERS { $$ = build_members(p, @$, $derived_head, $MEMBERS); }

class_head:
  record_head
| record_head FINAL     { $$ = $record_head; $$->is_final = true; }
| record_key attributes { $$ = build_record(p, @$, $record_key, $attributes, NULL); }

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

/* ---- Declarators and types ----
 *
 * A declarator mirrors an expression: `[]` and `()` bind tighter than `*`, and parentheses group. So `*a[3]` is an
 * array of pointers, and `(*a)[3]` a pointer to an array. An abstract declarator is the same with the name left out. */

declarator:
  direct_declarator
| pointer declarator[inner] { $$ = build_derived(p, @$, $pointer, $inner); }

direct_declarator:
  value_name                      { $$ = build_name_declarator(p, $value_name); }
| PACK_DOTS plain_name            { $$ = build_name_declarator(p, $plain_name); $$->is_pack = true; }
| BINDINGS_OPEN binding_names "]" { $$ = build_bindings(p, @$, $binding_names); }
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

parameter_suffix:
  "(" parameter_list ")" qualifiers ref_qualifier
  { $$ = $parameter_list; $$->qualifiers = $qualifiers; $$->ref_qualifier = $ref_qualifier; }

parameter_list:
  %empty               { $$ = build_parameters(p, @$, (AstParameterVec){0}, false); }
| "..."                { $$ = build_parameters(p, @$, (AstParameterVec){0}, true); }
| parameters           { $$ = build_parameters(p, @$, $parameters, false); }
| parameters "," "..." { $$ = build_parameters(p, @$, $parameters, true); }

parameters:
  parameter                      { $$ = build_add_parameter(p, (AstParameterVec){0}, $parameter); }
| parameters[list] "," parameter { $$ = build_add_parameter(p, $list, $parameter); }

parameter:
  parameter_type           { $$ = build_parameter($parameter_type, NULL); }
| parameter_type "=" value { $$ = build_parameter($parameter_type, $value); }
| type "..."               { $$ = (AstParameter){.type = $type, .is_pack = true}; }

parameter_type:
  type
| specifiers declarator { $$ = build_type(p, @$, $specifiers, $declarator); }

type:
  specifiers                     { $$ = build_type(p, @$, $specifiers, NULL); }
| specifiers abstract_declarator { $$ = build_type(p, @$, $specifiers, $abstract_declarator); }
| specifiers abstract_declarator[function] "->" plain_type
  { $$ = build_type(p, @$, $specifiers, build_trailing_result(p, $function, $plain_type).declarator); }

/* A type with no brackets in it, for the places where a `(`, `{` or `:` follows. */
plain_type:
  plain_specifiers          { $$ = build_type(p, @$, $plain_specifiers, NULL); }
| plain_specifiers pointers { $$ = build_type(p, @$, $plain_specifiers, $pointers); }

/* What follows a `->`: such a type, or a pointer or a reference to an array or a function. */
result_type:
  plain_type
| plain_specifiers "(" pointer ")" suffixes
  { $$ = build_type(p, @$, $plain_specifiers, build_innermost($suffixes, $pointer)); }

suffixes:
  suffix
| suffixes[inner] suffix { $$ = build_derived(p, @$, $suffix, $inner); }

plain_specifiers:
  plain_specifier[last]                        { $$ = build_first_specifier(p, $last); }
| plain_specifiers[list] plain_specifier[last] { $$ = build_add_specifier(p, $list, $last); }

plain_specifier: type_keyword | named_type | qualifier
| record_head { $$ = (AstSpecifier){.kind = AST_SPEC_RECORD, .span = @$, .record = $record_head}; }

pointers:
  pointer
| pointer pointers[inner] { $$ = build_derived(p, @$, $pointer, $inner); }

/* ---- Declarations ---- */

/* A piece is what may stand outside functions. A `declaration` is the part of that which may stand inside them too. */
piece:
  declaration
| ";"                                         { $$ = NULL; }
| function_head body                          { $$ = build_function(@$, $function_head, $body); }
| function_head ":" member_initializers body
  { $$ = build_constructor(@$, $function_head, $member_initializers, $body); }
| "extern" STRING piece[inner]                { $$ = build_linkage(p, @$, $STRING, $inner); }
| special ";"
| special[head] "=" definition ";"            { $$ = build_defaulted(p, @$, $head, $definition); }
| special[head] "=" NUMBER ";"                { $$ = build_pure(p, @$, $head, build_number(p, $NUMBER)); }
| special[head] "->" plain_type ";"           { $$ = build_guide(p, @$, $head, $plain_type); }
| declared[head] "=" definition ";"           { $$ = build_defaulted(p, @$, $head, $definition); }
| template_head piece[inner]                  { $$ = build_template(p, @$, $template_head, $inner); }
| "template" piece[inner]                     { $$ = build_instantiation(p, @$, false, $inner); }
| "extern" "template" piece[inner]            { $$ = build_instantiation(p, @$, true, $inner); }

declaration:
  specifiers ";"                         { $$ = build_simple(p, @$, $specifiers); }
| declarators ";"                        { $$ = $declarators; $$->span = @$; }
| based_enum ";"                         { $$ = build_opaque_enum(p, @$, $based_enum); }
| "using" value_part "=" type ";"        { $$ = build_alias(p, @$, $value_part, $type); }
| "using" scope value_part dots ";"      { $$ = build_using_name(p, @$, $scope, $value_part); $$->is_expansion = $dots; }
| "using" "typename" scope value_part ";" { $$ = build_using_type(p, @$, $scope, $value_part); }
| "using" "namespace" value_name ";"     { $$ = build_using_namespace(p, @$, $value_name); }
| "namespace" value_part "=" value_name ";"           { $$ = build_namespace_alias(p, @$, $value_part, $value_name); }
| "static_assert" "(" conditional ")" ";"             { $$ = build_static_assert(p, @$, $conditional, NULL); }
| "static_assert" "(" conditional "," strings ")" ";" { $$ = build_static_assert(p, @$, $conditional, $strings); }

/* A name enters scope where its declarator ends, before its initializer. */
declared:
  specifiers declarator_head[head]            { $$ = build_declare(p, @$, build_simple(p, @$, $specifiers), $head); }
| declarators[decl] "," declarator_head[head] { $$ = build_declare(p, @$, $decl, $head); }

declarator_head:
  declarator virtual_specifiers[list] { $$ = (AstInitDeclarator){.declarator = $declarator, .attributes = $list}; }
| declarator "->" result_type virtual_specifiers[list]
  { $$ = build_trailing_result(p, $declarator, $result_type); $$.attributes = $list; }

declarators:
  declared
| declared "=" value      { $$ = build_initializer(p, @$, $declared, true, $value); }
| declared braces         { $$ = build_initializer(p, @$, $declared, false, $braces); }
| declared init_arguments { $$ = build_initializer(p, @$, $declared, false, $init_arguments); }
| bit_field BIT_COLON conditional[width] { $$ = build_bit_field(@$, $bit_field, $width); }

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

special_head:
  special_declarator[name] parameter_suffix virtual_specifiers[list]
  { $$ = (AstInitDeclarator){.declarator = build_derived(p, @$, $parameter_suffix, $name), .attributes = $list}; }

special_declarator: special_name { $$ = build_name_declarator(p, $special_name); }

special_name:
  special_part
| scope special_part { $$ = build_qualified(p, @$, $scope, $special_part); }

special_part:
  NAME IS_CONSTRUCTOR   { $$ = build_name(p, @$, $NAME->text, NULL); }
| "~" value_part        { $$ = build_destructor_name(p, @$, $value_part); }
| "operator" plain_type { $$ = build_conversion_name(p, @$, $plain_type); }

member_initializers:
  member_initializer[last]                               { $$ = build_add_member(p, (AstMemberInitializerVec){0}, $last); }
| member_initializers[list] "," member_initializer[last] { $$ = build_add_member(p, $list, $last); }

member_initializer:
  value_name init_arguments[init] dots { $$ = (AstMemberInitializer){$value_name, $init, $dots}; }
| value_name braces[init] dots         { $$ = (AstMemberInitializer){$value_name, $init, $dots}; }

definition:
  "default" { $$ = AST_DEFAULTED; }
| "delete"  { $$ = AST_DELETED; }

/* ---- C++: bases and virtual functions ---- */

derived_head:
  class_head[head] BASE_COLON base { $$ = build_add_base(p, $head, $base); }
| derived_head[head] "," base      { $$ = build_add_base(p, $head, $base); }

base: base_prefix named_type dots { $$ = build_base(p, $base_prefix, $named_type, $dots); }

base_prefix:
  %empty                       { $$ = (AstBase){0}; }
| base_prefix[first] "virtual" { $$ = $first; $$.is_virtual = true; }
| base_prefix[first] access    { $$ = $first; $$.access = $access; }

access:
  "public"    { $$ = AST_ACCESS_PUBLIC; }
| "protected" { $$ = AST_ACCESS_PROTECTED; }
| "private"   { $$ = AST_ACCESS_PRIVATE; }

virtual_specifiers:
  %empty                                           { $$ = (AstSpecifierVec){0}; }
| virtual_specifiers[list] virtual_specifier[last] { $$ = build_add_specifier(p, $list, $last); }

virtual_specifier:
  attribute
| OVERRIDE { $$ = (AstSpecifier){.kind = AST_SPEC_OVERRIDE, .span = @$}; }
| FINAL    { $$ = (AstSpecifier){.kind = AST_SPEC_FINAL, .span = @$}; }

ref_qualifier:
  %empty { $$ = AST_REF_NONE; }
| REF_QUALIFIER

/* ---- C++: new and delete ---- */

allocation:
  new new_type new_initializer[init]                { $$ = build_new(p, @$, $new, NULL, $new_type, $init); }
| new "(" values ")" new_type new_initializer[init] { $$ = build_new(p, @$, $new, &$values, $new_type, $init); }

new:
  "new"      { $$ = false; }
| "::" "new" { $$ = true; }

delete:
  "delete"      { $$ = false; }
| "::" "delete" { $$ = true; }

new_type:
  new_element %prec TYPE_ENDS
| "(" type ")"                      { $$ = $type; }
| new_type[type] "[" expression "]" { $$ = build_new_part(p, @$, $type, build_array(p, @$, $expression)); }
| new_type[type] "[" "]"            { $$ = build_new_part(p, @$, $type, build_array(p, @$, NULL)); }

new_element:
  plain_specifiers { $$ = build_type(p, @$, $plain_specifiers, NULL); }
| new_element[type] "*" qualifiers
  { $$ = build_new_part(p, @$, $type, build_pointer(p, @$, AST_DECLARATOR_POINTER, $qualifiers)); }

new_initializer:
  %empty { $$ = NULL; }
| init_arguments
| braces

/* ---- C++: lambdas and structured bindings ---- */

lambda:
  LAMBDA_OPEN enter captures "]" lambda_parameters[call] lambda_result[result] LAMBDA_BODY statements "}"
  { $$ = build_lambda(p, @$, $captures, $call, $result, build_block(p, @$, $statements)); names_leave(p, $enter); }

captures:
  %empty { $$ = (AstCaptureVec){0}; }
| capture_list

capture_list:
  capture                        { $$ = build_add_capture(p, (AstCaptureVec){0}, @capture, $capture); }
| capture_list[list] "," capture { $$ = build_add_capture(p, $list, @capture, $capture); }

capture:
  "="               { $$ = (AstCapture){.kind = AST_CAPTURE_ALL}; }
| "&"               { $$ = (AstCapture){.kind = AST_CAPTURE_ALL, .by_reference = true}; }
| "*" "this"        { $$ = (AstCapture){.kind = AST_CAPTURE_THIS}; }
| "this"            { $$ = (AstCapture){.kind = AST_CAPTURE_THIS, .by_reference = true}; }
| named_capture
| "&" named_capture { $$ = $named_capture; $$.by_reference = true; }

named_capture:
  plain_name dots                 { $$ = build_capture($plain_name, NULL, false); $$.is_expansion = $dots; }
| plain_name "=" value            { $$ = build_capture($plain_name, $value, true); }
| plain_name braces               { $$ = build_capture($plain_name, $braces, false); }
| plain_name init_arguments[init] { $$ = build_capture($plain_name, $init, false); }

/* The specifiers, such as `__device__` and `mutable`, wait among the list's qualifiers until the lambda ends. */
lambda_parameters:
  lambda_specifiers[before] { $$ = build_lambda_parameters(p, @$, $before, NULL, (AstSpecifierVec){0}); }
| lambda_specifiers[before] "(" parameter_list ")" lambda_specifiers[after]
  { $$ = build_lambda_parameters(p, @$, $before, $parameter_list, $after); }

lambda_specifiers:
  %empty                                         { $$ = (AstSpecifierVec){0}; }
| lambda_specifiers[list] lambda_specifier[last] { $$ = build_add_specifier(p, $list, $last); }

lambda_specifier:
  cuda_qualifier
| "mutable"   { $$ = (AstSpecifier){.kind = AST_SPEC_MUTABLE, .span = @$}; }
| "constexpr" { $$ = (AstSpecifier){.kind = AST_SPEC_CONSTEXPR, .span = @$}; }

lambda_result:
  %empty          { $$ = NULL; }
| "->" result_type { $$ = $result_type; }

binding_names:
  plain_name                         { $$ = build_add_name(p, (AstNameVec){0}, $plain_name); }
| binding_names[list] "," plain_name { $$ = build_add_name(p, $list, $plain_name); }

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
  "typename" optional_name[name] { $$ = build_type_parameter(@$, $name, false); }
| "typename" pack_name[name]     { $$ = build_type_parameter(@$, $name, true); }
| parameter_type                 { $$ = build_value_parameter($parameter_type, false); }
| type "..."                     { $$ = build_value_parameter($type, true); }
| template_head[own] "typename" optional_name[name] { $$ = build_template_parameter(p, @$, $own, $name, false); }
| template_head[own] "typename" pack_name[name]     { $$ = build_template_parameter(p, @$, $own, $name, true); }

optional_name:
  %empty        { $$ = NULL; }
| NAME IS_VALUE { $$ = $NAME->text; }

pack_name:
  "..."                   { $$ = NULL; }
| PACK_DOTS NAME IS_VALUE { $$ = $NAME->text; }

dots:
  %empty { $$ = false; }
| "..."  { $$ = true; }

template_arguments:
  ARGS_OPEN ARGS_CLOSE                        { $$ = (AstTemplateArgumentVec){0}; }
| ARGS_OPEN template_argument_list ARGS_CLOSE { $$ = $template_argument_list; }

template_argument_list:
  template_argument[last] dots { $$ = build_add_template_argument(p, NULL, $last, $dots); }
| template_argument_list[list] "," template_argument[last] dots
  { $$ = build_add_template_argument(p, &$list, $last, $dots); }

template_argument:
  type        { $$ = (AstTemplateArgument){.type = $type}; }
| conditional { $$ = (AstTemplateArgument){.value = $conditional}; }

/* ---- Statements ----
 *
 * `error` is Bison's token for recovery. After a mistake, the parser pops its stack until it can shift `error`, and
 * carries on from there: with the next statement, or with the body of the `if` or the loop. */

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
| asm ")" ";"                               { $$ = $asm; }
| error SKIPPED                             { $$ = build_skipped_statement(p, $SKIPPED); }

/* Colons part the text, the outputs, the inputs and the clobbers. To the scanner, two in a row are one token. */
asm:
  "asm" "(" strings            { $$ = build_asm(p, @$, false, $strings); }
| "asm" "volatile" "(" strings { $$ = build_asm(p, @$, true, $strings); }
| asm[head] ":" asm_section    { $$ = build_asm_section(p, @2, $head, 1, $asm_section); }
| asm[head] "::" asm_section   { $$ = build_asm_section(p, @2, $head, 2, $asm_section); }

asm_section:
  %empty { $$ = (AstAsmOperandVec){0}; }
| asm_operands

asm_operands:
  asm_operand                        { $$ = build_add_asm_operand(p, (AstAsmOperandVec){0}, $asm_operand); }
| asm_operands[list] "," asm_operand { $$ = build_add_asm_operand(p, $list, $asm_operand); }

asm_operand:
  strings                    { $$ = (AstAsmOperand){$strings, NULL}; }
| strings "(" expression ")" { $$ = (AstAsmOperand){$strings, $expression}; }

/* An empty rule is reduced as soon as the parser reaches it, so this opens a scope before the statements in it. */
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

/* parser/feed.c pushes only what the grammar accepts. It meets each mistake first, and parser/errors/recover.c words it. */
static int yyreport_syntax_error(const yypcontext_t *context, Parser *p) {
    return 0;
}

/* So all that Bison has left to report is a full stack. */
static void grammar_error(const Span *span, Parser *p, const char *message) {
    parser_stop_at_limit(p, *span, "statements or expressions are nested too deeply", MAX_PARSER_STACK);
}

/* The stack holds states, and each is entered by one symbol. */
static const char *symbol_on_stack(const grammar_pstate *state, size_t height) {
    return yysymbol_name(YY_ACCESSING_SYMBOL(state->yyss[height]));
}

/* Whatever has come onto the stack since the last reduction has been shifted. */
static void trace_steps(Parser *p, const grammar_pstate *state, int rule) {
    size_t height = (size_t)(state->yyssp - state->yyss);
    for (; p->traced_height < height; p->traced_height++)
        trace_shift(p, symbol_on_stack(state, p->traced_height + 1), state->yyls[p->traced_height + 1]);

    size_t length = (size_t)yyr2[rule];
    Text parts = {.arena = &p->c->arena};
    for (size_t i = height - length + 1; i <= height; i++)
        text_printf(&parts, " %s", symbol_on_stack(state, i));
    trace_reduce(p, yysymbol_name((yysymbol_kind_t)yyr1[rule]), text_string(&parts));
    p->traced_height = height - length + 1;
}
