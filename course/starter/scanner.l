/* The scanner: from characters to tokens. Flex takes the rule that matches the most text, and of two that match as
 * much, the first. That is why `int` is a keyword and `integer` a name. */
%option noyywrap nounput noinput yylineno

%{
#include "parser.h"

#include <errno.h>

#define YY_USER_ACTION yylloc.first_line = yylineno; // before each rule's action

/* An integer has 32 bits, unless its suffix or its value asks for 64. */
static Node *integer_literal(const char *text) {
    bool is_signed = !strpbrk(text, "uU");
    errno = 0;
    uint64_t value = strtoull(text, NULL, 10);
    if (errno == ERANGE || (is_signed && value > INT64_MAX))
        fail(yylineno, "'%s' is too large", text);
    bool is_long = strpbrk(text, "lL") || value > (is_signed ? INT32_MAX : UINT32_MAX);
    return new_node((Node){NODE_INTEGER, yylineno, TYPE(INTEGER, is_long ? 64 : 32, is_signed), .integer = value});
}

static Node *floating_literal(const char *text) {
    bool is_float = strpbrk(text, "fF") != NULL;
    double value = is_float ? strtof(text, NULL) : strtod(text, NULL);
    return new_node((Node){NODE_FLOATING, yylineno, TYPE(FLOATING, is_float ? 32 : 64, true), .floating = value});
}
%}

DIGITS   [0-9]+
EXPONENT [eE][+-]?{DIGITS}
SUFFIX   [uU]?(l|L|ll|LL)?|(l|L|ll|LL)[uU]

%%
[ \t\r\n]+                    ;
"//".*                        ;
"/*"([^*]|"*"+[^*/])*"*"+"/"  ;
"/*"                          fail(yylineno, "this comment has no end");

"__global__"  return GLOBAL;
"void"        return VOID;
"bool"        return BOOL;
"char"        return CHAR;
"short"       return SHORT;
"int"         return INT;
"long"        return LONG;
"unsigned"    return UNSIGNED;
"float"       return FLOAT;
"double"      return DOUBLE;
"const"       return CONST;
"if"          return IF;
"else"        return ELSE;
"return"      return RETURN;
"<="          return LESS_EQUAL;
">="          return GREATER_EQUAL;
"=="          return EQUAL;
"!="          return NOT_EQUAL;
"++"|"--"     fail(yylineno, "'%s' needs level 3", yytext); // or `--a` would pass for `-(-a)`

"true"|"false"          { yylval.NUMBER = integer_literal(*yytext == 't' ? "1" : "0");
                          yylval.NUMBER->type = TYPE(BOOL, 1, false);
                          return NUMBER; }
[-+*/%<>=(){}\[\];,.]   return yytext[0]; // a token of one character is numbered by that character
[A-Za-z_][A-Za-z0-9_]*  { yylval.NAME = strdup(yytext); return NAME; }

(0|[1-9][0-9]*){SUFFIX}                           { yylval.NUMBER = integer_literal(yytext); return NUMBER; }
({DIGITS}"."[0-9]*|"."{DIGITS}){EXPONENT}?[fF]?   |
{DIGITS}{EXPONENT}[fF]?                           { yylval.NUMBER = floating_literal(yytext); return NUMBER; }
"."?[0-9][A-Za-z0-9_.]*                           fail(yylineno, "'%s' is not a number", yytext);

.  fail(yylineno, "stray '%s' in the program", yytext);
%%

Node *parse(const char *path) {
    yyin = fopen(path, "r");
    if (!yyin)
        give_up("cannot read the source file");
    Node *kernels = NULL;
    yyparse(&kernels);
    return kernels;
}
