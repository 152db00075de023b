/* Gives a kernel its host-side body. For `template <int N> __global__ void k(float *a)` that is, in short:
 *
 *     asm(".set __minicu_stub, 0");  asm(".set __minicu_size, 8");  asm(".set __minicu_alignment, 8");
 *     void *arguments[] = {&a};
 *     __minicu_launch((void (*)(decltype(a)))::k<N>, arguments);
 *
 * The marks come out in the host compiler's assembly once for each stub that it makes, where image.c reads them. */
#include "driver/minicuc/host/rewrite.h"

/* The name of a parameter, which is given one if it has none. */
static const char *name_parameter(HostUnit *unit, DeclaredName name) {
    if (!name.is_absent)
        return tokens_spell(unit, name.at, name.at + 1);
    const char *invented = arena_printf(unit->arena, "__minicu_parameter_%zu", name.at);
    tokens_insert_before(unit, name.at, invented);
    return invented;
}

/* In `typename T`, but not in `typename T::size n`, the keyword alone is the parameter's kind. */
static DeclaredName template_parameter_name(const HostUnit *unit, HostRange range) {
    size_t next = range.begin + 1;
    if (tokens_is_one_of(unit, range.begin, "typename class") && !tokens_is_one_of(unit, next + 1, ":: <"))
        return (DeclaredName){.at = next, .is_absent = !tokens_is_name(unit, next)};
    return declarator_name(unit, range, false);
}

/* How the stub names itself. The name is qualified in full, since a parameter may hide it: `sum(int *sum)`. */
static const char *own_name(HostUnit *unit, const Declaration *kernel, const char *scope) {
    Text name = {.arena = unit->arena};
    if (!tokens_is(unit, kernel->name.begin, "::"))
        text_printf(&name, "::%s", scope);
    text_add(&name, tokens_spell(unit, kernel->name.begin, kernel->name.end));
    HostRanges parameters = declarator_split(unit, kernel->template_parameters);
    for (size_t i = 0; i < parameters.count; i++)
        text_printf(&name, "%s %s%s", i == 0 ? "<" : ",",
                    name_parameter(unit, template_parameter_name(unit, parameters.items[i])),
                    i + 1 == parameters.count ? ">" : "");
    return text_string(&name);
}

static void add_mark(Text *body, const char *mark, const char *value) {
    text_printf(body, "__asm__ __volatile__(\".set %s, %%c0\" : : \"i\"(%s)); ", mark, value);
}

static const char *stub_body(Rewrite *r, const Declaration *kernel, HostRange list, const char *scope) {
    HostUnit *unit = r->unit;
    Arena *arena = unit->arena;
    Text body = {.arena = arena}, types = {.arena = arena}, addresses = {.arena = arena};
    add_mark(&body, STUB_MARK, arena_printf(arena, "%zu", r->kernels.count));

    HostRanges parameters = declarator_split(unit, list);
    if (list.end == list.begin + 1 && tokens_is(unit, list.begin, "void"))
        parameters.count = 0;
    for (size_t i = 0; i < parameters.count; i++) {
        DeclaredName declared = declarator_name(unit, parameters.items[i], false);
        const char *name = name_parameter(unit, declared);
        text_printf(&types, "%stypename __minicu_parameter<decltype(%s)>::type", i ? ", " : "", name);
        if (tokens_is(unit, declared.at - 1, "&") || tokens_is(unit, declared.at - 2, "&")) { // travels as a pointer
            text_printf(&body, "auto *__minicu_address_%zu = &%s; ", i, name);
            name = arena_printf(arena, "__minicu_address_%zu", i);
        }
        text_printf(&addresses, "(void *)__builtin_addressof(%s), ", name);
        add_mark(&body, STUB_SIZE_MARK, arena_printf(arena, "sizeof(decltype(%s))", name));
        add_mark(&body, STUB_ALIGNMENT_MARK, arena_printf(arena, "alignof(decltype(%s))", name));
    }
    text_printf(&body, "void *__minicu_arguments[] = {%snullptr}; ", text_string(&addresses));
    text_printf(&body, "__minicu_launch((const void *)static_cast<void (*)(%s)>(%s), __minicu_arguments);",
                text_string(&types), own_name(unit, kernel, scope));
    return text_string(&body);
}

void rewrite_kernel(Rewrite *r, const Declaration *kernel, const char *scope) {
    HostUnit *unit = r->unit;
    const char *name = tokens_spell(unit, kernel->identifier, kernel->identifier + 1);
    if (!map_get(&r->kernel_names, name))
        map_put(unit->arena, &r->kernel_names, name, tokens_at(unit, kernel->identifier));
    tokens_at(unit, kernel->identifier)->names_kernel = true;
    if (!kernel->body)
        return;

    HostRange list = {kernel->parameters + 1, tokens_at(unit, kernel->parameters)->partner};
    if (declarator_find(unit, list, "...") || declarator_find(unit, kernel->template_parameters, "... template"))
        rewrite_error(r, kernel->identifier, true,
                      "a kernel with a parameter pack or a template as a parameter is "
                      "not supported");
    // The marks must stay in the one function that the stub's address names.
    tokens_insert_before(unit, kernel->begin, "__attribute__((unused, noinline))");
    tokens_remove(unit, kernel->body + 1, kernel->end);
    tokens_insert_after(unit, kernel->body, stub_body(r, kernel, list, scope));

    Text qualified = {.arena = unit->arena};
    text_add(&qualified, scope);
    for (size_t i = kernel->name.begin; i <= kernel->identifier; i++)
        text_add(&qualified, tokens_spell(unit, i, i + 1));
    HostKernel defined = {text_string(&qualified), tokens_at(unit, kernel->identifier), kernel->is_template};
    VEC_PUSH(unit->arena, &r->kernels, defined);
    r->has_kernel_templates |= kernel->is_template;
}
