/* The flags that go on to the host's compiler and linker. */
#include "driver/minicuc/options/reader.h"

#include "support/file.h"

#include <limits.h>
#include <unistd.h>

static bool is_one_of(const char *word, const char *const *list) {
    for (; *list; list++)
        if (equal(word, *list))
            return true;
    return false;
}

/* Makefiles name a toolkit's headers, and minicu's own are always searched in their place. */
void host_flags_add_include_folder(Reader *r, const char *folder) {
    if (access(arena_printf(r->arena, "%s/crt/host_defines.h", folder), F_OK) != 0)
        VEC_PUSH(r->arena, &r->options->include_folders, folder);
}

/* Both APIs are always linked. They and the libraries are linked statically, so that a program needs nothing of minicu
 * to run. */
void host_flags_add_libraries(Reader *r, const char *list) {
    static const char *const built_in[] = {"cuda", "cudart", "cudart_static", "cudadevrt", NULL};
    static const char *const libraries[] = {"cublas", "cublasLt", "curand", NULL};
    Words names = list_of_flags(r->arena, list);
    for (size_t i = 0; i < names.count; i++) {
        const char *suffix = is_one_of(names.items[i], libraries) ? "_static" : "";
        if (!is_one_of(names.items[i], built_in))
            VEC_PUSH(r->arena, &r->options->link_flags, arena_printf(r->arena, "-l%s%s", names.items[i], suffix));
    }
}

/* A warning that is not minicu's is the host compiler's. -Wl,... is for the linker. */
void host_flags_add_warning(Reader *r, const char *name) {
    Options *options = r->options;
    bool turns_off = text_starts_with(name, "no-");
    Warning warning;
    if (diag_find_warning(turns_off ? name + strlen("no-") : name, &warning))
        options->warning_off[warning] = turns_off;
    else if (equal(name, "no-error"))
        options->warnings_are_errors = false;
    else if (text_starts_with(name, "l,"))
        VEC_PUSH(r->arena, &options->link_flags, arena_printf(r->arena, "-W%s", name));
    else
        VEC_PUSH(r->arena, &options->host_flags, arena_printf(r->arena, "-W%s", name));
}

/* ---- What both halves must agree on ---- */

/* If `words` has the flag `name` at `*index`, gives its value, joined or not, and moves `index` to that. */
static const char *take_value(const Words *words, size_t *index, const char *name) {
    const char *word = words->items[*index];
    if (!text_starts_with(word, name))
        return NULL;
    if (word[strlen(name)] != '\0')
        return word + strlen(name);
    if (*index + 1 == words->count)
        return NULL;
    return words->items[++*index];
}

static bool take_preprocessor_flag(Reader *r, const Words *words, size_t *index) {
    Options *options = r->options;
    const char *value;
    if ((value = take_value(words, index, "-D")))
        VEC_PUSH(r->arena, &options->macros, (MacroFlag){value, false});
    else if ((value = take_value(words, index, "-U")))
        VEC_PUSH(r->arena, &options->macros, (MacroFlag){value, true});
    else if ((value = take_value(words, index, "-include")))
        VEC_PUSH(r->arena, &options->forced_includes, value);
    else if ((value = take_value(words, index, "-I")) || (value = take_value(words, index, "-isystem")) ||
             (value = take_value(words, index, "-iquote")) || (value = take_value(words, index, "-idirafter")))
        host_flags_add_include_folder(r, value);
    return value != NULL;
}

static bool changes_layout(const char *flag) {
    return equal(flag, "-fshort-enums") || equal(flag, "-fshort-wchar") || equal(flag, "-mms-bitfields") ||
           equal(flag, "-m32") || text_starts_with(flag, "-fpack-struct");
}

/* nvcc has the host's compiler preprocess device code too, so -Xcompiler -DTILE=32 reaches both halves. */
bool host_flags_share(Reader *r) {
    Options *options = r->options;
    Words given = options->host_flags;
    options->host_flags = (Words){0};
    for (size_t i = 0; i < r->paths.count; i++) // a .mcu file has no host, and is the same everywhere
        options->has_unsigned_char |= CHAR_MIN == 0 && file_has_extension(r->paths.items[i], ".cu");
    for (size_t i = 0; i < given.count; i++) {
        const char *flag = given.items[i];
        if (equal(flag, "-funsigned-char") || equal(flag, "-fsigned-char"))
            options->has_unsigned_char = equal(flag, "-funsigned-char");
        if (changes_layout(flag))
            return reader_refuse(r, "'%s' is not supported; host and device code would lay out types differently",
                                 flag);
        if (!options->standard && (text_starts_with(flag, "-std=c++") || text_starts_with(flag, "-std=gnu++")))
            options->standard = flag + strlen("-std=");
        if (!take_preprocessor_flag(r, &given, &i))
            VEC_PUSH(r->arena, &options->host_flags, flag);
    }
    return true;
}
