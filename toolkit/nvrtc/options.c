/* NVRTC's options are nvcc's, but for a few. minicuc judges those that are handed on. */
#include "toolkit/nvrtc/program.h"

/* `names` ends in NULL. The option may have a value after `=`. */
static bool is_named(const char *option, const char *const *names) {
    const char *name = option + strspn(option, "-");
    size_t length = strcspn(name, "=");
    for (; *names; names++)
        if (strlen(*names) == length && text_starts_with(name, *names))
            return true;
    return false;
}

/* These change what NVRTC accepts or how fast it is, and not what a program that we accept means. */
static bool is_needless(const char *option) {
    static const char *const names[] = {"builtin-move-forward",
                                        "builtin-initializer-list",
                                        "device-int128",
                                        "device-float128",
                                        "minimal",
                                        "modify-stack-limit",
                                        "version-ident",
                                        "dQ",
                                        "no-cache",
                                        "no-source-include",
                                        "pch",
                                        "pch-dir",
                                        "pch-verbose",
                                        "pch-messages",
                                        "dc",
                                        "device-c",
                                        "dw",
                                        "device-w",

                                        NULL};
    return is_named(option, names);
}

/* To nvcc a comma parts two macros or paths, and to NVRTC it does not. */
static const char *escape_commas(Arena *arena, const char *option) {
    Text escaped = {.arena = arena};
    for (const char *at = option; *at; at++) {
        if (*at == ',')
            text_add_char(&escaped, '\\');
        text_add_char(&escaped, *at);
    }
    return text_string(&escaped);
}

/* One option may hold a flag and its value with a space between them: "-I include". */
static const char *join_value(Arena *arena, const char *option) {
    static const char *const names[] = {
        "I",       "D",           "U",    "include-path",     "define-macro", "undefine-macro",
        "include", "pre-include", "arch", "gpu-architecture", "std",          NULL};
    size_t length = strcspn(option, "= ");
    const char *flag = arena_strndup(arena, option, length);
    if (option[length] != ' ' || !is_named(flag, names))
        return option;
    return arena_printf(arena, "%s=%s", flag, option + length + strspn(option + length, " "));
}

void options_translate(nvrtcProgram program, int count, const char *const *options, Words *words) {
    Arena *arena = &program->arena;
    program->wants_cubin = false;
    for (int i = 0; i < count; i++) {
        const char *option = join_value(arena, options[i] + strspn(options[i], " "));
        if (*option == '\0' || is_needless(option))
            continue;
        if (text_starts_with(option, "sm_") || strstr(option, "arch=sm_") || strstr(option, "architecture=sm_"))
            program->wants_cubin = true;
        bool is_for_ptxas = is_named(option, (const char *const[]){"Xptxas", "ptxas-options", NULL});
        VEC_PUSH(arena, words, is_for_ptxas ? option : escape_commas(arena, option));
    }
}
