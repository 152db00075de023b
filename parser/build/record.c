/* Structs, classes and unions. Their members are split and parsed one by one, as the declarations of a file are. */
#include "parser/build/build.h"
#include "parser/pieces/select.h"
#include "parser/state.h"

/* Not `Outer::Inner` or `Vec<int>`, which name what has been declared before. */
static bool is_plain(const AstName *name) {
    return !name->is_global && name->parts.count == 1 && !name->parts.items[0].has_arguments;
}

AstRecord *build_record(Parser *p, Span span, AstRecordKind kind, AstSpecifierVec attributes, AstName *name) {
    AstRecord *record = arena_alloc(&p->c->arena, sizeof *record);
    *record = (AstRecord){.kind = kind, .span = span, .name = name, .attributes = attributes};
    if (name && is_plain(name))
        names_declare_tag(p, name->parts.items[0].identifier, false);
    return record;
}

AstBase build_base(Parser *p, AstBase prefix, AstSpecifier type, bool is_expansion) {
    prefix.type = build_type(p, type.span, build_first_specifier(p, type), NULL);
    prefix.is_expansion = is_expansion;
    return prefix;
}

AstRecord *build_add_base(Parser *p, AstRecord *record, AstBase last) {
    VEC_PUSH(&p->c->arena, &record->bases, last);
    return record;
}

static void note_member_kind(Parser *p, const Piece *piece, DeclaredName name) {
    MemberKinds *kinds = map_get(&p->unit->member_kinds, name.token->text);
    if (!kinds) {
        kinds = arena_alloc(&p->c->arena, sizeof *kinds);
        map_put(&p->c->arena, &p->unit->member_kinds, name.token->text, kinds);
    }
    kinds->has_template |= piece->is_template;
    kinds->has_type |= name.kind == NAME_TYPE;
    kinds->has_value |= name.kind == NAME_VALUE && !piece->parameters;
}

/* A method's body sees the members that are declared after it, so all of their names enter the scope first. */
static void declare_members(Parser *p, NameScope *scope, const char *record_name, PieceVec pieces) {
    for (size_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        if (!piece->names.count || piece->is_friend || piece->names.items[0].token->text == record_name)
            continue;
        names_declare_piece(p->unit, scope, piece);
        for (size_t n = 0; n < piece->names.count; n++)
            note_member_kind(p, piece, piece->names.items[n]);
    }
}

/* Whether the class's layout is unknown without this member. */
static bool takes_space(const Piece *piece) {
    if (piece->is_virtual)
        return true; // it brings the pointer to the table of virtual functions
    return piece->kind != PIECE_FUNCTION && !piece->is_static && !piece->is_typedef && !piece->is_friend &&
           !piece->is_template;
}

/* Whether the method's one parameter is its own class, or a reference to it. A typedef of the class may be that too. */
static bool takes_own_class(Parser *p, NameScope *members, const Piece *method) {
    const Token *end = token_skip_brackets(method->parameters, method->tokens.end);
    TokenRange parameters = {method->parameters + 1, end};
    if (method->is_template || token_find(parameters, TOKEN_COMMA) || token_find(parameters, TOKEN_STAR))
        return false;
    const Token *type = token_find(parameters, TOKEN_NAME);
    if (!type || type[1].kind == TOKEN_SCOPE)
        return false;
    Binding binding = names_find(p->unit, members, type->text);
    NameScope *taken = binding.kind == NAME_VALUE ? NULL : binding.members;
    bool is_own = taken == members;
    for (size_t i = 0; taken && taken->joins_definitions && i < taken->imports.count; i++)
        is_own |= taken->imports.items[i] == members;
    return is_own;
}

/* Or a move constructor. */
static bool is_copy_constructor(Parser *p, NameScope *members, const Piece *method) {
    if (!method->lacks_type || !method->parameters || !takes_own_class(p, members, method))
        return false;
    TokenRange parameters = {method->parameters + 1, token_skip_brackets(method->parameters, method->tokens.end)};
    return token_find(parameters, TOKEN_AMP) || token_find(parameters, TOKEN_AMP_AMP);
}

/* A destructor or a copy assignment makes the class more than plain old data, so that a derived class uses its padding.
 * That holds even if only the host can call them. */
static bool shapes_layout(Parser *p, NameScope *members, const Piece *method) {
    if (method->names.count == 0 || method->is_template || method->is_friend)
        return false;
    const Token *name = method->names.items[0].token;
    if (name->kind != TOKEN_OPERATOR || name[1].kind != TOKEN_ASSIGN)
        return name->kind == TOKEN_TILDE;
    return takes_own_class(p, members, method);
}

/* Whether device code may reach the function without looking its name up in this class. If it could not be read,
 * another would then be called in silence. */
static bool is_called_unnamed(const NameScope *members, const Piece *function) {
    const Token *name = function->names.items[0].token;
    if (function->is_friend || name->kind == TOKEN_TILDE)
        return true;
    if (name->kind == TOKEN_OPERATOR && (function->lacks_type || name[1].kind == TOKEN_ASSIGN))
        return true;
    if (function->is_template || function->is_static)
        return false;
    if (!function->lacks_type)
        return members->imports.count > 0; // it may override a method of a base
    TokenRange parameters = {function->parameters + 1, token_skip_brackets(function->parameters, function->tokens.end)};
    return token_find(parameters, TOKEN_AMP) || token_find(parameters, TOKEN_AMP_AMP); // it may copy or move
}

/* Whether it ends in `= 0;`, and not in `= default;` or `= delete;`. */
static bool is_pure(const Piece *method) {
    const Token *end = method->tokens.end;
    return !method->body && !method->is_defaulted && end - method->tokens.begin > 3 && end[-3].kind == TOKEN_ASSIGN;
}

/* The device has tables of its own, so all that a virtual function of the host's brings is the pointer to one. */
static AstDecl *list_host_method(Parser *outer, NameScope *members, const Piece *method) {
    if (method->is_friend)
        return NULL;
    AstDecl *decl = parser_list_names(outer->unit, NULL, method, AST_DECL_HOST_FUNCTION);
    decl->is_copy = is_copy_constructor(outer, members, method);
    if (is_pure(method))
        decl->definition = AST_PURE;
    if (method->is_virtual)
        decl->specifiers = build_first_specifier(outer, (AstSpecifier){.kind = AST_SPEC_VIRTUAL, .span = decl->span});
    return decl;
}

static AstDecl *parse_member(Parser *outer, NameScope *scope, const char *record_name, const Piece *piece) {
    const Token *first = piece->tokens.begin;
    if (piece->kind == PIECE_ACCESS) {
        AstDeclKind kind = first->kind == TOKEN_PUBLIC    ? AST_DECL_PUBLIC
                           : first->kind == TOKEN_PRIVATE ? AST_DECL_PRIVATE
                                                          : AST_DECL_PROTECTED;
        return build_decl(outer, first->span, kind);
    }
    bool has_host_code = outer->unit->has_host_code;

    Parser p = {.c = outer->c,
                .unit = outer->unit,
                .piece = piece,
                .scope = scope,
                .record_name = record_name,
                .record_members = scope,
                .record_depth = outer->record_depth + 1,
                .patience = outer->patience};
    if (has_host_code && select_is_host_function(piece) && !shapes_layout(outer, scope, piece)) {
        // Device code copies the bytes of a class whose copy constructor is the host's, as a launch does.
        bool is_read = select_may_be_asked_about(p.c, piece) && !is_copy_constructor(outer, scope, piece);
        AstDecl *signature = is_read ? parser_parse_signature(&p) : NULL;
        return signature ? signature : list_host_method(outer, scope, piece);
    }
    if (has_host_code && select_is_host_function(piece) && piece->body)
        p.skips_body = true; // it matters only for the layout
    if (has_host_code && !takes_space(piece))
        p.patience = piece->is_device ? DEFERS_UNSUPPORTED : DEFERS_ALL;
    AstDecl *member = parser_parse_piece(&p);
    bool is_missed = member && member->is_computed && piece->parameters && is_called_unnamed(scope, piece);
    if (is_missed || (p.deferred && takes_space(piece)))
        parser_unsupported(outer, member->span, "%s", member->message);
    bool is_name_only = (piece->is_typedef || piece->is_static) && !piece->parameters && !piece->members.begin;
    if (member && p.patience == DEFERS_ALL && is_name_only && !piece->is_template) {
        member->is_on_demand = true;
        member->names = parser_list_names(outer->unit, NULL, piece, AST_DECL_UNSUPPORTED)->names;
    }
    return member;
}

/* The scope of the class's members. It also leads to those of its bases, and holds the class's own name. */
static NameScope *open_members(Parser *p, const AstRecord *record) {
    const AstName *tag = record->name;
    if (tag && tag->parts.count > 1)
        names_enter_owner(p, tag);
    NameScope *scope = names_new_scope(p->unit, p->scope);
    for (size_t i = 0; i < record->bases.count; i++)
        names_import(p->unit, scope, names_members_of(p, record->bases.items[i].type->specifiers));
    if (!tag)
        return scope;

    const char *name = tag->parts.items[tag->parts.count - 1].identifier;
    Binding binding = names_resolve(p, tag, tag->parts.count);
    if (is_plain(tag))
        binding = names_declare_tag(p, name, true);
    if (binding.members)
        names_import(p->unit, binding.members, scope);

    // [class]p2: the injected class name. Within a template, `Vec` is this instance, and `Vec<U>` is another.
    if (binding.kind != NAME_TYPE_TEMPLATE)
        binding = (Binding){.kind = NAME_TYPE, .members = scope};
    names_declare(p->unit, scope, name, binding);
    return scope;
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
    NameScope *scope = open_members(p, record);
    p->last_members = scope;

    PieceVec pieces = split_all(&p->c->arena, members);
    declare_members(p, scope, name, pieces);
    for (size_t i = 0; i < pieces.count && !p->is_abandoned && !p->unit->is_stopped; i++) {
        AstDecl *member = parse_member(p, scope, name, &pieces.items[i]);
        if (member)
            VEC_PUSH(&p->c->arena, &record->members, member);
    }
    return record;
}
