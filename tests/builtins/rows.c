/* Prints each row of the builtin table as a prototype. */
#include "sema/cuda/builtins.h"

#include <stdio.h>

static const char *spell(Compilation *c, const Builtin *row, TypeKind kind) {
    if (kind != TYPE_POINTER)
        return type_spell(c, type_basic(kind));
    return row->takes_text ? "char *" : "void *";
}

int main(void) {
    Compilation c = {0};
    for (size_t i = 0; builtin_at(i); i++) {
        const Builtin *row = builtin_at(i);
        printf("__device__ %s %s(", spell(&c, row, row->result), row->name);
        for (size_t p = 0; p < builtin_param_count(row); p++)
            printf("%s%s p%zu", p ? ", " : "", spell(&c, row, row->params[p]), p);
        printf(");\n");
    }
    arena_release(&c.arena);
    return 0;
}
