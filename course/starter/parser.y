/* The parser: from tokens to a tree. When Bison has seen the whole right side of a rule, it runs the rule's action.
 * There `$2` is the value of the second part, `$$` is the rule's own, and `@2` says where the second part stands. */
%expect 0
%define api.value.type union
%define parse.error detailed
%locations
%parse-param {Node **kernels}

%code requires {
#include "tree.h"
}

%code {
/* A new node, at the line of one part of the rule. The fields that are not named are zero. */
#define NODE(kind, where, ...) new_node((Node){NODE_##kind, (where).first_line, __VA_ARGS__})

int yylex(void);

static void yyerror(Node **kernels, const char *message) {
    fail(yylloc.first_line, "%s", message);
}

/* In `int a, b;` the one type is that of every variable. */
static Node *declare_all(Type type, Node *variables) {
    for (Node *variable = variables; variable; variable = variable->next)
        variable->type = type;
    return variables;
}
}

%token <const char *> NAME "name"
%token <Node *> NUMBER "number"
%token GLOBAL "__global__" VOID "void" BOOL "bool" CHAR "char" SHORT "short" INT "int" LONG "long" UNSIGNED "unsigned"
%token FLOAT "float" DOUBLE "double" CONST "const" IF "if" ELSE "else" RETURN "return"
%token LESS_EQUAL "<=" GREATER_EQUAL ">=" EQUAL "==" NOT_EQUAL "!="

%type <Node *> kernel parameters parameter_list parameter block items declarators declarator statement expression
%type <Type> type plain_type
%type <unsigned> width

/* These settle what the rules leave ambiguous. A later line binds tighter, and %left makes a-b-c mean (a-b)-c.
 * The first two give an `else` to the nearest `if`. */
%precedence WITHOUT_ELSE
%precedence "else"
%left "==" "!="
%left '<' "<=" '>' ">="
%left '+' '-'
%left '*' '/' '%'
%precedence PREFIX
%precedence '['

%%

program:
  %empty
| program kernel { *kernels = append(*kernels, $2); }

kernel:
  "__global__" type NAME '(' parameters ')' block
  { $$ = NODE(KERNEL, @3, .type = $2, .name = $3, .left = $5, .body = $7); }

parameters:
  %empty { $$ = NULL; }
| parameter_list

parameter_list:
  parameter
| parameter_list ',' parameter { $$ = append($1, $3); }

parameter:
  type NAME     { $$ = NODE(VARIABLE, @2, .type = $1, .name = $2); }
| type '*' NAME { $$ = NODE(VARIABLE, @3, .type = pointer_to($1), .name = $3); }

type:
  plain_type
| "const" plain_type { $$ = $2; $$.is_const = true; }

plain_type:
  "void"           { $$ = TYPE(VOID, 0, false); }
| "bool"           { $$ = TYPE(BOOL, 1, false); }
| "float"          { $$ = TYPE(FLOATING, 32, true); }
| "double"         { $$ = TYPE(FLOATING, 64, true); }
| width            { $$ = TYPE(INTEGER, $1, true); }
| "unsigned" width { $$ = TYPE(INTEGER, $2, false); }
| "unsigned"       { $$ = TYPE(INTEGER, 32, false); }

width:
  "char"        { $$ = 8; }
| "short"       { $$ = 16; }
| "int"         { $$ = 32; }
| "long"        { $$ = 64; }
| "long" "long" { $$ = 64; }

block:
  '{' items '}' { $$ = NODE(BLOCK, @1, .body = $2); }

items:
  %empty                     { $$ = NULL; }
| items statement            { $$ = append($1, $2); }
| items type declarators ';' { $$ = append($1, declare_all($2, $3)); }

declarators:
  declarator
| declarators ',' declarator { $$ = append($1, $3); }

declarator:
  NAME                { $$ = NODE(VARIABLE, @1, .name = $1); }
| NAME '=' expression { $$ = NODE(VARIABLE, @1, .name = $1, .left = $3); }

statement:
  block
| ';'                                                  { $$ = NODE(BLOCK, @1, .body = NULL); }
| expression '=' expression ';'                        { $$ = NODE(ASSIGN, @2, .left = $1, .right = $3); }
| "if" '(' expression ')' statement %prec WITHOUT_ELSE { $$ = NODE(IF, @1, .left = $3, .body = $5); }
| "if" '(' expression ')' statement "else" statement   { $$ = NODE(IF, @1, .left = $3, .body = $5, .otherwise = $7); }
| "return" ';'                                         { $$ = NODE(RETURN, @1, .left = NULL); }

expression:
  NUMBER
| NAME                                 { $$ = NODE(NAME, @1, .name = $1); }
| NAME '.' NAME                        { $$ = NODE(SPECIAL, @1, .name = $1, .member = $3); }
| '(' expression ')'                   { $$ = $2; }
| expression '[' expression ']'        { $$ = NODE(INDEX, @2, .left = $1, .right = $3); }
| '-' expression %prec PREFIX          { $$ = NODE(NEGATE, @1, .left = $2); }
| '(' type ')' expression %prec PREFIX { $$ = NODE(CONVERT, @1, .type = $2, .left = $4); }
| expression '*' expression            { $$ = NODE(BINARY, @2, .op = OP_MULTIPLY, .left = $1, .right = $3); }
| expression '/' expression            { $$ = NODE(BINARY, @2, .op = OP_DIVIDE, .left = $1, .right = $3); }
| expression '%' expression            { $$ = NODE(BINARY, @2, .op = OP_REMAINDER, .left = $1, .right = $3); }
| expression '+' expression            { $$ = NODE(BINARY, @2, .op = OP_ADD, .left = $1, .right = $3); }
| expression '-' expression            { $$ = NODE(BINARY, @2, .op = OP_SUBTRACT, .left = $1, .right = $3); }
| expression '<' expression            { $$ = NODE(BINARY, @2, .op = OP_LESS, .left = $1, .right = $3); }
| expression "<=" expression           { $$ = NODE(BINARY, @2, .op = OP_LESS_EQUAL, .left = $1, .right = $3); }
| expression '>' expression            { $$ = NODE(BINARY, @2, .op = OP_GREATER, .left = $1, .right = $3); }
| expression ">=" expression           { $$ = NODE(BINARY, @2, .op = OP_GREATER_EQUAL, .left = $1, .right = $3); }
| expression "==" expression           { $$ = NODE(BINARY, @2, .op = OP_EQUAL, .left = $1, .right = $3); }
| expression "!=" expression           { $$ = NODE(BINARY, @2, .op = OP_NOT_EQUAL, .left = $1, .right = $3); }
