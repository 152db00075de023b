/* Walks the host half's declarations, and hands each that carries a CUDA qualifier to the file that rewrites it. */
#include "driver/minicuc/host/rewriter/rewrite.h"

#include <string.h>

enum { MAX_HOST_ERRORS = 20 };

void rewrite_error(Rewrite *r, const HostPlace *place, bool is_unsupported, const char *format, ...) {
    if (r->errors.count == MAX_HOST_ERRORS)
        return;
    va_list args;
    va_start(args, format);
    HostError error = {place, arena_vprintf(r->unit->arena, format, args), is_unsupported};
    va_end(args);
    VEC_PUSH(r->unit->arena, &r->errors, error);
}

void rewrite_body(Rewrite *r, const Piece *function, const char *statements) {
    edit_remove(r->unit, (TokenRange){function->body + 1, function->tokens.end - 1});
    edit_insert_after(r->unit, function->body, statements);
}

bool rewrite_is_operand_word(const Token *token) {
    TokenKind kind = token->kind;
    bool starts_statement = kind >= TOKEN_IF && kind <= TOKEN_GOTO;
    if (!token_is_word(kind) || starts_statement || kind == TOKEN_THROW || kind == TOKEN_CONSTEXPR)
        return false;
    return strcmp(token->text, "co_return") != 0;
}

const char *rewrite_spell_place(const Rewrite *r, const Token *token) {
    const HostPlace *place = rewrite_place(r, token);
    return arena_printf(r->unit->arena, "%s, %u", place->file->quoted, place->line);
}

/* ---- One declaration ---- */

/* The qualifiers that say where a function runs or a variable lives. */
static bool is_space_qualifier(TokenKind kind) {
    return kind == TOKEN_GLOBAL || kind == TOKEN_DEVICE || kind == TOKEN_HOST || token_is_memory_space(kind);
}

/* Only a variable has a memory space, or a literal first in its parentheses: `Vec origin(0, 0)`. */
static bool declares_function(const Piece *piece) {
    if (!piece->parameters || piece->names.count == 0)
        return false;
    for (const Token *token = piece->specifiers; token < piece->parameters; token++)
        if (token_is_memory_space(token->kind))
            return false;
    TokenKind first = piece->parameters[1].kind;
    return first != TOKEN_NUMBER && first != TOKEN_CHARACTER && first != TOKEN_STRING;
}

/* A declaration that is cut short is left as it is, for the compilers to report. */
static bool is_whole(const Piece *piece) {
    TokenKind last = piece->tokens.end[-1].kind;
    return last == (piece->body ? TOKEN_RBRACE : TOKEN_SEMICOLON);
}

static void mark_for_device(Rewrite *r, TokenRange tokens) {
    if (unit_notes(r->unit, tokens.begin)->is_for_device) // it lies within another such declaration
        return;
    for (const Token *token = tokens.begin; token < tokens.end; token++)
        unit_notes(r->unit, token)->is_for_device = true;
}

/* `scope` is NULL within a class or a function. True if nothing within the piece needs a further look. */
static bool rewrite_declaration(Rewrite *r, const Piece *piece, const char *scope) {
    bool has_qualifier = piece->is_global || piece->is_device || piece->is_host;
    if (!has_qualifier || !is_whole(piece))
        return false;
    mark_for_device(r, piece->tokens);

    bool is_function = declares_function(piece);
    if (is_function && piece->is_global)
        rewrite_kernel(r, piece, scope ? scope : "");
    else if (is_function && !piece->is_host)
        rewrite_device_function(r, piece);
    else if (!is_function && piece->is_device && scope)
        rewrite_device_variables(r, piece, scope);
    else
        return false;
    return true;
}

/* ---- The walk ---- */

/* Within a class or a host function lie members and local classes, to any depth. Most have no qualifier, so we split
 * only the declarations in which one turns up. */
static void rewrite_inner_declarations(Rewrite *r, const Piece *outer) {
    const Token *start = NULL; // of the declaration or statement that `token` is in, unless that was looked at
    const Token *token = outer->tokens.begin;
    while (token < outer->tokens.end) {
        const Token *next = token + 1;
        bool ends_label = token->kind == TOKEN_COLON && token_is_access_keyword(token[-1].kind);
        if (token_ends_statement(token->kind) || ends_label) {
            start = next;
        } else if (start && is_space_qualifier(token->kind)) {
            Piece inner = split_next(r->unit->arena, (TokenRange){start, outer->tokens.end});
            start = NULL;
            if (inner.tokens.end > token && rewrite_declaration(r, &inner, NULL)) {
                next = inner.tokens.end;
                start = next;
            }
        }
        token = next;
    }
}

static const char *scope_within(Rewrite *r, const char *scope, const Piece *opener) {
    for (size_t i = 0; i < opener->names.count; i++)
        scope = arena_printf(r->unit->arena, "%s%s::", scope, opener->names.items[i].token->text);
    return scope;
}

static void note_library_function(Rewrite *r, const Piece *piece, const char *scope) {
    if (piece->kind != PIECE_FUNCTION || piece->names.count == 0 || piece->is_device || piece->is_constexpr)
        return;
    Arena *arena = r->unit->arena;
    map_put(arena, &r->library_functions, arena_printf(arena, "%s%s", scope, piece->names.items[0].token->text), r);
}

/* The piece itself, or the static methods of the class that it defines. */
static void note_library_functions(Rewrite *r, const Piece *piece, const char *scope) {
    if (rewrite_place(r, piece->tokens.begin)->file->origin != ORIGIN_LIBRARY || piece->names.count == 0)
        return;
    note_library_function(r, piece, scope);
    PieceVec members = split_all(r->unit->arena, piece->members);
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].is_static)
            note_library_function(r, &members.items[i], scope_within(r, scope, piece));
}

static void rewrite_declarations(Rewrite *r) {
    Arena *arena = r->unit->arena;
    VEC(const char *) scopes = {0};
    VEC_PUSH(arena, &scopes, "");
    PieceVec file = split_all(arena, r->unit->tokens);
    for (size_t i = 0; i < file.count; i++) {
        Piece piece = file.items[i];
        const char *scope = scopes.items[scopes.count - 1];
        switch (piece.kind) {
        case PIECE_OPEN_NAMESPACE:
        case PIECE_OPEN_LINKAGE: VEC_PUSH(arena, &scopes, scope_within(r, scope, &piece)); break;
        case PIECE_CLOSE:
            if (scopes.count > 1)
                scopes.count--;
            break;
        case PIECE_DECLARATION:
        case PIECE_FUNCTION:
            note_library_functions(r, &piece, scope);
            if (!r->is_cuda)
                break;
            if (!rewrite_declaration(r, &piece, scope))
                rewrite_inner_declarations(r, &piece);
            rewrite_lambdas(r, file, &piece);
            break;
        case PIECE_USING_DIRECTIVE:
        case PIECE_ACCESS: break;
        }
    }
}

static void remove_qualifiers(HostUnit *unit) {
    for (const Token *token = unit->tokens.begin; token < unit->tokens.end; token++) {
        bool is_qualifier = is_space_qualifier(token->kind) || token->kind == TOKEN_NOINLINE;
        bool is_in_attribute = token[1].kind == TOKEN_RPAREN || token[1].kind == TOKEN_COMMA; // `((__noinline__))`
        if (is_qualifier && !is_in_attribute)
            edit_remove(unit, (TokenRange){token, token + 1});
    }
}

Rewrite *rewrite_unit(HostUnit *unit, bool is_cuda, bool is_relocatable) {
    Rewrite *r = arena_alloc(unit->arena, sizeof *r);
    *r = (Rewrite){.unit = unit, .is_cuda = is_cuda, .is_relocatable = is_relocatable};
    rewrite_declarations(r);
    if (is_cuda)
        remove_qualifiers(unit);
    rewrite_find_comma_shapes(r);
    rewrite_calls(r);
    if (is_cuda) {
        rewrite_report_mistakes(r);
        edit_insert_after(unit, unit->tokens.end,
                          "\n__attribute__((constructor(101))) static void __minicu_start() { "
                          "__minicu_add_image(&__minicu_this_image); }"
                          "\n__attribute__((destructor(101))) static void __minicu_stop() { "
                          "__minicu_remove_image(&__minicu_this_image); }\n");
    }
    return r;
}
