/* `#include`: finding a header among the user's files, the libraries, those that minicu knows, and the system's. */
#include "lexer/preprocessor/preprocessor.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct HeaderName {
    const char *name; // NULL if there was none
    bool is_quoted;
} HeaderName;

static const char *const system_folders[] = {"/usr/include", "/usr/local/include", "/usr/local/cuda/include"};

static HeaderName read_name(Preprocessor *pp, TokenRange tokens) {
    const Token *token = tokens.begin;
    if (token == tokens.end)
        return (HeaderName){0};
    if (token->kind == TOKEN_STRING && token->text[0] == '"')
        return (HeaderName){arena_strndup(&pp->c->arena, token->text + 1, strlen(token->text) - 2), true};
    if (token->kind != TOKEN_LESS)
        return (HeaderName){0};
    Text name = {.arena = &pp->c->arena};
    for (token++; token < tokens.end && token->kind != TOKEN_GREATER; token++)
        text_printf(&name, "%s%s", token->follows_space && name.length ? " " : "", token->text);
    return (HeaderName){token < tokens.end ? text_string(&name) : NULL, false};
}

static HeaderName read_operand(Preprocessor *pp, Span span, TokenRange operand) {
    HeaderName header = read_name(pp, operand);
    if (!header.name)
        header = read_name(pp, token_range(expand_list(pp, operand)));
    if (!header.name)
        diag_error(pp->c, span, "expected a header's name, as \"file.h\" or <file.h>");
    return header;
}

/* The path of `name` in the folder that is the first `size` bytes of `folder`, if there is such a file. */
static const char *find_in(Preprocessor *pp, const char *folder, size_t size, const char *name) {
    if (name[0] == '/')
        size = 0;
    const char *slash = size && folder[size - 1] != '/' ? "/" : "";
    const char *path = arena_printf(&pp->scratch, "%.*s%s%s", (int)size, folder, slash, name);
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

/* Makefiles pass -I for the toolkit and for installed libraries, whose headers are the host compiler's business. */
static bool is_system_folder(Preprocessor *pp, const char *folder) {
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (strncmp(folder, system_folders[i], strlen(system_folders[i])) == 0)
            return true;
    return find_in(pp, folder, strlen(folder), "cuda_runtime_api.h");
}

static const char *current_path(Preprocessor *pp) {
    return source_file(pp->c, pp->inputs.items[pp->inputs.count - 1].file)->path;
}

static const char *find_in_option_folders(Preprocessor *pp, const char *name, bool of_system) {
    for (size_t i = 0; i < pp->options->include_folders.count; i++) {
        const char *folder = pp->options->include_folders.items[i];
        const char *path = find_in(pp, folder, strlen(folder), name);
        if (path && is_system_folder(pp, folder) == of_system)
            return path;
    }
    return NULL;
}

static const char *find_users_header(Preprocessor *pp, HeaderName header) {
    const char *includer = current_path(pp), *slash = strrchr(includer, '/');
    const char *path = NULL;
    if (header.is_quoted || header.name[0] == '/')
        path = find_in(pp, includer, slash ? (size_t)(slash + 1 - includer) : 0, header.name);
    return path ? path : find_in_option_folders(pp, header.name, false);
}

static const char *find_library_header(Preprocessor *pp, HeaderName header) {
    const char *folder = pp->options->library_folder;
    const char *name = header.name;
    if (strncmp(name, LIBRARY_FOLDER, strlen(LIBRARY_FOLDER)) == 0) // from a header that the build has copied
        name += strlen(LIBRARY_FOLDER);
    return folder ? find_in(pp, folder, strlen(folder), name) : NULL;
}

/* A header that is read, as opposed to one that is only known by its name. */
static const char *find_header(Preprocessor *pp, HeaderName header) {
    const char *path = find_users_header(pp, header);
    return path ? path : find_library_header(pp, header);
}

static bool is_system_header(Preprocessor *pp, const char *name) {
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        if (find_in(pp, system_folders[i], strlen(system_folders[i]), name))
            return true;
    for (size_t i = 0; i < pp->options->system_folders.count; i++)
        if (find_in(pp, pp->options->system_folders.items[i], strlen(pp->options->system_folders.items[i]), name))
            return true;
    return find_in_option_folders(pp, name, true);
}

static const char *real_path(Preprocessor *pp, const char *path) {
    char *real = realpath(path, NULL);
    const char *interned = compilation_intern(pp->c, real ? real : path);
    free(real);
    return interned;
}

void include_mark_once(Preprocessor *pp) {
    if (pp->inputs.count)
        map_put(&pp->c->arena, &pp->once, real_path(pp, current_path(pp)), pp);
}

static void enter(Preprocessor *pp, Span directive, const char *path) {
    if (pp->once.count && map_get(&pp->once, real_path(pp, path)))
        return;
    if (pp->inputs.count > MAX_INCLUDE_DEPTH) {
        preprocess_stop_at_limit(pp, directive, "'#include' is nested too deeply, perhaps in a circle",
                                 MAX_INCLUDE_DEPTH);
        return;
    }
    if (++pp->include_count > MAX_INCLUDES) {
        preprocess_stop_at_limit(pp, directive, "too many files are included", MAX_INCLUDES);
        return;
    }
    uint32_t file = source_open(pp->c, path);
    if (!file && errno == EFBIG) {
        preprocess_stop_at_limit(pp, directive, "the header has too many bytes", MAX_SOURCE_SIZE);
    } else if (!file) {
        diag_error(pp->c, directive, "cannot read '%s': %s", path, strerror(errno));
        pp->out->is_complete = false;
    } else if ((pp->bytes_read += source_file(pp->c, file)->size) > MAX_UNIT_SIZE) {
        preprocess_stop_at_limit(pp, directive, "the included files have too many bytes", MAX_UNIT_SIZE);
    } else {
        input_push(pp, file, false);
    }
}

void include_header(Preprocessor *pp, Span directive, TokenRange operand) {
    HeaderName header = read_operand(pp, directive, operand);
    if (!header.name)
        return;
    const char *path = find_header(pp, header);
    if (path) {
        enter(pp, directive, path);
        return;
    }
    bool is_known = standard_include(pp, header.name);
    bool is_system = is_known || !header.is_quoted || is_system_header(pp, header.name);
    bool is_for_host = pp->options->has_host_code || source_is_library(pp->c, directive);
    if (is_known || (is_system && is_for_host))
        return;
    if (is_system)
        diag_unsupported(pp->c, directive, "the header '%s' is not supported in device code", header.name);
    else
        diag_error(pp->c, directive, "cannot find the header '%s'", header.name);
    pp->out->is_complete = false;
}

bool include_has_header(Preprocessor *pp, Span span, TokenRange operand) {
    HeaderName header = read_operand(pp, span, operand);
    return header.name && (find_header(pp, header) || standard_is_header(header.name) ||
                           (pp->options->has_host_code && is_system_header(pp, header.name)));
}
