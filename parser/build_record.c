/* Structs, classes and unions. Their members are split and parsed one by one, as the declarations of a file are. */
#include "parser/build.h"
#include "parser/select.h"
#include "parser/state.h"

AstRecord *build_record(Parser *p, Span span, AstRecordKind kind, AstSpecifierVec attributes, AstName *name) {
    AstRecord *record = arena_alloc(&p->c->arena, sizeof *record);
    *record = (AstRecord){.kind = kind, .span = span, .name = name, .attributes = attributes};
    if (name && name->parts.count == 1)
        names_declare_tag(p, name->parts.items[0].identifier, NULL);
    return record;
}

/* A method's body sees the members that are declared after it, so all of their names enter the scope first. */
static void declare_members(Parser *p, NameScope *scope, const char *record_name, PieceVec pieces) {
    for (size_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        if (!piece->names.count || piece->is_friend || piece->names.items[0].token->text == record_name)
            continue;
        names_declare_piece(p->unit, scope, piece);
        if (piece->is_template)
            map_put(&p->c->arena, &p->unit->member_templates, piece->names.items[0].token->text, scope);
    }
}

/* Whether the class's layout is unknown without this member. */
static bool takes_space(const Piece *piece) {
    return piece->kind != PIECE_FUNCTION && !piece->is_static && !piece->is_typedef && !piece->is_friend &&
           !piece->is_template;
}

static AstDecl *parse_member(Parser *outer, NameScope *scope, const char *record_name, const Piece *piece) {
    const Token *first = piece->tokens.begin;
    if (piece->kind == PIECE_ACCESS) {
        AstDeclKind kind = first->kind == TOKEN_PUBLIC    ? AST_DECL_PUBLIC
                           : first->kind == TOKEN_PRIVATE ? AST_DECL_PRIVATE
                                                          : AST_DECL_PROTECTED;
        return build_decl(outer, first->span, kind);
    }
    if (piece->is_virtual) {
        parser_unsupported(outer, first->span, "a virtual function is not supported");
        return parser_list_names(outer->unit, NULL, piece, AST_DECL_ERROR);
    }
    bool has_host_code = outer->unit->has_host_code;
    if (has_host_code && select_is_host_function(piece))
        return piece->is_friend ? NULL : parser_list_names(outer->unit, NULL, piece, AST_DECL_HOST_FUNCTION);

    Parser p = {.c = outer->c,
                .unit = outer->unit,
                .piece = piece,
                .scope = scope,
                .record_name = record_name,
                .record_depth = outer->record_depth + 1,
                .patience = outer->patience};
    if (has_host_code && !takes_space(piece))
        p.patience = piece->is_device ? DEFERS_UNSUPPORTED : DEFERS_ALL;
    AstDecl *member = parser_parse_piece(&p);
    if (p.deferred && takes_space(piece))
        parser_unsupported(outer, member->span, "%s", member->message);
    return member;
}

AstRecord *build_members(Parser *p, Span span, AstRecord *record, TokenRange members) {
    record->span = span;
    record->has_body = true;
    record->pack = members.begin[-1].pack;
    if (p->record_depth >= MAX_NESTING) {
        parser_stop_at_limit(p, span, "classes are nested too deeply", MAX_NESTING);
        return record;
    }
    const AstName *tag = record->name;
    const char *name = tag ? tag->parts.items[tag->parts.count - 1].identifier : "";
    NameScope *scope = p->last_members = names_new_scope(p->unit, p->scope);
    if (tag && tag->parts.count == 1)
        names_declare_tag(p, name, scope);
    if (tag)
        names_declare(p->unit, scope, name, (Binding){NAME_TYPE, scope});

    PieceVec pieces = split_all(&p->c->arena, members);
    declare_members(p, scope, name, pieces);
    for (size_t i = 0; i < pieces.count && !p->is_abandoned && !p->unit->is_stopped; i++) {
        AstDecl *member = parse_member(p, scope, name, &pieces.items[i]);
        if (member)
            VEC_PUSH(&p->c->arena, &record->members, member);
    }
    return record;
}
