/* Runs during the build, and writes a C++ declaration of each row of the builtin table, for editors. */
#include "sema/cuda/builtins.h"
#include "support/compilation.h"
#include "support/exit.h"
#include "support/file.h"

static const char *spell(Compilation *c, const Builtin *builtin, TypeKind kind) {
    if (kind != TYPE_POINTER)
        return type_spell(c, type_basic(kind));
    return builtin->takes_text ? "const char *" : "void *";
}

/* The prelude's own are of no use to a program, Clang knows __syncthreads, and the C library declares the rest. */
static bool is_wanted(const Builtin *builtin) {
    if (strncmp(builtin->name, "__builtin_", strlen("__builtin_")) == 0 || strcmp(builtin->name, "__syncthreads") == 0)
        return false;
    return builtin->kind != BUILTIN_PRINTF && builtin->kind != BUILTIN_MEMCPY && builtin->kind != BUILTIN_MEMSET &&
           builtin->kind != BUILTIN_ASSERT_FAIL;
}

int main(int argc, char **argv) {
    Compilation c = {0};
    Text out = {.arena = &c.arena};
    const Builtin *builtin;
    for (size_t row = 0; (builtin = builtin_at(row)); row++) {
        if (!is_wanted(builtin))
            continue;
        text_printf(&out, "__device__ %s %s(", spell(&c, builtin, builtin->result), builtin->name);
        for (size_t i = 0; i < builtin_param_count(builtin); i++)
            text_printf(&out, "%s%s", i > 0 ? ", " : "", spell(&c, builtin, builtin->params[i]));
        text_add(&out, ");\n");
    }
    bool is_written = argc == 2 && file_write(argv[1], text_string(&out), out.length);
    arena_release(&c.arena);
    return is_written ? EXIT_OK : EXIT_ENVIRONMENT;
}
