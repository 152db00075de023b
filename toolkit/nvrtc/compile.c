/* Running minicuc on a program's texts. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "toolkit/nvrtc/program.h"

#include "support/exit.h"
#include "support/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Job {
    nvrtcProgram program;
    Arena *arena;
    const char *folder; // with its last slash
    const char *source_path;
    Words made; // each file and folder, in order
} Job;

static const char *compiler_path(Arena *arena) {
    static const char anchor = 0;
    Dl_info library;
    char *path = dladdr(&anchor, &library) ? realpath(library.dli_fname, NULL) : NULL;
    if (!path)
        return "minicuc";
    *strrchr(path, '/') = '\0';
    const char *compiler = arena_printf(arena, "%s/../../../../bin/minicuc", path);
    free(path);
    return compiler;
}

/* ---- The temporary folder ---- */

static bool fail(Job *job, const char *deed, const char *path) {
    text_printf(&job->program->log, "nvrtc: error: cannot %s '%s': %s\n", deed, path, strerror(errno));
    return false;
}

static bool make_folder(Job *job) {
    const char *parent = getenv("TMPDIR");
    char *folder = arena_printf(job->arena, "%s/minicu-nvrtc-XXXXXX", parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(folder))
        return fail(job, "make the folder", folder);
    VEC_PUSH(job->arena, &job->made, folder);
    job->folder = arena_printf(job->arena, "%s/", folder);
    job->source_path = arena_printf(job->arena, "%s.source.mcu", job->folder);
    return true;
}

/* `path` is within the job's folder, and may need folders of its own. */
static bool write_file(Job *job, const char *path, const char *text) {
    for (const char *slash = path + strlen(job->folder); (slash = strchr(slash, '/')); slash++) {
        const char *folder = arena_strndup(job->arena, path, (size_t)(slash - path));
        if (mkdir(folder, 0700) == 0)
            VEC_PUSH(job->arena, &job->made, folder);
    }
    VEC_PUSH(job->arena, &job->made, path);
    return file_write(path, text, strlen(text)) || fail(job, "write", path);
}

static bool write_header(Job *job, Header header) {
    bool leaves_folder = header.name[0] == '/' || strstr(arena_printf(job->arena, "/%s/", header.name), "/../");
    if (!leaves_folder)
        return write_file(job, arena_printf(job->arena, "%s%s", job->folder, header.name), header.text);
    text_printf(&job->program->log, "nvrtc: error: a header named '%s', with '..' or from the root, is not supported\n",
                header.name);
    return false;
}

static bool write_texts(Job *job) {
    nvrtcProgram program = job->program;
    for (size_t i = 0; i < program->headers.count; i++)
        if (!write_header(job, program->headers.items[i]))
            return false;
    return write_file(job, job->source_path, program->source);
}

static void remove_folder(const Job *job) {
    for (size_t i = job->made.count; i-- > 0;)
        remove(job->made.items[i]);
}

/* ---- Names ---- */

static const char *replace_all(Arena *arena, const char *text, const char *old, const char *replacement) {
    Text result = {.arena = arena};
    for (const char *found; (found = strstr(text, old)); text = found + strlen(old)) {
        text_add_bytes(&result, text, (size_t)(found - text));
        text_add(&result, replacement);
    }
    text_add(&result, text);
    return text_string(&result);
}

/* Calls each file what the program calls it. */
static const char *with_own_names(const Job *job, const char *text, const char *source_name) {
    text = replace_all(job->arena, text, job->source_path, source_name);
    return replace_all(job->arena, text, job->folder, "");
}

/* In PTX the name stands between quotes, in ASCII. */
static const char *name_for_ptx(Arena *arena, const char *name) {
    char *plain = arena_strdup(arena, name);
    for (char *at = plain; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '"' || *at == '\\')
            *at = '_';
    return plain;
}

/* ---- The compiler ---- */

static Words command_for(const Job *job, const Words *flags) {
    nvrtcProgram program = job->program;
    Arena *arena = job->arena;
    const char *slash = strrchr(program->name, '/');
    const char *own_folder = slash ? arena_strndup(arena, program->name, (size_t)(slash - program->name) + 1) : ".";
    const char *first[] = {compiler_path(arena), "-D__CUDACC_RTC__", "-I", job->folder};
    const char *last[] = {"-I", own_folder, "-fatbin", "-o", "-", job->source_path};

    Words words = {0};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        VEC_PUSH(arena, &words, first[i]);
    VEC_APPEND(arena, &words, flags);
    for (size_t i = 0; i < program->name_expressions.count; i++)
        VEC_PUSH(arena, &words, arena_printf(arena, "--name-expression=%s", program->name_expressions.items[i]));
    for (size_t i = 0; i < COUNT_OF(last); i++)
        VEC_PUSH(arena, &words, last[i]);
    return words;
}

static nvrtcResult run_compiler(Job *job, const Words *flags) {
    nvrtcProgram program = job->program;
    Text module = {.arena = job->arena}, messages = {.arena = job->arena};
    Process compiler = {.arena = job->arena, .words = command_for(job, flags)};
    process_read_from(&compiler, STDIN_FILENO, "/dev/null");
    process_capture(&compiler, STDOUT_FILENO, &module);
    process_capture(&compiler, STDERR_FILENO, &messages);
    if (!process_start(&compiler)) {
        fail(job, "run", compiler.words.items[0]);
        return NVRTC_ERROR_INTERNAL_ERROR;
    }
    process_wait(&compiler);

    text_add(&program->log, with_own_names(job, text_string(&messages), program->name));
    if (compiler.exit_code == EXIT_ENVIRONMENT)
        return NVRTC_ERROR_INVALID_OPTION;
    if (compiler.signal || compiler.exit_code == EXIT_INTERNAL)
        return NVRTC_ERROR_INTERNAL_ERROR;
    if (module.length == 0) // which tells even in a program that ignores SIGCHLD, and so gets no exit codes
        return NVRTC_ERROR_COMPILATION;
    const char *named = with_own_names(job, text_string(&module), name_for_ptx(job->arena, program->name));
    program->module = arena_strdup(&program->arena, named);
    return NVRTC_SUCCESS;
}

nvrtcResult compile_program(nvrtcProgram program, const Words *flags) {
    Arena arena = {0};
    Job job = {.program = program, .arena = &arena};
    program->log = (Text){.arena = &program->arena};
    program->module = "";
    nvrtcResult result = make_folder(&job) && write_texts(&job) ? run_compiler(&job, flags) : NVRTC_ERROR_COMPILATION;
    remove_folder(&job);
    arena_release(&arena);
    return result;
}

char *compile_list_architectures(Arena *arena) {
    Process compiler = {.arena = arena};
    VEC_PUSH(arena, &compiler.words, compiler_path(arena));
    VEC_PUSH(arena, &compiler.words, "--list-gpu-code");
    Text list = {.arena = arena};
    process_capture(&compiler, STDOUT_FILENO, &list);
    if (process_start(&compiler))
        process_wait(&compiler);
    return arena_strdup(arena, text_string(&list));
}
