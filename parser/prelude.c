/* Gathering the part of the prelude that a program reaches. */
#include "parser/prelude.h"

#include "support/compilation.h"

#include <stdlib.h>

static int compare_name(const void *name, const void *entry) {
    return strcmp(name, prelude_text + ((const PreludeName *)entry)->name);
}

static void reach(PreludeList list, bool *is_reached) {
    for (uint32_t i = 0; i < list.count; i++) {
        uint16_t index = prelude_lists[list.first + i];
        if (!is_reached[index]) {
            is_reached[index] = true;
            reach(prelude_declarations[index].needs, is_reached);
        }
    }
}

Preprocessed *prelude_tokens(Compilation *c, const char *const *names, size_t count) {
    bool *is_reached = arena_alloc_array(&c->arena, prelude_declaration_count, sizeof *is_reached);
    for (size_t i = 0; i < count; i++) {
        const PreludeName *found = bsearch(names[i], prelude_names, prelude_name_count, sizeof *found, compare_name);
        if (found)
            reach(found->declarations, is_reached);
    }
    Text text = {.arena = &c->arena};
    for (size_t i = 0; i < prelude_declaration_count; i++)
        if (is_reached[i])
            text_add(&text, prelude_text + prelude_declarations[i].text);

    uint32_t file = source_add(c, "<prelude>", text_string(&text), text.length);
    source_file(c, file)->is_prelude = true;
    return preprocess_file(c, file, &(PreprocessOptions){0}); // its macros are gone, but `#pragma unroll` is not
}
