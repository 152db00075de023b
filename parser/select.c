/* The closure of the device code over names. It goes by spelling alone, so it may take in too much: a kernel's
 * parameter `n` brings in a host variable `n`. That does no harm, since what is on demand raises no error unused. */
#include "parser/select.h"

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
} Selector;

static bool is_device_code(const Piece *piece) {
    return piece->is_global || piece->is_device;
}

bool select_is_host_function(const Piece *piece) {
    return piece->kind == PIECE_FUNCTION && !is_device_code(piece) && !piece->is_constexpr && !piece->is_defaulted;
}

bool select_is_mention(const Token *token, TokenRange within) {
    if (token->kind != TOKEN_NAME || token == within.begin)
        return token->kind == TOKEN_NAME;
    bool is_result_type = token - 1 > within.begin && (token[-2].kind == TOKEN_RPAREN || token[-2].kind == TOKEN_CONST);
    return token[-1].kind != TOKEN_DOT && (token[-1].kind != TOKEN_ARROW || is_result_type);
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

static void mention_all(Selector *s, TokenRange tokens) {
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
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

static void note_qualifier(Selector *s, const Piece *piece, const char *owner) {
    if (is_device_code(piece) && piece->parameters && piece->names.count && (!piece->body || piece->is_template))
        map_put(&s->c->arena, &s->has_qualifier, function_key(s, owner, piece->names.items[0].token), s);
}

static bool inherits_qualifier(Selector *s, const Piece *piece) {
    if (!piece->parameters || !piece->names.count)
        return false;
    DeclaredName name = piece->names.items[0];
    return map_get(&s->has_qualifier, function_key(s, NULL, name.token)) ||
           (name.is_qualified && map_get(&s->has_qualifier, function_key(s, name.token[-2].text, name.token)));
}

static void add_declarer(Selector *s, const char *name, size_t index) {
    IndexVec *declarers = map_get(&s->declarers, name);
    if (!declarers)
        map_put(&s->c->arena, &s->declarers, name, declarers = arena_alloc(&s->c->arena, sizeof *declarers));
    VEC_PUSH(&s->c->arena, declarers, index);
}

/* A method that is defined outside its class comes with the class. */
static void index_piece(Selector *s, size_t index) {
    const Piece *piece = &s->pieces.items[index];
    for (size_t i = 0; i < piece->names.count; i++) {
        DeclaredName name = piece->names.items[i];
        add_declarer(s, name.token->text, index);
        if (name.is_qualified && name.token->kind != TOKEN_NAME)
            add_declarer(s, name.token[-2].text, index);
    }
    note_qualifier(s, piece, NULL);
    PieceVec members = split_all(&s->c->arena, piece->members);
    for (size_t i = 0; i < members.count && piece->names.count; i++)
        note_qualifier(s, &members.items[i], piece->names.items[0].token->text);
}

static void choose(Selector *s, size_t index, Treatment treatment) {
    s->selection.treatments[index] = treatment;
    if (treatment == TREAT_PARSE || treatment == TREAT_ON_DEMAND)
        mention_all(s, s->pieces.items[index].tokens);
}

static Treatment treatment_when_named(Selector *s, const Piece *piece) {
    if (!select_is_host_function(piece) || inherits_qualifier(s, piece))
        return TREAT_ON_DEMAND;
    return piece->names.items[0].is_qualified ? TREAT_SKIP : TREAT_HOST_FUNCTION;
}

Selection select_pieces(Compilation *c, PieceVec pieces, bool has_host_code) {
    Selector s = {.c = c, .pieces = pieces};
    s.selection.treatments = arena_alloc_array(&c->arena, pieces.count, sizeof(Treatment));
    for (size_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        bool is_declaration = piece->kind == PIECE_DECLARATION || piece->kind == PIECE_FUNCTION;
        if (has_host_code && is_declaration)
            index_piece(&s, i);
        if (!has_host_code || !is_declaration || is_device_code(piece))
            choose(&s, i, TREAT_PARSE);
    }
    for (size_t next = 0; next < s.selection.names.count; next++) { // the list grows on the way
        const IndexVec *declarers = map_get(&s.declarers, s.selection.names.items[next]);
        for (size_t i = 0; declarers && i < declarers->count; i++)
            if (s.selection.treatments[declarers->items[i]] == TREAT_SKIP)
                choose(&s, declarers->items[i], treatment_when_named(&s, &pieces.items[declarers->items[i]]));
    }
    return s.selection;
}
