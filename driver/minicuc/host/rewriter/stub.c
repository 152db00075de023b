/* Gives a kernel its host-side body. For `template <int N> __global__ void k(float *a)` that is, in short:
 *
 *     asm(".set __minicu_stub, 0");
 *     void *arguments[] = {__minicu_argument(a)};    // is &a, and sets __minicu_size and __minicu_alignment
 *     __minicu_launch((void (*)(decltype(a)))::k<N>, arguments);
 *
 * The marks come out in the host compiler's assembly once for each stub that it makes, where image.c reads them. */
#include "driver/minicuc/host/rewriter/rewrite.h"

/* The name of a parameter, which is given one if it has none. */
static const char *name_parameter(HostUnit *unit, ParameterPiece parameter) {
    if (parameter.is_named)
        return parameter.name->text;
    const char *invented = arena_printf(unit->arena, "__minicu_parameter_%td", parameter.name - unit->tokens.begin);
    edit_insert_before(unit, parameter.name, invented);
    return invented;
}

/* How the stub names itself. The name is qualified in full, since a parameter may hide it: `sum(int *sum)`. */
static const char *own_name(HostUnit *unit, const Piece *kernel, const char *scope) {
    TokenRange written = kernel->names.items[0].whole;
    Text name = {.arena = unit->arena};
    text_add(&name, "::");
    if (written.begin[-1].kind != TOKEN_SCOPE)
        text_add(&name, scope);
    text_add(&name, edit_spell(unit, written));

    ParameterPieceVec parameters = split_template_parameters(unit->arena, kernel->template_parameters);
    for (size_t i = 0; i < parameters.count; i++) {
        text_add(&name, i == 0 ? "< " : ", ");
        text_add(&name, name_parameter(unit, parameters.items[i]));
        if (parameters.items[i].is_pack) { // whatever follows a pack can only be deduced
            text_add(&name, "...");
            break;
        }
    }
    if (parameters.count > 0)
        text_add(&name, ">");
    return text_string(&name);
}

static bool is_reference(ParameterPiece parameter) {
    const Token *before = parameter.name - 1;
    if (before->kind == TOKEN_RESTRICT)
        before--;
    return before->kind == TOKEN_AMP || before->kind == TOKEN_AMP_AMP;
}

static const char *stub_body(Rewrite *r, const Piece *kernel, TokenRange list, const char *scope) {
    HostUnit *unit = r->unit;
    Arena *arena = unit->arena;
    Text body = {.arena = arena};
    Text types = {.arena = arena};
    Text addresses = {.arena = arena};
    text_printf(&body, "__asm__ __volatile__(\".set " STUB_MARK ", %zu\"); ", r->kernels.count);

    ParameterPieceVec parameters = split_parameters(arena, list);
    for (size_t i = 0; i < parameters.count; i++) {
        const char *name = name_parameter(unit, parameters.items[i]);
        if (i > 0)
            text_add(&types, ", ");
        text_printf(&types, "typename __minicu_parameter<decltype(%s)>::type", name);
        const char *expansion = parameters.items[i].is_pack ? "..." : "";
        text_add(&types, expansion);
        if (is_reference(parameters.items[i])) { // it travels as a pointer
            text_printf(&body, "auto *__minicu_address_%zu = &%s; ", i, name);
            name = arena_printf(arena, "__minicu_address_%zu", i);
        }
        text_printf(&addresses, "__minicu_argument<decltype(%s), alignof(decltype(%s))>(%s)%s, ", name, name, name,
                    expansion);
    }
    text_printf(&body, "void *__minicu_arguments[] = {%snullptr}; ", text_string(&addresses));
    text_printf(&body, "__minicu_launch((const void *)static_cast<void (*)(%s)>(%s), __minicu_arguments);",
                text_string(&types), own_name(unit, kernel, scope));
    return text_string(&body);
}

static void add_kernel(Rewrite *r, const Piece *kernel, const char *scope) {
    DeclaredName name = kernel->names.items[0];
    Text qualified = {.arena = r->unit->arena};
    text_add(&qualified, scope);
    for (const Token *token = name.whole.begin; token <= name.token; token++)
        text_add(&qualified, token->text);
    HostKernel defined = {text_string(&qualified), rewrite_place(r, name.token), kernel->is_template};
    VEC_PUSH(r->unit->arena, &r->kernels, defined);
    r->has_kernel_templates |= kernel->is_template;
}

void rewrite_kernel(Rewrite *r, const Piece *kernel, const char *scope) {
    HostUnit *unit = r->unit;
    const Token *name = kernel->names.items[0].token;
    map_put(unit->arena, &r->kernel_names, name->text, r);
    unit_notes(unit, name)->names_kernel = true;
    if (!kernel->body)
        return;

    TokenRange list = {kernel->parameters + 1, token_skip_brackets(kernel->parameters, kernel->body) - 1};
    // The marks must stay in the one function that the stub's address names.
    edit_insert_before(unit, kernel->specifiers, "__attribute__((unused, noinline))");
    rewrite_body(r, kernel, stub_body(r, kernel, list, scope));
    add_kernel(r, kernel, scope);
}
