/* The lexical grammar of CUDA C++: preprocessing tokens, in text whose line splices are already gone.
 *
 * Each rule is a regular expression and an action. Flex joins them all into one finite automaton, which looks at each
 * byte once, however many rules there are. Two laws settle which rule matches:
 *
 *   - The longest match wins ("maximal munch"). So `a+++b` is `a ++ + b`, and `integer` is not `int` and `eger`.
 *   - Of two as long, the earlier wins. So keywords come before the rule for names.
 *
 * An action that returns ends a token. One that does not has skipped some text, and matching goes on. */

/* `reentrant`: the state is in an object, not in globals, so a header can be scanned in the midst of another file.
 * `nodefault`: Flex complains unless the rules cover every byte. */
%option reentrant prefix="rules_yy" extra-type="Rules *"
%option 8bit full ecs never-interactive nodefault warn
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%top{
#include "lexer/rules.h"
}

%{
#define YY_DECL static TokenKind match(yyscan_t yyscanner)
// Runs before each action. `yytext` is the text that matched, and `yyextra` is our Rules.
#define YY_USER_ACTION yyextra->end = yytext + yyleng;

static bool closes_raw_string(const char *string, const char *closer, size_t closer_size);
%}

/* Start conditions: after BEGIN(COMMENT), only the rules marked <COMMENT> apply. */
%x COMMENT RAW_STRING

/* Beyond ASCII, names may hold the letters of U+00C0 to U+1FFF and of U+3040 to U+D7FF, in UTF-8. The punctuation
 * that word processors put in lies outside these ranges. A universal character name such as \u00f1 may stand for one, and
 * that is how GCC's preprocessor writes them all. */
TAIL        [\x80-\xbf]
LATIN       \xc3[\x80-\x96\x98-\xb6\xb8-\xbf]|[\xc4-\xdf]{TAIL}|[\xe0\xe1]{TAIL}{TAIL}
ASIAN       \xe3[\x81-\xbf]{TAIL}|[\xe4-\xed]{TAIL}{TAIL}
HEX         [0-9A-Fa-f]
UNIVERSAL   \\(u|U0000)(00[C-Fc-f]{HEX}|(0[1-9A-Fa-f]|[13-9A-Ca-c]{HEX}|[Dd][0-7]){HEX}{HEX})
LETTER      [A-Za-z_$]|{LATIN}|{ASIAN}|{UNIVERSAL}
PREFIX      u8|u|U|L
DELIMITER   [^ ()\\\t\n"]{0,16}
CURLY_QUOTE \xe2\x80[\x9c\x9d]

%%

%{
    yyextra->begin = NULL;
%}

    /* Spaces and comments separate tokens, and are otherwise dropped. */
\n                                      yyextra->starts_line = yyextra->follows_space = true;
[ \t\f\v]+|"//".*                       yyextra->follows_space = true;

"/*"                                    { yyextra->open_comment = yytext; BEGIN(COMMENT); }
<COMMENT>"*/"                           { yyextra->open_comment = NULL; yyextra->follows_space = true; BEGIN(INITIAL); }
<COMMENT>[^*]+|"*"                      ;

    /* Punctuators. C++ also spells some of them as words. A launch's `<<<` is no token, but `<<` and `<`. */
"("                                     return TOKEN_LPAREN;
")"                                     return TOKEN_RPAREN;
"["                                     return TOKEN_LBRACKET;
"]"                                     return TOKEN_RBRACKET;
"{"                                     return TOKEN_LBRACE;
"}"                                     return TOKEN_RBRACE;
";"                                     return TOKEN_SEMICOLON;
","                                     return TOKEN_COMMA;
":"                                     return TOKEN_COLON;
"::"                                    return TOKEN_SCOPE;
"?"                                     return TOKEN_QUESTION;
"..."                                   return TOKEN_ELLIPSIS;
"."                                     return TOKEN_DOT;
"->"                                    return TOKEN_ARROW;
".*"                                    return TOKEN_DOT_STAR;
"->*"                                   return TOKEN_ARROW_STAR;
"#"                                     return TOKEN_HASH;
"##"                                    return TOKEN_HASH_HASH;
"+"                                     return TOKEN_PLUS;
"-"                                     return TOKEN_MINUS;
"*"                                     return TOKEN_STAR;
"/"                                     return TOKEN_SLASH;
"%"                                     return TOKEN_PERCENT;
"++"                                    return TOKEN_PLUS_PLUS;
"--"                                    return TOKEN_MINUS_MINUS;
"&"|"bitand"                            return TOKEN_AMP;
"|"|"bitor"                             return TOKEN_PIPE;
"^"|"xor"                               return TOKEN_CARET;
"~"|"compl"                             return TOKEN_TILDE;
"<<"                                    return TOKEN_SHL;
">>"                                    return TOKEN_SHR;
"!"|"not"                               return TOKEN_BANG;
"&&"|"and"                              return TOKEN_AMP_AMP;
"||"|"or"                               return TOKEN_PIPE_PIPE;
"<"                                     return TOKEN_LESS;
">"                                     return TOKEN_GREATER;
"<="                                    return TOKEN_LESS_EQUAL;
">="                                    return TOKEN_GREATER_EQUAL;
"=="                                    return TOKEN_EQUAL;
"!="|"not_eq"                           return TOKEN_NOT_EQUAL;
"="                                     return TOKEN_ASSIGN;
"+="                                    return TOKEN_PLUS_ASSIGN;
"-="                                    return TOKEN_MINUS_ASSIGN;
"*="                                    return TOKEN_STAR_ASSIGN;
"/="                                    return TOKEN_SLASH_ASSIGN;
"%="                                    return TOKEN_PERCENT_ASSIGN;
"&="|"and_eq"                           return TOKEN_AMP_ASSIGN;
"|="|"or_eq"                            return TOKEN_PIPE_ASSIGN;
"^="|"xor_eq"                           return TOKEN_CARET_ASSIGN;
"<<="                                   return TOKEN_SHL_ASSIGN;
">>="                                   return TOKEN_SHR_ASSIGN;

    /* Keywords, in the groups of token.h. GCC's other spellings of a keyword give the same token. */
"void"                                  return TOKEN_VOID;
"bool"                                  return TOKEN_BOOL;
"char"                                  return TOKEN_CHAR;
"short"                                 return TOKEN_SHORT;
"int"                                   return TOKEN_INT;
"long"                                  return TOKEN_LONG;
"float"                                 return TOKEN_FLOAT;
"double"                                return TOKEN_DOUBLE;
"signed"                                return TOKEN_SIGNED;
"unsigned"                              return TOKEN_UNSIGNED;
"auto"                                  return TOKEN_AUTO;

"const"                                 return TOKEN_CONST;
"volatile"|"__volatile__"               return TOKEN_VOLATILE;
"__restrict__"|"__restrict"             return TOKEN_RESTRICT;
"typedef"                               return TOKEN_TYPEDEF;
"static"                                return TOKEN_STATIC;
"extern"                                return TOKEN_EXTERN;
"register"                              return TOKEN_REGISTER;
"inline"|"__inline"|"__inline__"        return TOKEN_INLINE;
"constexpr"                             return TOKEN_CONSTEXPR;
"explicit"                              return TOKEN_EXPLICIT;
"friend"                                return TOKEN_FRIEND;
"mutable"                               return TOKEN_MUTABLE;
"alignas"                               return TOKEN_ALIGNAS;
"__attribute__"|"__attribute"           return TOKEN_ATTRIBUTE;

"__global__"                            return TOKEN_GLOBAL;
"__device__"                            return TOKEN_DEVICE;
"__host__"                              return TOKEN_HOST;
"__shared__"                            return TOKEN_SHARED;
"__constant__"                          return TOKEN_CONSTANT;
"__managed__"                           return TOKEN_MANAGED;
"__forceinline__"                       return TOKEN_FORCEINLINE;
"__noinline__"                          return TOKEN_NOINLINE;
"__launch_bounds__"                     return TOKEN_LAUNCH_BOUNDS;
"__align__"                             return TOKEN_ALIGN;

"struct"                                return TOKEN_STRUCT;
"class"                                 return TOKEN_CLASS;
"union"                                 return TOKEN_UNION;
"enum"                                  return TOKEN_ENUM;
"typename"                              return TOKEN_TYPENAME;
"decltype"                              return TOKEN_DECLTYPE;
"if"                                    return TOKEN_IF;
"else"                                  return TOKEN_ELSE;
"switch"                                return TOKEN_SWITCH;
"case"                                  return TOKEN_CASE;
"default"                               return TOKEN_DEFAULT;
"while"                                 return TOKEN_WHILE;
"do"                                    return TOKEN_DO;
"for"                                   return TOKEN_FOR;
"break"                                 return TOKEN_BREAK;
"continue"                              return TOKEN_CONTINUE;
"return"                                return TOKEN_RETURN;
"goto"                                  return TOKEN_GOTO;
"sizeof"                                return TOKEN_SIZEOF;
"alignof"|"__alignof"|"__alignof__"     return TOKEN_ALIGNOF;
"__builtin_offsetof"                    return TOKEN_OFFSETOF;
"static_assert"                         return TOKEN_STATIC_ASSERT;
"true"                                  return TOKEN_TRUE;
"false"                                 return TOKEN_FALSE;
"nullptr"                               return TOKEN_NULLPTR;
"this"                                  return TOKEN_THIS;
"static_cast"                           return TOKEN_STATIC_CAST;
"reinterpret_cast"                      return TOKEN_REINTERPRET_CAST;
"const_cast"                            return TOKEN_CONST_CAST;
"namespace"                             return TOKEN_NAMESPACE;
"using"                                 return TOKEN_USING;
"template"                              return TOKEN_TEMPLATE;
"operator"                              return TOKEN_OPERATOR;
"public"                                return TOKEN_PUBLIC;
"protected"                             return TOKEN_PROTECTED;
"private"                               return TOKEN_PRIVATE;
"noexcept"                              return TOKEN_NOEXCEPT;
"delete"                                return TOKEN_DELETE;
"new"                                   return TOKEN_NEW;
"asm"|"__asm"|"__asm__"                 return TOKEN_ASM;
"virtual"                               return TOKEN_VIRTUAL;
"try"                                   return TOKEN_TRY;
"catch"                                 return TOKEN_CATCH;
"throw"                                 return TOKEN_THROW;

    /* These are keywords only so that the parser can refuse them by name. The action `|` means "as the next rule". */
"dynamic_cast"|"typeid"|"thread_local"  |
"wchar_t"|"char16_t"|"char32_t"         |
"__int128"|"__float128"|"_Complex"      |
"typeof"|"__typeof"|"__typeof__"        |
"__cluster_dims__"|"__maxnreg__"        return TOKEN_RESERVED;

    /* C11 6.4.8: a number is whatever starts like one. Literal.c finds its value, or its mistake. */
"."?[0-9]([eEpP][+-]|"'"?[0-9A-Za-z_]|".")* |
"__minicu_infinity"|"__minicu_nan"      return TOKEN_NUMBER;
{PREFIX}?"'"([^'\\\n]|\\.)*"'"          return TOKEN_CHARACTER;
{PREFIX}?\"([^"\\\n]|\\.)*\"            return TOKEN_STRING;
{LETTER}({LETTER}|[0-9])*               return TOKEN_NAME;

    /* A raw string ends with the delimiter that it began with. No regular expression can remember that, so C code
     * checks each possible end. */
{PREFIX}?R\"{DELIMITER}"("              { yyextra->begin = yytext; BEGIN(RAW_STRING); }
<RAW_STRING>")"{DELIMITER}\"            {
                                            if (closes_raw_string(yyextra->begin, yytext, (size_t)yyleng)) {
                                                BEGIN(INITIAL);
                                                return TOKEN_STRING;
                                            }
                                        }
<RAW_STRING>[^)]+|")"                   ;
<RAW_STRING><<EOF>>                     { BEGIN(INITIAL); return TOKEN_STRAY; }

    /* Literals with no end or in curly quotes (of UTF-8 or Windows-1252), and any other character. */
"'"([^'\\\n]|\\.)*                      |
\"([^"\\\n]|\\.)*                       |
{CURLY_QUOTE}[^\xe2"\n]*({CURLY_QUOTE}|\") |
\x93[^\x93\x94\n]*\x94                  |
\x91\\?[ -~]\x92                        |
\xe2\x80[\x98\x99]\\?[ -~]\xe2\x80\x99  |
[\xc0-\xff]{TAIL}{1,3}|.                return TOKEN_STRAY;

<INITIAL,COMMENT><<EOF>>                return TOKEN_END;

%%

/* R"end(...)end" closes with the delimiter that it opened with. */
static bool closes_raw_string(const char *string, const char *closer, size_t closer_size) {
    const char *delimiter = strchr(string, '"') + 1;
    size_t size = strcspn(delimiter, "(");
    if (closer_size != size + strlen(")\""))
        return false;
    return memcmp(delimiter, closer + 1, size) == 0;
}

void rules_open(Rules *rules, Arena *arena, char *text, size_t size) {
    *rules = (Rules){.arena = arena, .end = text, .starts_line = true};
    yylex_init_extra(rules, &rules->flex);
    yy_scan_buffer(text, size + 2, rules->flex);
}

TokenKind rules_match(Rules *rules) {
    TokenKind kind = match(rules->flex);
    if (kind == TOKEN_END)
        rules->begin = rules->end;
    else if (!rules->begin) // a raw string takes several matches, and has noted where the first began
        rules->begin = yyget_text(rules->flex);
    return kind;
}

/* Flex's memory comes from the arena. It grows only buffers of its own making, and we give it ours. */
void *yyalloc(yy_size_t size, yyscan_t scanner) {
    return arena_alloc(yyget_extra(scanner)->arena, size);
}

void *yyrealloc(void *bytes, yy_size_t size, yyscan_t scanner) {
    UNREACHABLE();
}

void yyfree(void *bytes, yyscan_t scanner) {
}
