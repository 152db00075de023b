/* The preprocessor's state, and what its files offer each other. Tokens flow from input.c, which obeys the directives
 * on the way, through expand.c to preprocess.c. */
#ifndef MINICU_LEXER_PREPROCESSOR_PREPROCESSOR_H
#define MINICU_LEXER_PREPROCESSOR_PREPROCESSOR_H

#include "lexer/preprocess.h"
#include "lexer/scanner.h"
#include "support/compilation.h"

/* Most macros have a body. The others are computed at each use. */
typedef enum MacroKind { MACRO_BODY, MACRO_FILE, MACRO_LINE, MACRO_COUNTER, MACRO_DATE, MACRO_TIME } MacroKind;

typedef struct Macro {
    MacroKind kind;
    const char *name;
    Span span;
    const char *unread;     // the text of a standard macro's definition, until it is first needed
    bool is_system;         // its text is not the user's, so messages do not show it
    bool is_for_conditions; // it is expanded only in an #if
    bool is_function, is_variadic;
    bool is_active; // it is being expanded, and so cannot be again
    VEC(const char *) parameters;
    TokenRange body;
} Macro;

/* A file that is being read. */
typedef struct Input {
    uint32_t file;
    Scanner *scanner;
    Token next;
    size_t outer_branches; // how many conditionals were open when it was entered
    bool is_system;
} Input;

/* An #if whose #endif has not come. */
typedef struct Branch {
    Span span;
    bool is_live; // the text here is kept
    bool is_done; // no later #elif or #else can be taken
    bool has_else;
} Branch;

/* Tokens that are read before the file goes on: a macro's expansion, or with no macro a list that is expanded on its
 * own, such as an argument. */
typedef struct Context {
    TokenRange rest;
    Macro *macro;
} Context;

typedef struct SavedMacro {
    const char *name;
    Macro *macro;
} SavedMacro;

typedef struct Preprocessor {
    Compilation *c;
    const PreprocessOptions *options;
    Preprocessed *out;
    Arena scratch; // expansions, which are dropped once they have been read

    VEC(Input) inputs;
    VEC(Branch) branches;
    TokenVec line; // the directive in hand
    size_t bytes_read, include_count;
    Map once;            // the real paths of files with `#pragma once`
    unsigned header_set; // the StandardHeaders whose macros are defined
    bool has_features;   // the `__cpp_` macros are defined

    Map macros;
    VEC(Context) contexts;
    Token put_back; // read in search of a `(`; or a TOKEN_END
    size_t tokens_made, tokens_made_before_use;
    unsigned counter;
    bool is_in_condition; // so `defined` is an operator

    uint8_t pack;
    VEC(uint8_t) saved_packs;
    VEC(SavedMacro) saved_macros;
} Preprocessor;

static inline bool token_is(const Token *token, const char *word) {
    return token_is_word(token->kind) && strcmp(token->text, word) == 0;
}

static inline TokenRange token_range(TokenVec tokens) {
    return (TokenRange){tokens.items, tokens.count ? tokens.items + tokens.count : tokens.items};
}

/* ---- preprocess.c ---- */

void preprocess_emit(Preprocessor *pp, Token token);

/* Reports that a limit was passed, and makes every reader return TOKEN_END from now on. */
void preprocess_stop_at_limit(Preprocessor *pp, Span span, const char *what, size_t limit);

/* ---- input.c: files, conditionals and directives ---- */

void input_push(Preprocessor *pp, uint32_t file, bool is_system);

/* The next token of live text, with directives obeyed and no macro expanded. */
Token input_next(Preprocessor *pp);

/* ---- include.c ---- */

/* Obeys `#include operand`. */
void include_header(Preprocessor *pp, Span directive, TokenRange operand);

/* `__has_include(operand)`. */
bool include_has_header(Preprocessor *pp, Span span, TokenRange operand);

/* `#pragma once`, for the file that is being read. */
void include_mark_once(Preprocessor *pp);

/* ---- standard.c: the macros of the platform and of the headers that need no file ---- */

void standard_define_platform(Preprocessor *pp);
void standard_define_assert(Preprocessor *pp);

/* Defines the macros of the header `name`. False if minicu does not know it. */
bool standard_include(Preprocessor *pp, const char *name);

bool standard_is_header(const char *name);

/* ---- features.c: the feature-test macros ---- */

/* Defines the `__cpp_` macros, the first time that it is called. Only a directive can test one, so they wait for it. */
void features_define(Preprocessor *pp);

/* ---- macro.c: definitions ---- */

/* Obeys `#define definition`. */
void macro_define(Preprocessor *pp, Span directive, TokenRange definition, bool is_system);

/* Defines a macro from text such as "MAX(a, b) ...", which must outlive the compilation and is read only if needed. */
Macro *macro_define_lazily(Preprocessor *pp, const char *definition);

/* The macro called `name`, or NULL. */
Macro *macro_find(Preprocessor *pp, const char *name);

/* `defined name`. */
bool macro_is_defined(Preprocessor *pp, const Token *name);

/* Which parameter `token` names, or -1. */
int macro_parameter_index(const Macro *macro, const Token *token);

/* ---- expand.c and substitute.c ---- */

/* The next token, with macros expanded. */
Token expand_next(Preprocessor *pp);

/* `tokens` with all their macros expanded, in the scratch arena. */
TokenVec expand_list(Preprocessor *pp, TokenRange tokens);

/* Counts work done for the macro at `use`. False, once reported, if that passes a limit. */
bool expand_charge(Preprocessor *pp, Span use, size_t tokens);

typedef struct MacroArgument {
    TokenVec written, expanded;
    bool is_expanded;
} MacroArgument;

/* The body of `macro` with its parameters replaced and `#` and `##` applied, in the scratch arena. */
TokenVec substitute_body(Preprocessor *pp, const Macro *macro, MacroArgument *arguments, Span use);

/* ---- condition.c ---- */

/* The truth of the expression after `#if`. False if it has a mistake, which is reported. */
bool condition_evaluate(Preprocessor *pp, Span directive, TokenRange tokens);

/* ---- pragma.c ---- */

/* Obeys `#pragma words`. */
void pragma_obey(Preprocessor *pp, Span directive, TokenRange words);

/* Reads the rest of `_Pragma("words")` and obeys it. */
void pragma_obey_operator(Preprocessor *pp, Span span);

#endif
