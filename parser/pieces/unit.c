/* A whole translation unit: split into pieces, of which the chosen ones are parsed in order, within their namespaces.
 */
#include "parser/build/build.h"
#include "parser/classify.h"
#include "parser/errors/braces.h"
#include "parser/pieces/lambdas.h"
#include "parser/pieces/prelude.h"
#include "parser/pieces/select.h"

/* The file, or an open `namespace` or `extern "C"`. */
typedef struct Level {
    const Piece *opener;
    NameScope *scope;
    AstDeclVec *decls;
    size_t depth;
} Level;

typedef struct Reader {
    Unit *unit;
    VEC(Level) levels;
    bool is_past_prelude;
} Reader;

static Level *innermost(Reader *r) {
    return &r->levels.items[r->levels.count - 1];
}

static Parser parser_for(Reader *r, const Piece *piece) {
    return (Parser){.c = r->unit->c, .unit = r->unit, .piece = piece, .scope = innermost(r)->scope};
}

static void add(Reader *r, AstDeclVec *decls, AstDecl *decl) {
    if (decl)
        VEC_PUSH(&r->unit->c->arena, decls, decl);
}

/* Moves `level` into the namespace `name`, which is NULL for one with no name. */
static void enter_namespace(Reader *r, Level *level, const Token *name) {
    Parser p = parser_for(r, level->opener);
    const Token *first = level->opener->tokens.begin;
    AstDecl *decl = build_decl(&p, (name ? name : first)->span, AST_DECL_NAMESPACE);
    add(r, level->decls, decl);
    if (name) {
        decl->name = build_name(&p, name->span, name->text, NULL);
        const Binding *old = map_get(&level->scope->bindings, name->text);
        NameScope *scope =
            old && old->kind == NAME_NAMESPACE && old->members ? old->members : names_new_scope(r->unit, level->scope);
        names_declare(r->unit, level->scope, name->text, (Binding){.kind = NAME_NAMESPACE, .members = scope});
        scope->is_namespace = true;
        decl->is_inline = first->kind == TOKEN_INLINE;
        if (decl->is_inline)
            names_import(r->unit, level->scope, scope);
        level->scope = scope;
    }
    level->decls = &decl->members;
}

static void open_level(Reader *r, const Piece *piece) {
    Parser p = parser_for(r, piece);
    Level level = *innermost(r);
    level.opener = piece;
    level.depth += piece->names.count ? piece->names.count : 1;
    if (level.depth > MAX_NESTING) {
        parser_stop_at_limit(&p, piece->tokens.begin->span, "namespaces are nested too deeply", MAX_NESTING);
    } else if (piece->kind == PIECE_OPEN_NAMESPACE) {
        for (size_t i = 0; i == 0 || i < piece->names.count; i++)
            enter_namespace(r, &level, piece->names.count ? piece->names.items[i].token : NULL);
    } else if (strcmp(piece->tokens.begin[1].text, "\"C\"") == 0) {
        AstDecl *decl = build_decl(&p, piece->tokens.begin->span, AST_DECL_EXTERN_C);
        add(r, level.decls, decl);
        level.decls = &decl->members;
    }
    VEC_PUSH(&p.c->arena, &r->levels, level);
}

static AstDecl *parse(Reader *r, const Piece *piece, Treatment treatment) {
    Parser p = parser_for(r, piece);
    if (r->unit->has_host_code && piece->kind == PIECE_USING_DIRECTIVE &&
        !classify_lookup(&p, piece->tokens.begin + 2).members)
        return NULL; // a namespace of the host's libraries
    if (r->unit->has_host_code && piece->kind == PIECE_FUNCTION && !piece->is_global)
        p.patience = DEFERS_UNSUPPORTED;
    if (treatment == TREAT_ON_DEMAND)
        p.patience = DEFERS_ALL;
    return parser_parse_piece(&p);
}

static AstDecl *read_host_function(Reader *r, const Piece *piece, Treatment treatment) {
    Parser p = parser_for(r, piece);
    AstDecl *signature = treatment == TREAT_SIGNATURE ? parser_parse_signature(&p) : NULL;
    if (signature)
        return signature;
    return parser_list_names(r->unit, innermost(r)->scope, piece, AST_DECL_HOST_FUNCTION);
}

static void read_declaration(Reader *r, const Piece *piece, Treatment treatment) {
    AstDecl *decl = NULL;
    switch (treatment) {
    case TREAT_SKIP: return;
    case TREAT_PARSE:
    case TREAT_ON_DEMAND: decl = parse(r, piece, treatment); break;
    case TREAT_SIGNATURE:
    case TREAT_HOST_FUNCTION: decl = read_host_function(r, piece, treatment); break;
    }
    if (decl && (treatment != TREAT_PARSE || !r->is_past_prelude))
        parser_mark_on_demand(decl);
    add(r, innermost(r)->decls, decl);
}

/* `treatments` is NULL for the prelude, which is all parsed. */
static void read_pieces(Reader *r, PieceVec pieces, const Treatment *treatments) {
    r->is_past_prelude = treatments != NULL;
    for (size_t i = 0; i < pieces.count && !r->unit->is_stopped; i++) {
        const Piece *piece = &pieces.items[i];
        switch (piece->kind) {
        case PIECE_OPEN_NAMESPACE:
        case PIECE_OPEN_LINKAGE: open_level(r, piece); break;
        case PIECE_CLOSE: r->levels.count--; break;
        case PIECE_DECLARATION:
        case PIECE_FUNCTION:
        case PIECE_USING_DIRECTIVE:
        case PIECE_ACCESS: read_declaration(r, piece, treatments ? treatments[i] : TREAT_PARSE); break;
        }
    }
    if (r->levels.count > 1 && !r->unit->is_stopped)
        diag_error(r->unit->c, innermost(r)->opener->tokens.end[-1].span, "this '{' has no '}'");
    r->levels.count = 1;
}

static PieceVec split_file(Compilation *c, const Preprocessed *file) {
    PieceVec pieces = {0};
    TokenRange rest = {file->tokens.items, file->tokens.items + file->tokens.count - 1};
    for (size_t depth = 0, settled = 0; rest.begin < rest.end && diag_error_count(c) <= MAX_ERRORS;) {
        Piece piece = split_next(&c->arena, rest);
        rest.begin = piece.tokens.end;
        if (piece.kind == PIECE_CLOSE && !depth) {
            braces_mend_surplus(c, &pieces, settled, piece.tokens.begin);
            settled = pieces.count;
            continue;
        }
        depth += piece.kind == PIECE_OPEN_NAMESPACE || piece.kind == PIECE_OPEN_LINKAGE;
        depth -= piece.kind == PIECE_CLOSE;
        VEC_PUSH(&c->arena, &pieces, piece);
    }
    return pieces;
}

AstUnit *parser_parse(Compilation *c, const Preprocessed *tokens, bool has_host_code) {
    return parser_parse_tracing(c, tokens, has_host_code, NULL);
}

AstUnit *parser_parse_tracing(Compilation *c, const Preprocessed *tokens, bool has_host_code, Text *trace) {
    if (!tokens->is_complete)
        return NULL;
    AstUnit *ast = arena_alloc(&c->arena, sizeof *ast);
    ast->is_whole_program = has_host_code;
    Unit unit = {.c = c};
    unit.global_scope = names_new_global(&unit);
    Reader r = {.unit = &unit};
    VEC_PUSH(&c->arena, &r.levels, (Level){.scope = unit.global_scope, .decls = &ast->decls});

    PieceVec pieces = split_file(c, tokens);
    if (has_host_code && !lambdas_lift(c, &pieces))
        return NULL;
    Selection selection = select_pieces(c, pieces, has_host_code);
    read_pieces(&r, split_file(c, prelude_tokens(c, selection.names.items, selection.names.count)), NULL);
    unit.has_host_code = has_host_code;
    unit.trace = trace;
    read_pieces(&r, pieces, selection.treatments);
    return unit.is_stopped || diag_error_count(c) > MAX_ERRORS ? NULL : ast;
}
