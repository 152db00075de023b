/* Finding a module's kernels and variables by the names that people write. */
#include "runtime/core/module/demangle.h"
#include "runtime/core/module/module.h"
#include "support/text.h"

#include <string.h>

enum { MAX_NAMES_LISTED = 20 };

/* How well a name that a person wrote fits a kernel or variable, from best to worst. */
typedef enum Fit { FIT_PTX_NAME, FIT_SOURCE_NAME, FIT_UNQUALIFIED, FIT_NO_ARGUMENTS, FIT_NONE } Fit;

typedef struct Candidate {
    const char *name, *source_name; // NULL for one that cannot be asked for
} Candidate;

static const char *without_spaces(Arena *arena, const char *name) {
    char *kept = arena_alloc(arena, strlen(name) + 1), *end = kept;
    for (; *name; name++)
        if (*name != ' ')
            *end++ = *name;
    return kept;
}

static Fit fit_of(Arena *scratch, const char *written, Candidate candidate) {
    if (!candidate.name)
        return FIT_NONE;
    if (strcmp(written, candidate.name) == 0)
        return FIT_PTX_NAME;
    const char *source = without_spaces(scratch, candidate.source_name);
    written = without_spaces(scratch, demangle(scratch, written)); // nvcc mangles names that minicuc leaves plain
    size_t length = strlen(written), plain_length = strcspn(source, "<");
    if (strcmp(written, source) == 0)
        return FIT_SOURCE_NAME;
    for (size_t start = 0; start < plain_length; start++) {
        if (start > 0 && source[start - 1] != ':')
            continue;
        if (strcmp(written, source + start) == 0)
            return FIT_UNQUALIFIED;
        if (start + length == plain_length && strncmp(written, source + start, length) == 0)
            return FIT_NO_ARGUMENTS;
    }
    return FIT_NONE;
}

static MinicuStatus refuse_name(MinicuModule *module, Arena *scratch, const char *what, const char *written,
                                const Candidate *candidates, size_t count, Fit best) {
    Text names = {.arena = scratch};
    size_t listed = 0;
    for (size_t i = 0; i < count && listed <= MAX_NAMES_LISTED; i++) {
        Candidate candidate = candidates[i];
        if (!candidate.name || fit_of(scratch, written, candidate) != best)
            continue;
        text_printf(&names, "%s%s", listed ? ", " : "", listed == MAX_NAMES_LISTED ? "..." : candidate.source_name);
        if (best != FIT_NONE && listed < MAX_NAMES_LISTED)
            text_printf(&names, " (%s)", candidate.name);
        listed++;
    }
    MinicuContext *context = module->device->context;
    if (best != FIT_NONE)
        return context_fail(context, MINICU_ERROR_NOT_FOUND, "there are several %ss named '%s': %s", what, written,
                            text_string(&names));
    return context_fail(context, MINICU_ERROR_NOT_FOUND, "there is no %s named '%s'%s%s", what, written,
                        listed ? ", only " : "", text_string(&names));
}

/* Sets `found` to the position of the one candidate that fits best. */
static MinicuStatus find(MinicuModule *module, Arena *scratch, const char *what, const char *written,
                         const Candidate *candidates, size_t count, size_t *found) {
    Fit best = FIT_NONE;
    size_t ties = 0;
    for (size_t i = 0; i < count; i++) {
        Fit fit = fit_of(scratch, written, candidates[i]);
        if (fit < best) {
            best = fit;
            ties = 0;
            *found = i;
        }
        ties += fit == best;
    }
    return best != FIT_NONE && ties == 1 ? MINICU_OK
                                         : refuse_name(module, scratch, what, written, candidates, count, best);
}

MinicuStatus minicu_find_kernel(MinicuModule *module, const char *name, MinicuKernel **kernel) {
    *kernel = map_get(&module->kernels_by_name, name);
    if (*kernel && !(*kernel)->is_twin)
        return MINICU_OK;
    Arena scratch = {0};
    Candidate *candidates = arena_alloc_array(&scratch, module->kernels.count, sizeof *candidates);
    for (size_t i = 0; i < module->kernels.count; i++)
        candidates[i] = (Candidate){module->kernels.items[i]->info.name, module->kernels.items[i]->info.source_name};
    size_t found = 0;
    MinicuStatus status = find(module, &scratch, "kernel", name, candidates, module->kernels.count, &found);
    *kernel = status == MINICU_OK ? module->kernels.items[found] : NULL;
    arena_release(&scratch);
    return status;
}

MinicuStatus minicu_find_variable(MinicuModule *module, const char *name, const MinicuVariable **variable) {
    Arena scratch = {0};
    Candidate *candidates = arena_alloc_array(&scratch, module->variables.count, sizeof *candidates);
    for (size_t i = 0; i < module->variables.count; i++) {
        const Variable *listed = module->variables.items[i];
        if (module_variable_has_address(listed))
            candidates[i] = (Candidate){listed->info.name, listed->info.source_name};
    }
    size_t found = 0;
    MinicuStatus status = find(module, &scratch, "variable", name, candidates, module->variables.count, &found);
    *variable = status == MINICU_OK ? &module->variables.items[found]->info : NULL;
    arena_release(&scratch);
    return status;
}
