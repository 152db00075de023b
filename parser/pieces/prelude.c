/* Gathering the part of the prelude that a program reaches. */
#include "parser/pieces/prelude.h"

#include "support/compilation.h"

#include <stdlib.h>

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, prelude_text + ((const PreludeName *)entry)->name);
}

typedef enum Reach { NOT_REACHED, WAITING, REACHED } Reach;

static void reach_all(PreludeList list, Reach *states);

/* True if the declaration was not reached before, and is now. */
static bool reach(size_t index, Reach *states) {
    const PreludeDeclaration *declaration = &prelude_declarations[index];
    if (states[index] == REACHED)
        return false;
    bool must_wait = declaration->waits_for.count && states[prelude_lists[declaration->waits_for.first]] != REACHED;
    states[index] = must_wait ? WAITING : REACHED;
    if (!must_wait)
        reach_all(declaration->needs, states);
    return !must_wait;
}

static void reach_all(PreludeList list, Reach *states) {
    for (uint32_t i = 0; i < list.count; i++)
        reach(prelude_lists[list.first + i], states);
}

static bool is_on_offer(const Compilation *c, const PreludeDeclaration *declaration, bool names_std) {
    if (!declaration->is_in_std)
        return true;
    return names_std && (c->knows_host_library || !strstr(prelude_text + declaration->text, "__host_object"));
}

Preprocessed *prelude_tokens(Compilation *c, const char *const *names, size_t count) {
    Reach *states = arena_alloc_array(&c->arena, prelude_declaration_count, sizeof *states);
    bool names_std = false;
    for (size_t i = 0; i < count; i++)
        names_std |= strcmp(names[i], "std") == 0;
    for (size_t i = 0; i < count; i++) {
        const PreludeName *found = bsearch(names[i], prelude_names, prelude_name_count, sizeof *found, compare_name);
        for (uint32_t n = 0; found && n < found->declarations.count; n++) {
            size_t index = prelude_lists[found->declarations.first + n];
            if (is_on_offer(c, &prelude_declarations[index], names_std))
                reach(index, states);
        }
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < prelude_declaration_count; i++)
            has_grown |= states[i] == WAITING && reach(i, states);
    }

    Text text = {.arena = &c->arena};
    for (size_t i = 0; i < prelude_declaration_count; i++)
        if (states[i] == REACHED)
            text_add(&text, prelude_text + prelude_declarations[i].text);

    uint32_t file = source_add(c, "<prelude>", text_string(&text), text.length);
    source_file(c, file)->is_prelude = true;
    return preprocess_file(c, file, &(PreprocessOptions){0}); // its macros are gone, but `#pragma unroll` is not
}
