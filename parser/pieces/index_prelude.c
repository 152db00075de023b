/* A build tool: `index_prelude OUT.c FILE...` writes the tables of parser/pieces/prelude.h. */
#include "lexer/literal.h"
#include "parser/pieces/prelude.h"
#include "parser/pieces/select.h"
#include "support/compilation.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>

typedef VEC(uint16_t) IndexVec;

typedef struct Declaration {
    Piece piece;
    const char *namespace_name; // or NULL
} Declaration;

typedef struct Indexer {
    Compilation c;
    VEC(Declaration) declarations;
    Map declarers; // name -> IndexVec
    Map types;
    VEC(const char *) names;
    Text strings, lists; // C initializers
    size_t strings_size, lists_size;
} Indexer;

static void add_declarer(Indexer *x, const char *name, size_t index) {
    IndexVec *declarers = map_get(&x->declarers, name);
    if (!declarers) {
        map_put(&x->c.arena, &x->declarers, name, declarers = arena_alloc(&x->c.arena, sizeof *declarers));
        VEC_PUSH(&x->c.arena, &x->names, name);
    }
    assert(index <= UINT16_MAX);
    VEC_PUSH(&x->c.arena, declarers, (uint16_t)index);
}

/* No program names an operator. It comes with the types of its parameters. */
static void index_name(Indexer *x, const Piece *piece, DeclaredName name, size_t index) {
    if (name.token->kind == TOKEN_OPERATOR) {
        for (const Token *token = piece->parameters; token < piece->body; token++)
            if (map_get(&x->types, token->text))
                add_declarer(x, token->text, index);
        return;
    }
    add_declarer(x, name.token->text, index);
    if (name.kind == NAME_TYPE)
        map_put(&x->c.arena, &x->types, name.token->text, x);
}

static void read_declarations(Indexer *x, const Preprocessed *prelude) {
    const Token *tokens = prelude->tokens.items;
    PieceVec pieces = split_all(&x->c.arena, (TokenRange){tokens, tokens + prelude->tokens.count - 1});
    const char *namespace_name = NULL;
    for (size_t i = 0; i < pieces.count; i++) {
        const Piece *piece = &pieces.items[i];
        if (piece->kind == PIECE_OPEN_NAMESPACE || piece->kind == PIECE_CLOSE) {
            if (namespace_name && piece->kind != PIECE_CLOSE)
                diag_error(&x->c, piece->tokens.begin->span, "the prelude cannot nest namespaces");
            namespace_name = piece->names.count ? piece->names.items[0].token->text : NULL;
            continue;
        }
        for (size_t n = 0; n < piece->names.count; n++)
            index_name(x, piece, piece->names.items[n], x->declarations.count);
        VEC_PUSH(&x->c.arena, &x->declarations, (Declaration){*piece, namespace_name});
    }
}

/* Adds to `prelude_text`, and returns the offset. */
static size_t add_string(Indexer *x, const char *string) {
    text_add(&x->strings, "    \"");
    literal_escape(&x->strings, string);
    text_add(&x->strings, "\\0\"\n");
    x->strings_size += strlen(string) + 1;
    return x->strings_size - strlen(string) - 1;
}

/* Adds to `prelude_lists`, and returns the PreludeList as an initializer. */
static const char *add_list(Indexer *x, IndexVec list) {
    for (size_t i = 0; i < list.count; i++)
        text_printf(&x->lists, "%u,%s", list.items[i], i + 1 == list.count ? "\n" : "");
    x->lists_size += list.count;
    return arena_printf(&x->c.arena, "{%zu, %zu}", x->lists_size - list.count, list.count);
}

static const char *text_of(Indexer *x, const Declaration *declaration) {
    Text text = {.arena = &x->c.arena};
    if (declaration->namespace_name)
        text_printf(&text, "namespace %s { ", declaration->namespace_name);
    TokenRange tokens = declaration->piece.tokens;
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        if (token->kind == TOKEN_UNROLL || token->kind == TOKEN_PRAGMA_END)
            text_add_char(&text, '\n');
        else if (token > tokens.begin && preprocess_needs_space(token - 1, token))
            text_add_char(&text, ' ');
        text_add(&text, token->text);
    }
    text_add(&text, declaration->namespace_name ? " }\n" : "\n");
    return text_string(&text);
}

static bool is_in_std(const Declaration *declaration) {
    return declaration->namespace_name && strcmp(declaration->namespace_name, "std") == 0;
}

static IndexVec needs_of(Indexer *x, const Declaration *declaration) {
    IndexVec needs = {0};
    bool *is_listed = arena_alloc_array(&x->c.arena, x->declarations.count, sizeof *is_listed);
    TokenRange tokens = declaration->piece.tokens;
    for (const Token *token = tokens.begin; token < tokens.end; token++) {
        const char *name = select_is_mention(token, tokens) ? token->text : select_implied_by_launch(token);
        const IndexVec *declarers = name ? map_get(&x->declarers, name) : NULL;
        for (size_t i = 0; declarers && i < declarers->count; i++) {
            bool sees_std = is_in_std(declaration) || (token > tokens.begin && token[-1].kind == TOKEN_SCOPE);
            if (is_in_std(&x->declarations.items[declarers->items[i]]) && !sees_std)
                continue;
            if (!is_listed[declarers->items[i]])
                VEC_PUSH(&x->c.arena, &needs, declarers->items[i]);
            is_listed[declarers->items[i]] = true;
        }
    }
    return needs;
}

/* The first struct among a function's parameters, as a list of its declarations; or an empty list. */
static IndexVec struct_parameter(Indexer *x, const Piece *function) {
    for (const Token *token = function->parameters; token && token < function->body; token++) {
        const IndexVec *declarers = map_get(&x->types, token->text) ? map_get(&x->declarers, token->text) : NULL;
        if (declarers && x->declarations.items[declarers->items[0]].piece.members.begin)
            return *declarers;
    }
    return (IndexVec){0};
}

/* The first overload of a function that has no plain one waits for nothing, since `hsqrt(2.0f)` makes its own __half.
 * One for another struct does wait, or that call would be ambiguous. */
static IndexVec awaited_by(Indexer *x, const Piece *piece) {
    const IndexVec *overloads = piece->names.count ? map_get(&x->declarers, piece->names.items[0].token->text) : NULL;
    IndexVec own = struct_parameter(x, piece);
    for (size_t i = 0; overloads && i < overloads->count; i++) {
        IndexVec other = struct_parameter(x, &x->declarations.items[overloads->items[i]].piece);
        if (other.count == 0 || (i == 0 && other.items != own.items))
            return own;
    }
    return (IndexVec){0};
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void write_tables(Indexer *x, Text *out) {
    text_add(out, "/* Generated by parser/pieces/index_prelude.c. */\n#include \"parser/pieces/prelude.h\"\n\n");
    text_add(out, "const PreludeDeclaration prelude_declarations[] = {\n");
    for (size_t i = 0; i < x->declarations.count; i++) {
        const Declaration *declaration = &x->declarations.items[i];
        const char *needs = add_list(x, needs_of(x, declaration));
        const char *awaited = add_list(x, awaited_by(x, &declaration->piece));
        text_printf(out, "    {%zu, %s, %s, %d},\n", add_string(x, text_of(x, declaration)), needs, awaited,
                    is_in_std(declaration));
    }
    text_add(out, "};\nconst PreludeName prelude_names[] = {\n");
    qsort(x->names.items, x->names.count, sizeof *x->names.items, compare_names);
    for (size_t i = 0; i < x->names.count; i++) {
        const IndexVec *declarers = map_get(&x->declarers, x->names.items[i]);
        text_printf(out, "    {%zu, %s},\n", add_string(x, x->names.items[i]), add_list(x, *declarers));
    }
    text_printf(out, "};\nconst size_t prelude_declaration_count = %zu, prelude_name_count = %zu;\n",
                x->declarations.count, x->names.count);
    text_printf(out, "const uint16_t prelude_lists[] = {\n%s};\n", text_string(&x->lists));
    text_printf(out, "const char prelude_text[] =\n%s;\n", text_string(&x->strings));
}

int main(int argc, char **argv) {
    Indexer x = {.strings.arena = &x.c.arena, .lists.arena = &x.c.arena};
    Text includes = {.arena = &x.c.arena}, out = {.arena = &x.c.arena};
    for (int i = 2; i < argc; i++)
        text_printf(&includes, "#include \"%s\"\n", argv[i]);
    uint32_t file = source_add(&x.c, "<prelude>", text_string(&includes), includes.length);
    read_declarations(&x, preprocess_file(&x.c, file, &(PreprocessOptions){0}));

    bool is_sound = x.names.count && !diag_error_count(&x.c);
    if (is_sound)
        write_tables(&x, &out);
    if (is_sound && !file_write(argv[1], out.bytes, out.length))
        diag_error(&x.c, (Span){0}, "cannot write '%s': %s", argv[1], strerror(errno));
    is_sound = is_sound && !diag_error_count(&x.c);
    arena_release(&x.c.arena);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
