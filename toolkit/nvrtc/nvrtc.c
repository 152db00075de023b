/* NVRTC's functions: making a program, and reading what became of it. */
#include "toolkit/nvrtc/program.h"

#include "support/fatbin_marks.h"

#include <stdio.h>

const char *nvrtcGetErrorString(nvrtcResult result) {
#define NAMED(code)                                                                                                    \
    case code: return #code
    switch (result) {
        NAMED(NVRTC_SUCCESS);
        NAMED(NVRTC_ERROR_OUT_OF_MEMORY);
        NAMED(NVRTC_ERROR_PROGRAM_CREATION_FAILURE);
        NAMED(NVRTC_ERROR_INVALID_INPUT);
        NAMED(NVRTC_ERROR_INVALID_PROGRAM);
        NAMED(NVRTC_ERROR_INVALID_OPTION);
        NAMED(NVRTC_ERROR_COMPILATION);
        NAMED(NVRTC_ERROR_BUILTIN_OPERATION_FAILURE);
        NAMED(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
        NAMED(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
        NAMED(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
        NAMED(NVRTC_ERROR_INTERNAL_ERROR);
    }
#undef NAMED
    return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = 13;
    *minor = 0;
    return NVRTC_SUCCESS;
}

/* Returns how many there are. `numbers` may be NULL. */
static int list_architectures(int *numbers) {
    Arena arena = {0};
    int count = 0;
    for (const char *name = compile_list_architectures(&arena); (name = strchr(name, '_')); count++) {
        name++;
        if (numbers)
            numbers[count] = (int)strtol(name, NULL, 10);
    }
    arena_release(&arena);
    return count;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = list_architectures(NULL);
    return *count > 0 ? NVRTC_SUCCESS : NVRTC_ERROR_INTERNAL_ERROR;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
    if (!architectures)
        return NVRTC_ERROR_INVALID_INPUT;
    return list_architectures(architectures) > 0 ? NVRTC_SUCCESS : NVRTC_ERROR_INTERNAL_ERROR;
}

/* ---- Programs ---- */

static bool are_all_there(int count, const char *const *strings) {
    if (count < 0 || (count > 0 && !strings))
        return false;
    for (int i = 0; i < count; i++)
        if (!strings[i])
            return false;
    return true;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *result, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names) {
    if (!result)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || !are_all_there(header_count, headers) || !are_all_there(header_count, header_names))
        return NVRTC_ERROR_INVALID_INPUT;

    Arena first = {0};
    nvrtcProgram program = arena_alloc(&first, sizeof *program);
    program->arena = first;
    Arena *arena = &program->arena;
    program->name = arena_strdup(arena, name && *name ? name : "default_program");
    program->source = arena_strdup(arena, source);
    program->module = "";
    for (int i = 0; i < header_count; i++)
        VEC_PUSH(arena, &program->headers,
                 (Header){arena_strdup(arena, header_names[i]), arena_strdup(arena, headers[i])});
    *result = program;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
    if (!program || !*program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    Arena arena = (*program)->arena;
    arena_release(&arena);
    *program = NULL;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options) {
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!are_all_there(option_count, options))
        return NVRTC_ERROR_INVALID_INPUT;
    Words flags = {0};
    options_translate(program, option_count, options, &flags);
    program->is_compiled = true;
    return compile_program(program, &flags);
}

/* ---- Results ---- */

typedef struct Result {
    const char *text;
    size_t size; // with a last NUL; 0 if there is no such result
} Result;

static Result log_of(nvrtcProgram program) {
    return (Result){text_string(&program->log), program->log.length + 1};
}

/* As NVRTC's own, it exists only if the options name a real GPU. */
static Result cubin_of(nvrtcProgram program) {
    bool exists = program->wants_cubin && *program->module;
    return (Result){program->module, exists ? strlen(program->module) + 1 : 0};
}

/* Programs print their PTX, so it carries the -G build and the source only when something is going to read them. */
static Result ptx_of(nvrtcProgram program) {
    bool is_watched = getenv("MINICU_CHECK") || getenv("MINICU_TRACE") || getenv("MINICU_WATCH") ||
                      getenv("MINICU_PROFILE") || getenv("MINICU_HTML");
    const char *end = is_watched ? NULL : strstr(program->module, FATBIN_MARK);
    size_t length = end ? (size_t)(end - program->module) : strlen(program->module);
    return (Result){program->module, length + 1};
}

typedef Result ResultOf(nvrtcProgram program);

static nvrtcResult get_size(nvrtcProgram program, ResultOf *result_of, size_t *size) {
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = result_of(program).size;
    return NVRTC_SUCCESS;
}

static nvrtcResult get_text(nvrtcProgram program, ResultOf *result_of, char *text) {
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    Result result = result_of(program);
    if (result.size == 0)
        return NVRTC_SUCCESS;
    if (!text)
        return NVRTC_ERROR_INVALID_INPUT;
    snprintf(text, result.size, "%s", result.text);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) {
    return get_size(program, log_of, size);
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
    return get_text(program, log_of, log);
}

nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t *size) {
    return get_size(program, ptx_of, size);
}

nvrtcResult nvrtcGetPTX(nvrtcProgram program, char *ptx) {
    return get_text(program, ptx_of, ptx);
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
    return get_size(program, cubin_of, size);
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
    return get_text(program, cubin_of, cubin);
}

/* ---- The names in the PTX of kernels and variables ---- */

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression)
        return NVRTC_ERROR_INVALID_INPUT;
    if (program->is_compiled)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    VEC_PUSH(&program->arena, &program->name_expressions, arena_strdup(&program->arena, expression));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name) {
    if (!program)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!expression || !name)
        return NVRTC_ERROR_INVALID_INPUT;
    if (!*program->module) // it has not been compiled, or that failed
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;

    size_t number = 0;
    while (number < program->name_expressions.count && strcmp(program->name_expressions.items[number], expression) != 0)
        number++;
    const char *start = arena_printf(&program->arena, "%s%zu ", LOWERED_NAME_MARK, number);
    const char *line = strstr(program->module, start);
    if (!line)
        return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    const char *lowered = line + strlen(start);
    *name = arena_strndup(&program->arena, lowered, strcspn(lowered, "\n"));
    return NVRTC_SUCCESS;
}
