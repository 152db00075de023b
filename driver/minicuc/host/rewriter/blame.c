/* When the host compiler fails for want of one of CUDA's names, says so in place of its errors, which would send the
 * user looking for a mistake of their own. */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include "parser/errors/unsupported.h"
#include "support/diag.h"

#include <ctype.h>
#include <string.h>

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool mentions(const char *message, const char *name) {
    size_t length = strlen(name);
    for (const char *at = message; (at = strstr(at, name)); at++) {
        bool starts_word = at == message || !is_word_character(at[-1]) || at[-1] == 'm'; // which ends a colour's code
        if (starts_word && !is_word_character(at[length]))
            return true;
    }
    return false;
}

/* Whether `name` stands where a declaration would put it: after a type, and before what may follow a declarator. */
static bool is_being_declared(const Token *name) {
    TokenKind next = name[1].kind;
    bool ends_declarator = next == TOKEN_LPAREN || next == TOKEN_LBRACKET || next == TOKEN_LBRACE ||
                           next == TOKEN_ASSIGN || next == TOKEN_SEMICOLON || next == TOKEN_COMMA ||
                           next == TOKEN_RPAREN;
    const Token *before = name - 1;
    while (before->kind == TOKEN_STAR || before->kind == TOKEN_AMP)
        before--;
    bool follows_mark = before != name - 1;
    if (follows_mark && next == TOKEN_RPAREN) // more likely `size * CUBLAS_FACTOR)`
        return false;
    bool names_namespace = before->kind == TOKEN_NAMESPACE && before[-1].kind != TOKEN_USING;
    bool is_type = rewrite_is_operand_word(before) && before->kind != TOKEN_CONST && before->kind != TOKEN_NAMESPACE;
    return ends_declarator && (is_type || names_namespace);
}

static bool is_users_own(const HostUnit *unit, const char *name) {
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++)
        if (token->kind == TOKEN_NAME && strcmp(token->text, name) == 0 && is_being_declared(token) &&
            unit_notes(unit, token)->place.file->origin != ORIGIN_LIBRARY)
            return true;
    return false;
}

/* The first token of a library's header that is spelt as `name`, or NULL. */
static const Token *find_in_libraries(const HostUnit *unit, const char *name) {
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++)
        if (unit_notes(unit, token)->place.file->origin == ORIGIN_LIBRARY && strcmp(token->text, name) == 0)
            return token;
    return NULL;
}

/* Whether `token` is the `name` of `library::name`, or of `library::inner::name`. */
static bool follows_library_namespace(const HostUnit *unit, const Token *token) {
    if (token[-1].kind != TOKEN_SCOPE || token[-2].kind != TOKEN_NAME)
        return false;
    const Token *opened = find_in_libraries(unit, token[-2].text);
    if (opened && opened[-1].kind == TOKEN_NAMESPACE)
        return true;
    return follows_library_namespace(unit, token - 2);
}

/* `token` with the names that qualify it. A namespace that minicu has in part says little, so then all of `a::b::c`. */
static const char *spell_qualified(const HostUnit *unit, const Token *token) {
    TokenRange written = {token, token + 1};
    while (written.begin[-1].kind == TOKEN_SCOPE && written.begin[-2].kind == TOKEN_NAME)
        written.begin -= 2;
    while (unsupported_is_namespace(token->text) && written.end[0].kind == TOKEN_SCOPE &&
           written.end[1].kind == TOKEN_NAME)
        written.end += 2;
    return edit_spell(unit, written);
}

/* Whether `message` says that a library's namespace lacks `token`. */
static bool is_absent_member(const HostUnit *unit, const Token *token, const char *message) {
    const char *verb = strstr(message, " is not a member of ");
    if (!verb)
        verb = strstr(message, " in namespace ");
    return verb && follows_library_namespace(unit, token) &&
           mentions(arena_strndup(unit->arena, message, (size_t)(verb - message)), token->text);
}

/* Of `struct mine : library::name<int>`, GCC says only that it expected a template's name, or a class's. */
static bool is_absent_base(const HostUnit *unit, const Token *token, const char *message) {
    bool wants_base = strstr(message, "expected template-name") || strstr(message, "expected class-name");
    return wants_base && unit_notes(unit, token)->place.file->origin != ORIGIN_LIBRARY &&
           follows_library_namespace(unit, token);
}

/* NULL unless the token is a name of CUDA's that minicu lacks. */
static const char *refusal_of(const HostUnit *unit, const Token *token, const char *message) {
    // A library may use such a word for something else, as in thrust::cuda.
    bool is_namespace = unsupported_is_namespace(token->text) && token[1].kind == TOKEN_SCOPE;
    bool is_missing = (is_namespace && strstr(message, "declared")) || is_absent_member(unit, token, message);
    if (!is_missing && find_in_libraries(unit, token->text))
        return NULL;
    const char *witness = unsupported_witness(token->text);
    if (witness && !find_in_libraries(unit, witness))
        return NULL;
    if (follows_library_namespace(unit, token))
        return arena_printf(unit->arena, "'%s' is not supported", spell_qualified(unit, token));
    if (strcmp(token->text, "texture") == 0 && token[1].kind == TOKEN_LESS)
        return unsupported_host_name(unit->arena, "textureReference", "texture");
    if (unsupported_is_namespace(token->text) && token[1].kind != TOKEN_SCOPE && token[-1].kind != TOKEN_NAMESPACE)
        return NULL;
    return unsupported_host_name(unit->arena, token->text, spell_qualified(unit, token));
}

/* `error` is a line of the host compiler's: "a.cu:3:5: error: ...". */
static bool blame_for_error(Rewrite *r, const char *error) {
    const HostUnit *unit = r->unit;
    const char *message = strstr(error, "error: ");
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++) {
        if (token->kind != TOKEN_NAME || unit_notes(unit, token)->is_removed)
            continue;
        if (!mentions(message, token->text) && !is_absent_base(unit, token, message))
            continue;
        const HostPlace *place = rewrite_place(r, token);
        if (!strstr(error, arena_printf(unit->arena, "%s:%u:", place->file->path, place->line)))
            continue;
        const char *refusal = refusal_of(unit, token, message);
        if (refusal && !is_users_own(unit, token->text)) {
            rewrite_error(r, place, true, "%s", refusal);
            return true;
        }
    }
    return false;
}

/* The name may not be in the first error: for `void f(cudaGraph_t g)`, GCC begins by complaining of f. */
void rewrite_blame_missing_feature(Rewrite *r, const char *messages) {
    char *rest = arena_strdup(r->unit->arena, messages);
    size_t errors = 0;
    for (const char *line; errors < MAX_ERRORS && (line = strsep(&rest, "\n"));) {
        bool quotes_source = line[0] == ' ';
        if (quotes_source || !strstr(line, "error: "))
            continue;
        if (blame_for_error(r, line))
            return;
        errors++;
    }
}
