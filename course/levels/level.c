/* Gathers what a program needs, and reports it as a student would want to hear it. */
#include "course/levels/needs.h"

#include <stdlib.h>

void need(Checker *k, Span span, Level level, const char *what) {
    if (level > k->level)
        VEC_PUSH(&k->c->arena, &k->needs, (Need){source_outermost(k->c, span), level, what, k->needs.count});
}

static int compare_needs(const void *first, const void *second) {
    const Need *a = first;
    const Need *b = second;
    if (a->span.file != b->span.file)
        return a->span.file < b->span.file ? -1 : 1;
    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

static bool share_a_line(Compilation *c, Span a, Span b) {
    return a.file != 0 && a.file == b.file && source_physical_line(c, a) == source_physical_line(c, b);
}

static void report(Checker *k, const Need *needed) {
    if (needed->level == LEVEL_NONE)
        diag_error(k->c, needed->span, "%s is in no level of the course; compile without --level", needed->what);
    else
        diag_error(k->c, needed->span, "%s needs level %d, and this is level %u", needed->what, needed->level,
                   k->level);
}

/* One loop brings `for`, `<` and `++` with it. So a line gets one message, for what needs the most, and a construct is
 * reported only where it first stands. */
static void report_needs(Checker *k) {
    const Need *needs = k->needs.items;
    Map reported = {0};
    for (size_t first = 0, next; first < k->needs.count; first = next) {
        const Need *worst = &needs[first];
        for (next = first + 1; next < k->needs.count && share_a_line(k->c, worst->span, needs[next].span); next++)
            if (needs[next].level > worst->level)
                worst = &needs[next];
        if (!map_get(&reported, worst->what))
            report(k, worst);
        map_put(&k->c->arena, &reported, worst->what, k);
    }
}

void level_check(Compilation *c, unsigned level, LevelInput input) {
    Checker k = {.c = c, .level = level, .knows_names = input.program != NULL};
    const Token *end = &input.tokens->tokens.items[input.tokens->tokens.count - 1];
    check_tokens(&k, end->span.file);
    for (size_t i = 0; input.tree && i < input.tree->decls.count; i++) {
        const AstDecl *decl = input.tree->decls.items[i];
        if (!source_is_prelude(c, decl->span))
            check_decl(&k, decl, IN_FILE);
    }
    if (input.program)
        check_library_calls(&k, input.program);

    if (k.needs.count > 0)
        qsort(k.needs.items, k.needs.count, sizeof(Need), compare_needs);
    report_needs(&k);
}
