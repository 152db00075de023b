/* The closure of the device code over names. It goes by spelling alone, so it may take in too much: a kernel's
 * parameter `n` brings in a host variable `n`. That does no harm, since what is on demand raises no error unused. */
#include "parser/pieces/select.h"

#include "support/compilation.h"

/* The pieces that declare one name. */
typedef VEC(size_t) IndexVec;

typedef struct Selector {
    Compilation *c;
    PieceVec pieces;
    Selection selection;
    Map declarers;     // name -> IndexVec
    Map is_mentioned;  // name -> itself
    Map has_qualifier; // functions that may be defined or instantiated later, with the qualifier left out
    Map template_has_qualifier;
} Selector;

static bool is_device_code(const Piece *piece) {
    return piece->is_global || piece->is_device;
}

bool select_is_host_function(const Piece *piece) {
    return piece->kind == PIECE_FUNCTION && !is_device_code(piece) && !piece->is_constexpr && !piece->is_defaulted;
}

static TokenRange head_of(const Piece *function) {
    return (TokenRange){function->tokens.begin, function->body ? function->body : function->tokens.end};
}

/* After `template` or `template <>`. */
static bool is_instance(const Piece *function) {
    return function->is_template && function->template_parameters.begin == function->template_parameters.end;
}

bool select_may_be_asked_about(Compilation *c, const Piece *function) {
    if (function->names.count != 1 || !function->parameters || function->is_friend || function->is_virtual)
        return false;
    DeclaredName name = function->names.items[0];
    if (name.is_qualified || source_is_library(c, name.token->span) || is_instance(function))
        return false;
    if (name.token->kind == TOKEN_OPERATOR)
        return name.token[1].kind != TOKEN_NEW && name.token[1].kind != TOKEN_DELETE;
    if (function->lacks_type)
        return true;
    if (function->parameters[1].kind == TOKEN_ELLIPSIS)
        return true;
    if (function->body)
        return function->is_template && token_find(head_of(function), TOKEN_DECLTYPE);
    return function->is_template || function->is_static;
}

bool select_is_mention(const Token *token, TokenRange within) {
    if (token->kind != TOKEN_NAME || token == within.begin)
        return token->kind == TOKEN_NAME;
    bool is_result_type = token - 1 > within.begin && (token[-2].kind == TOKEN_RPAREN || token[-2].kind == TOKEN_CONST);
    return token[-1].kind != TOKEN_DOT && (token[-1].kind != TOKEN_ARROW || is_result_type);
}

const char *select_implied_by_launch(const Token *token) {
    return token->kind == TOKEN_SHL && token[1].kind == TOKEN_LESS ? "__minicu_chevrons" : NULL;
}

static void mention(Selector *s, const char *name) {
    if (!map_get(&s->is_mentioned, name)) {
        map_put(&s->c->arena, &s->is_mentioned, name, s);
        VEC_PUSH(&s->c->arena, &s->selection.names, name);
    }
}

/* With no `.x` after it, such a name is a value of the prelude's type dim3 or uint3. */
static bool is_whole_index(const Token *token) {
    static const char *const names[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    for (size_t i = 0; i < COUNT_OF(names) && token[1].kind != TOKEN_DOT; i++)
        if (token->text[0] == names[i][0] && strcmp(token->text, names[i]) == 0)
            return true;
    return false;
}

/* `auto [a, b]` or `auto &[a, b]`. */
static bool starts_binding(const Token *token) {
    if (token->kind != TOKEN_AUTO)
        return false;
    bool is_reference = token[1].kind == TOKEN_AMP || token[1].kind == TOKEN_AMP_AMP;
    return token[is_reference ? 2 : 1].kind == TOKEN_LBRACKET;
}

static void mention_all(Selector *s, TokenRange tokens) {
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (starts_binding(token)) { // which may use these without naming them
            mention(s, "tuple_size");
            mention(s, "tuple_element");
            mention(s, "get");
        }
        if (select_implied_by_launch(token))
            mention(s, select_implied_by_launch(token));
        if (!select_is_mention(token, tokens))
            continue;
        mention(s, token->text);
        if (is_whole_index(token))
            mention(s, "dim3"); // which names uint3
    }
}

/* Methods count under their class's name too: `Vec::length`. */
static const char *function_key(Selector *s, const char *owner, const Token *name) {
    const char *identifier = split_identifier(s->c, name, NULL);
    return owner ? arena_printf(&s->c->arena, "%s::%s", owner, identifier) : identifier;
}

static void note_qualifier(Selector *s, const Piece *piece, const char *owner, bool is_in_template) {
    bool may_come_again = !piece->body || piece->is_template || is_in_template;
    if (!is_device_code(piece) || !piece->parameters || !piece->names.count || !may_come_again)
        return;
    // What comes again of a template is a template too: a specialisation or an instantiation.
    Map *names = piece->is_template || is_in_template ? &s->template_has_qualifier : &s->has_qualifier;
    map_put(&s->c->arena, names, function_key(s, owner, piece->names.items[0].token), s);
}

static bool inherits_qualifier(Selector *s, const Piece *piece) {
    if (!piece->parameters || !piece->names.count)
        return false;
    DeclaredName name = piece->names.items[0];
    const Map *names = piece->is_template ? &s->template_has_qualifier : &s->has_qualifier;
    return map_get(names, function_key(s, NULL, name.token)) ||
           (name.is_qualified && map_get(names, function_key(s, name.owner->text, name.token)));
}

static void add_declarer(Selector *s, const char *name, size_t index) {
    IndexVec *declarers = map_get(&s->declarers, name);
    if (!declarers)
        map_put(&s->c->arena, &s->declarers, name, declarers = arena_alloc(&s->c->arena, sizeof *declarers));
    VEC_PUSH(&s->c->arena, declarers, index);
}

static bool is_in_library(const Selector *s, const Piece *piece) {
    return source_is_library(s->c, piece->tokens.begin->span);
}

/* No program names an operator. It comes with any of the names among its parameters. */
static void add_operator(Selector *s, const Piece *piece, size_t index) {
    for (const Token *token = piece->parameters; token && token < piece->body; token++)
        if (token->kind == TOKEN_NAME)
            add_declarer(s, token->text, index);
}

static bool is_operator_of_interest(const Selector *s, const Piece *piece) {
    return piece->is_constexpr || is_device_code(piece) || select_may_be_asked_about(s->c, piece);
}

/* A method that is defined outside its class comes with the class. */
static void index_piece(Selector *s, size_t index) {
    const Piece *piece = &s->pieces.items[index];
    for (size_t i = 0; i < piece->names.count; i++) {
        DeclaredName name = piece->names.items[i];
        add_declarer(s, name.token->text, index);
        if (name.is_qualified)
            add_declarer(s, name.owner->text, index);
        else if (name.token->kind == TOKEN_OPERATOR && is_operator_of_interest(s, piece))
            add_operator(s, piece, index);
    }
    note_qualifier(s, piece, NULL, false);
    PieceVec members = split_all(&s->c->arena, piece->members);
    for (size_t i = 0; i < members.count && piece->names.count; i++)
        note_qualifier(s, &members.items[i], piece->names.items[0].token->text, piece->is_template);
}

static void choose(Selector *s, size_t index, Treatment treatment) {
    s->selection.treatments[index] = treatment;
    if (treatment == TREAT_PARSE || treatment == TREAT_ON_DEMAND)
        mention_all(s, s->pieces.items[index].tokens);
    else if (treatment == TREAT_SIGNATURE)
        mention_all(s, head_of(&s->pieces.items[index]));
}

static Treatment treatment_when_named(Selector *s, const Piece *piece) {
    bool is_deduction_guide = piece->lacks_type && !piece->body && !piece->names.items[0].is_qualified;
    if (!select_is_host_function(piece) || is_deduction_guide || inherits_qualifier(s, piece))
        return TREAT_ON_DEMAND;
    if (!piece->lacks_type && select_may_be_asked_about(s->c, piece))
        return TREAT_SIGNATURE;
    return piece->names.items[0].is_qualified ? TREAT_SKIP : TREAT_HOST_FUNCTION;
}

/* Whether the piece is parsed only if something that is parsed names it. */
static bool waits_to_be_named(const Selector *s, const Piece *piece, bool has_host_code) {
    if (piece->kind != PIECE_DECLARATION && piece->kind != PIECE_FUNCTION)
        return false;
    if (is_in_library(s, piece)) // of whose plain kernels the host has stubs in any case
        return !piece->is_global || piece->is_template;
    return has_host_code && !is_device_code(piece);
}

/* A constexpr operator that is a template may take a type which it does not name. */
static bool is_for_any_operands(const Selector *s, const Piece *piece) {
    bool is_operator = piece->names.count == 1 && piece->names.items[0].token->kind == TOKEN_OPERATOR;
    if (!is_operator || piece->names.items[0].is_qualified)
        return false;
    return piece->is_template && piece->is_constexpr && !is_in_library(s, piece);
}

Selection select_pieces(Compilation *c, PieceVec pieces, bool has_host_code) {
    Selector s = {.c = c, .pieces = pieces};
    s.selection.treatments = arena_alloc_array(&c->arena, pieces.count, sizeof(Treatment));
    for (size_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        bool is_declaration = piece->kind == PIECE_DECLARATION || piece->kind == PIECE_FUNCTION;
        if (is_declaration && (has_host_code || is_in_library(&s, piece)))
            index_piece(&s, i);
        if (!waits_to_be_named(&s, piece, has_host_code))
            choose(&s, i, TREAT_PARSE);
        else if (is_for_any_operands(&s, piece))
            choose(&s, i, TREAT_ON_DEMAND);
    }
    for (size_t next = 0; next < s.selection.names.count; next++) { // the list grows on the way
        const IndexVec *declarers = map_get(&s.declarers, s.selection.names.items[next]);
        for (size_t i = 0; declarers && i < declarers->count; i++)
            if (s.selection.treatments[declarers->items[i]] == TREAT_SKIP)
                choose(&s, declarers->items[i], treatment_when_named(&s, &pieces.items[declarers->items[i]]));
    }
    return s.selection;
}
