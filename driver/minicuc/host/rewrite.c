/* Walks the host half's declarations, and takes the device code out of those that carry a CUDA qualifier. */
#include "driver/minicuc/host/rewrite.h"

#include <string.h>

enum { MAX_HOST_ERRORS = 20 };

/* An open brace. */
typedef struct Block {
    size_t end;
    const char *scope; // "a::b::"
    bool is_namespace; // or the file itself, or `extern "C"`
} Block;

void rewrite_error(Rewrite *r, size_t token, bool is_unsupported, const char *format, ...) {
    if (r->errors.count == MAX_HOST_ERRORS)
        return;
    va_list args;
    va_start(args, format);
    HostError error = {tokens_at(r->unit, token), arena_vprintf(r->unit->arena, format, args), is_unsupported};
    va_end(args);
    VEC_PUSH(r->unit->arena, &r->errors, error);
}

/* ---- __device__ functions ---- */

/* The declaration stays, since `decltype`, overloads and a device variable's initializer may need it. The attribute
 * has the host compiler refuse a call, at the line of the call. */
static void rewrite_device_function(Rewrite *r, const Declaration *function) {
    HostUnit *unit = r->unit;
    HostRange head = {function->begin, function->name.begin};
    bool is_special = !function->has_type && !tokens_is(unit, function->identifier, "operator");
    bool is_empty = !function->body || function->end == function->body + 1;
    // An empty constructor may build a device variable, and so its stand-in too.
    if (declarator_find(unit, head, "constexpr consteval") || (is_special && is_empty))
        return;
    if (!tokens_is(unit, function->begin - 1, "template") &&
        !tokens_is_one_of(unit, function->end - 1, "default delete"))
        tokens_insert_before(unit, function->begin,
                             "__attribute__((unused, noinline, error(\"host code cannot call a __device__ function; "
                             "mark it __host__ __device__\")))");
    if (function->body) {
        tokens_remove(unit, function->body + 1, function->end);
        tokens_insert_after(unit, function->body, "__builtin_trap();");
    }
}

/* ---- __device__, __constant__ and __managed__ variables ---- */

static const char *register_variable(Rewrite *r, size_t name, const char *scope) {
    const char *spelling = tokens_spell(r->unit, name, name + 1);
    return arena_printf(r->unit->arena,
                        "__attribute__((constructor(101))) static void __minicu_variable_%zu() { "
                        "__minicu_add_variable(&__minicu_this_image, (const void *)&%s, sizeof %s, \"%s%s\"); }",
                        name, spelling, spelling, scope, spelling);
}

/* The host really uses a managed variable, so its name becomes a reference to the runtime's copy. What was declared
 * lives on under another name, for its type. */
static const char *bind_managed_variable(Rewrite *r, size_t name, const char *scope) {
    Arena *arena = r->unit->arena;
    const char *spelling = tokens_spell(r->unit, name, name + 1);
    const char *shape = arena_printf(arena, "__minicu_shape_%zu", name);
    tokens_remove(r->unit, name, name + 1);
    tokens_insert_after(r->unit, name, shape);
    return arena_printf(arena,
                        "__attribute__((unused)) static auto &%s = "
                        "*(decltype(&%s))__minicu_managed_address(&__minicu_this_image, sizeof %s, \"%s%s\");",
                        spelling, shape, shape, scope, spelling);
}

static void rewrite_variables(Rewrite *r, const Declaration *declaration, const char *scope) {
    HostUnit *unit = r->unit;
    HostRange all = {declaration->begin, declaration->end};
    if (declaration->is_template || declarator_find(unit, all, "__shared__ typedef"))
        return;
    bool is_managed = declarator_find(unit, all, "__managed__");
    bool is_extern = declarator_find(unit, all, "extern") || tokens_at(unit, all.begin - 1)->kind == HOST_LITERAL;
    bool has_linkage = is_extern || declarator_find(unit, all, "static");

    HostRanges declarators = declarator_split(unit, all);
    for (size_t i = 0; i < declarators.count; i++) {
        DeclaredName name = declarator_name(unit, declarators.items[i], i > 0);
        if (name.is_absent || tokens_is(unit, name.at + 1, "::"))
            return;
        const char *qualified = arena_printf(unit->arena, "%s%s", scope, tokens_spell(unit, name.at, name.at + 1));
        has_linkage |= map_get(&r->extern_variables, qualified) != NULL;
        if (is_extern && !declarator_find(unit, declarators.items[i], "=")) {
            map_put(unit->arena, &r->extern_variables, qualified, r);
            if (is_managed)
                tokens_remove(unit, all.begin, all.end);
        } else {
            tokens_insert_after(unit, all.end,
                                (is_managed ? bind_managed_variable : register_variable)(r, name.at, scope));
        }
    }
    if (!has_linkage) // as under nvcc, each file that includes the definition has a variable of its own
        tokens_insert_before(unit, all.begin, "static");
}

/* ---- The walk ---- */

/* `qualifier` is the first CUDA qualifier of the declaration that starts at `start`. Returns the last token that
 * needs no further look. */
static size_t rewrite_declaration(Rewrite *r, size_t start, size_t qualifier, const Block *block) {
    HostUnit *unit = r->unit;
    bool is_variable = false;
    for (size_t i = qualifier; tokens_is_name(unit, i); i++)
        is_variable |= tokens_is_one_of(unit, i, "__shared__ __constant__ __managed__");
    Declaration declaration = declarator_read(unit, start, is_variable);
    if (qualifier > declaration.name.begin || tokens_is_end(unit, declaration.end))
        return qualifier;

    for (size_t i = declaration.end; i > start && !tokens_at(unit, i)->is_for_device; i--)
        tokens_at(unit, i)->is_for_device = true;
    HostRange head = {declaration.begin, declaration.name.begin};
    bool is_device = declarator_find(unit, head, "__device__ __constant__ __managed__");
    if (declaration.parameters && declarator_find(unit, head, "__global__"))
        rewrite_kernel(r, &declaration, block->scope);
    else if (declaration.parameters && is_device && !declarator_find(unit, head, "__host__"))
        rewrite_device_function(r, &declaration);
    else if (!declaration.parameters && is_device && block->is_namespace)
        rewrite_variables(r, &declaration, block->scope);
    else
        return declaration.name.begin - 1;
    return declaration.end - 1;
}

/* `[=] __device__ (int i) { ... }` */
static bool is_device_lambda(const HostUnit *unit, size_t qualifier) {
    return tokens_is(unit, qualifier, "__device__") && tokens_is(unit, qualifier - 1, "]") &&
           tokens_is_one_of(unit, qualifier + 1, "( {");
}

/* What the `{` at `brace` opens, where `start` is the first token since the last `;` or brace. */
static Block open_block(const HostUnit *unit, size_t start, size_t brace, const Block *outer) {
    Block block = {.end = tokens_at(unit, brace)->partner, .scope = outer->scope};
    start += tokens_is(unit, start, "inline");
    if (tokens_is(unit, start, "namespace")) {
        block.is_namespace = true;
        for (size_t i = start + 1; tokens_is_name(unit, i) && tokens_is_one_of(unit, i + 1, ":: {"); i += 2) {
            block.scope = arena_printf(unit->arena, "%s%s::", block.scope, tokens_spell(unit, i, i + 1));
            if (i + 1 == brace)
                break;
        }
    } else {
        block.is_namespace = tokens_is(unit, start, "extern") && tokens_at(unit, brace - 1)->kind == HOST_LITERAL;
    }
    return block;
}

static void rewrite_declarations(Rewrite *r) {
    HostUnit *unit = r->unit;
    VEC(Block) blocks = {0};
    VEC_PUSH(unit->arena, &blocks, (Block){.scope = "", .is_namespace = true});
    size_t start = 1;
    for (size_t i = 1; !tokens_is_end(unit, i); i++) {
        Block block = blocks.items[blocks.count - 1];
        if (tokens_is(unit, i, "{"))
            VEC_PUSH(unit->arena, &blocks, open_block(unit, start, i, &block));
        else if (i == block.end)
            blocks.count--;

        if (tokens_is_one_of(unit, i, "; { }") || tokens_is_one_of(unit, i - 1, "public protected private"))
            start = i + 1 - tokens_is_name(unit, i);
        else if (is_device_lambda(unit, i))
            rewrite_error(r, i, true, "lambdas in device code are not supported");
        else if (tokens_is_one_of(unit, i, CUDA_QUALIFIERS) && !tokens_is(unit, i, "__noinline__"))
            i = rewrite_declaration(r, start, i, &block);
    }
}

/* `__noinline__` is also the name of an attribute, within `((` and `))`. */
static void remove_qualifiers(HostUnit *unit) {
    for (size_t i = 1; !tokens_is_end(unit, i); i++)
        if (tokens_is_one_of(unit, i, CUDA_QUALIFIERS) && !tokens_is_one_of(unit, i + 1, ") ,"))
            tokens_remove(unit, i, i + 1);
}

/* ---- What minicu lacks ---- */

/* Its names go on as in `cublasSgemm`, `curand_init` or `thrust::`, which leaves a program its own `cube`. */
static bool belongs_to(const HostToken *token, const MissingFeature *feature) {
    size_t length = strlen(feature->prefix);
    if (token->length < length || memcmp(token->text, feature->prefix, length) != 0)
        return false;
    return token->length == length || token->text[length] < 'a' || token->text[length] > 'z';
}

/* Whether the compiler's first error is on the token's line, and names it. */
static bool is_blamed(const HostUnit *unit, size_t token, const char *messages) {
    const char *error = strstr(messages, "error: "), *start = error;
    if (!error)
        return false;
    while (start > messages && start[-1] != '\n')
        start--;
    const char *line = arena_strndup(unit->arena, start, strcspn(start, "\n"));
    return strstr(line, arena_printf(unit->arena, ":%u:", tokens_at(unit, token)->line)) &&
           strstr(line, tokens_spell(unit, token, token + 1));
}

void rewrite_blame_missing_feature(Rewrite *r, const char *messages) {
    const HostUnit *unit = r->unit;
    for (size_t i = 1; !tokens_is_end(unit, i); i++) {
        for (size_t k = 0; k < unit->missing_features.count && !tokens_at(unit, i)->is_removed; k++) {
            const MissingFeature *feature = &unit->missing_features.items[k];
            if (belongs_to(tokens_at(unit, i), feature) && is_blamed(unit, i, messages)) {
                rewrite_error(r, i, true, "'%s' is not supported: minicu has no %s",
                              tokens_spell(unit, i, tokens_is(unit, i + 1, "::") ? i + 3 : i + 1), feature->name);
                return;
            }
        }
    }
}

Rewrite *rewrite_unit(HostUnit *unit, bool is_cuda) {
    Rewrite *r = arena_alloc(unit->arena, sizeof *r);
    *r = (Rewrite){.unit = unit, .is_cuda = is_cuda};
    if (is_cuda) {
        rewrite_declarations(r);
        remove_qualifiers(unit);
    }
    rewrite_calls(r);
    if (is_cuda)
        tokens_insert_after(unit, unit->tokens.count - 1,
                            "\n__attribute__((constructor(101))) static void __minicu_start() { "
                            "__minicu_add_image(&__minicu_this_image); }\n");
    return r;
}
