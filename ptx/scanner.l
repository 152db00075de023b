/* The tokens of PTX. A name or a literal carries no value: its span says where its text is. */

%option reentrant bison-bridge bison-locations prefix="ptx_yy" extra-type="Reader *"
%option 8bit never-interactive nodefault noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "ptx/grammar.h"

#include <string.h>

#define YYSTYPE PTX_YYSTYPE
#define YYLTYPE PTX_YYLTYPE

#define YY_USER_ACTION *yylloc = advance(yyextra, (uint32_t)yyleng);
#define YY_DECL static int scan(YYSTYPE *yylval_param, YYLTYPE *yylloc_param, yyscan_t yyscanner)

static PtxSpan advance(Reader *r, uint32_t length) {
    PtxSpan span = {.line = r->line, .column = r->offset - r->line_offset + 1, .offset = r->offset, .length = length};
    r->offset += length;
    return span;
}
%}

/* SKIP passes over a debug section to its closing brace. SKIM does the same for a body that a GPU run leaves to the
 * driver, and notes the names in it. */
%x COMMENT SKIP SKIM

follow   [a-zA-Z0-9_$]
name     [a-zA-Z_$]{follow}*|%{follow}+
suffix   \.{follow}+(::{follow}+)*
hex      [0-9a-fA-F]
exponent [eE][+-]?[0-9]+
string   \"([^"\\\r\n]|\\[^\r\n])*\"

%%

<*>\r\n|\r|\n                  { yyextra->line++; yyextra->line_offset = yyextra->offset; }
<INITIAL,SKIP,SKIM>"// minicu module "[^\r\n]* { yyextra->has_minicu_metadata = true; }
"// minicu mark "[^\r\n]*       { if (yyextra->marks >= PTX_READ_CHECK_MARKS && yyextra->function) return TOKEN_MARK; }
<INITIAL,SKIP,SKIM>"//"[^\r\n]*     {}
<INITIAL,SKIP,SKIM>"/*"             { yyextra->state_before_comment = YY_START; yyextra->token = *yylloc; BEGIN(COMMENT); }
<COMMENT>"*/"                  { BEGIN(yyextra->state_before_comment); }
<COMMENT>[^*\r\n]+|"*"         {}
<COMMENT><<EOF>>               { ptx_fail(yyextra, yyextra->token, "the comment never ends"); }

<SKIP,SKIM>"{"                 { yyextra->skipped_braces++; }
<SKIP,SKIM>"}"                 { if (yyextra->skipped_braces-- <= 1) { BEGIN(INITIAL); return TOKEN_SKIPPED; } }
<SKIP>[^{}/"\r\n]+             {}
<SKIM>".loc"([ \t]+[0-9]+){3}  { ptx_skim_place(yyextra, yytext + strlen(".loc")); }
<SKIM>"tex.1d"{suffix}*        { yyextra->skim.reads_1d_textures = true; }
<SKIM>"%envreg"[12]            { yyextra->skim.syncs_grid = true; }
<SKIM>"tex.2d"{suffix}*        { yyextra->skim.reads_2d_textures = true; }
<SKIM>".callprototype"         { yyextra->skim.has_indirect_call = true; }
<SKIM>[a-zA-Z_$]{follow}*      { ptx_skim_name(yyextra, *yylloc); }
<SKIM>[%.a-zA-Z0-9_$]+|[ \t,;]+ {} /* registers, numbers, and mnemonics with their dots */
<SKIP,SKIM>{string}|.          {}
<SKIP,SKIM><<EOF>>             { ptx_fail(yyextra, advance(yyextra, 0), "expected '}' before the end of the file"); }

[ \t\f\v\x1a]+                 {}
\xef\xbb\xbf                   { if (yylloc->offset > 0) return TOKEN_STRAY; yyextra->line_offset = 3; }
"#"[ \t]*(line)?[ \t]*[0-9][^\r\n]* {} /* what a C preprocessor leaves behind */

".version"                     { return TOKEN_VERSION; }
".target"                      { return TOKEN_TARGET; }
".address_size"                { return TOKEN_ADDRESS_SIZE; }
".file"                        { return TOKEN_FILE; }
".loc"                         { return TOKEN_LOC; }
".section"                     { yyextra->skipped_braces = 0; BEGIN(SKIP); return TOKEN_SECTION; }
".pragma"                      { return TOKEN_PRAGMA; }
".entry"                       { return TOKEN_ENTRY; }
".func"                        { return TOKEN_FUNC; }
".alias"                       { return TOKEN_ALIAS; }
".align"                       { return TOKEN_ALIGN; }
".attribute"                   { return TOKEN_ATTRIBUTE; }
".ptr"                         { return TOKEN_PTR; }
".branchtargets"               { return TOKEN_BRANCHTARGETS; }
".calltargets"                 { return TOKEN_CALLTARGETS; }
".callprototype"               { return TOKEN_CALLPROTOTYPE; }
".texref"|".samplerref"|".surfref" { return TOKEN_OPAQUE_TYPE; }

".extern"                      { yylval->TOKEN_LINKAGE = LINKAGE_EXTERN; return TOKEN_LINKAGE; }
".visible"                     { yylval->TOKEN_LINKAGE = LINKAGE_VISIBLE; return TOKEN_LINKAGE; }
".weak"|".common"              { yylval->TOKEN_LINKAGE = LINKAGE_WEAK; return TOKEN_LINKAGE; }
".global"                      { yylval->TOKEN_SPACE = PTX_SPACE_GLOBAL; return TOKEN_SPACE; }
".shared"                      { yylval->TOKEN_SPACE = PTX_SPACE_SHARED; return TOKEN_SPACE; }
".const"                       { yylval->TOKEN_SPACE = PTX_SPACE_CONST; return TOKEN_SPACE; }
".local"                       { yylval->TOKEN_SPACE = PTX_SPACE_LOCAL; return TOKEN_SPACE; }
".param"                       { yylval->TOKEN_SPACE = PTX_SPACE_PARAM; return TOKEN_SPACE; }
".reg"                         { yylval->TOKEN_SPACE = PTX_SPACE_REG; return TOKEN_SPACE; }
".v"[24]                       { yylval->TOKEN_VECTOR = (uint32_t)(yytext[2] - '0'); return TOKEN_VECTOR; }
\.([bus](8|16|32|64)|b128|f16|f16x2|f32|f64|pred) {
                                 yylval->TOKEN_TYPE = ptx_type_named(yytext + 1, (size_t)yyleng - 1);
                                 return TOKEN_TYPE; }

0[fF]{hex}{8}|0[dD]{hex}{16}   { return TOKEN_FLOAT; }
([0-9]+\.[0-9]*|\.[0-9]+){exponent}?|[0-9]+{exponent} { return TOKEN_FLOAT; }
([0-9]+|0[xX]{hex}+|0[bB][01]+)U? { return TOKEN_INTEGER; }
[0-9]+(\.[0-9]*)?{follow}+           { ptx_fail(yyextra, *yylloc, "malformed number '%s'", yytext); }
{string}                       { return TOKEN_STRING; }
{name}{suffix}*                { return TOKEN_NAME; } /* a whole mnemonic, or %tid.x, is one token */
{suffix}                       { return TOKEN_DIRECTIVE; }

"{"                            { if (yyextra->mode == PTX_READ_ALL || yyextra->after_equals) return '{';
                                 yyextra->skipped_braces = 1; yyextra->skim = (Skim){0}; BEGIN(SKIM); }
"="                            { yyextra->after_equals = true; return '='; }
";"                            { yyextra->after_equals = false; return ';'; }
"<<"                           { return TOKEN_SHL; }
">>"                           { return TOKEN_SHR; }
"<="                           { return TOKEN_LE; }
">="                           { return TOKEN_GE; }
"=="                           { return TOKEN_EQ; }
"!="                           { return TOKEN_NE; }
"&&"                           { return TOKEN_BOTH; }
"||"                           { return TOKEN_EITHER; }
[-+*/%&|^~!<>?:,@()\[\]}]      { return yytext[0]; }
[\x80-\xff]+                   { ptx_fail(yyextra, *yylloc, "PTX must be ASCII, and this character is not"); }
.                              { return TOKEN_STRAY; }
<<EOF>>                        { *yylloc = advance(yyextra, 0); return TOKEN_END; }

%%

int ptx_yylex(YYSTYPE *value, YYLTYPE *span, void *scanner) {
    Reader *r = yyget_extra(scanner);
    r->previous_token = r->token;
    int kind = scan(value, span, scanner);
    r->token = *span;
    return kind;
}

/* The scanner's memory comes from the arena, so that an error may jump out of it. */
void *yyalloc(yy_size_t size, yyscan_t scanner) {
    return arena_alloc(&yyget_extra(scanner)->scratch, size);
}

void *yyrealloc(void *old, yy_size_t size, yyscan_t scanner) {
    UNREACHABLE(); // one buffer holds the whole text, and never grows
}

void yyfree(void *memory, yyscan_t scanner) {
}

void ptx_scan_and_parse(Reader *r, size_t size) {
    yyscan_t scanner;
    yylex_init_extra(r, &scanner);
    char *buffer = arena_alloc(&r->scratch, size + 2); // Flex writes into its input, and wants two NULs after it
    memcpy(buffer, r->text, size);
    yy_scan_buffer(buffer, size + 2, scanner);
    ptx_yyparse(scanner, r);
}
