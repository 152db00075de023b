/* Prints each row of the builtin table as a prototype. */
#include "sema/builtins.h"

#include <stdio.h>

static const char *spell(Compilation *c, TypeKind kind) {
    return kind == TYPE_POINTER ? "void *" : type_spell(c, type_basic(kind));
}

int main(void) {
    Compilation c = {0};
    for (size_t i = 0; builtin_at(i); i++) {
        const Builtin *row = builtin_at(i);
        printf("__device__ %s %s(", spell(&c, row->result), row->name);
        for (size_t p = 0; p < builtin_param_count(row); p++)
            printf("%s%s p%zu", p ? ", " : "", spell(&c, row->params[p]), p);
        printf(");\n");
    }
    arena_release(&c.arena);
    return 0;
}
