/* Reads the stubs out of assembly, pairs them with their kernels, and writes the table of those pairs. */
#include "driver/minicuc/host/image.h"

#include "support/file.h"

#include <inttypes.h>
#include <stdlib.h>

/* From the C++ ABI's support library, which LLVM needs anyway. The caller frees the result. */
char *__cxa_demangle(const char *symbol, char *buffer, size_t *length, int *status);

/* ---- Reading ---- */

/* GCC passes `.set NAME, 8` through, and Clang may print it as `NAME = 8`. */
static bool read_mark(const char *line, const char *mark, uint64_t *value) {
    line += strspn(line, " \t");
    if (strncmp(line, ".set", 4) == 0)
        line += 4 + strspn(line + 4, " \t");
    size_t length = strlen(mark);
    if (strncmp(line, mark, length) != 0 || !(line[length] == ',' || line[length] == ' '))
        return false;
    *value = strtoull(line + length + strspn(line + length, ",= "), NULL, 10);
    return true;
}

Stubs image_read_stubs(const Rewrite *rewrite, const char *assembly) {
    Arena *arena = rewrite->unit->arena;
    Stubs stubs = {0};
    const char *function = NULL; // the latest label, unless it is a copy that the optimiser made: `k.constprop.0`
    Stub *stub = NULL;
    for (const char *line = assembly; line; line = strchr(line, '\n'), line = line ? line + 1 : NULL) {
        size_t length = strcspn(line, " \t:\n");
        uint64_t value = 0;
        if (line[length] == ':' && length > 0 && line[0] != '.' && line[0] != '#' && strncmp(line, "Lfunc", 5) != 0) {
            function = memchr(line, '.', length) ? NULL : arena_strndup(arena, line, length);
            stub = NULL;
        } else if (function && read_mark(line, STUB_MARK, &value) && value < rewrite->kernels.count) {
            VEC_PUSH(arena, &stubs, (Stub){.symbol = function, .kernel = &rewrite->kernels.items[value]});
            stub = &stubs.items[stubs.count - 1];
        } else if (stub && read_mark(line, STUB_SIZE_MARK, &value)) {
            VEC_PUSH(arena, &stub->parameters, (Layout){.size = value});
        } else if (stub && stub->parameters.count > 0 && read_mark(line, STUB_ALIGNMENT_MARK, &value)) {
            stub->parameters.items[stub->parameters.count - 1].alignment = value;
        }
    }
    return stubs;
}

static const char *demangle(Arena *arena, const char *symbol) {
    static const char anonymous[] = "(anonymous namespace)::";
    Text text = {.arena = arena};
    char *signature = __cxa_demangle(symbol + (strncmp(symbol, "__Z", 3) == 0), NULL, NULL, NULL); // Mach-O adds a _
    for (const char *c = signature ? signature : symbol; *c;) {
        if (strncmp(c, anonymous, strlen(anonymous)) == 0)
            c += strlen(anonymous);
        else
            text_add_char(&text, *c++);
    }
    free(signature);
    return text_string(&text);
}

/* A function as a template argument is demangled with its type: `&(int add<int>(int, int))`. Given what follows the
 * `&(`, this adds the name alone, and returns what follows the argument. */
static const char *add_function_name(Text *out, const char *declaration) {
    const char *name = declaration, *parameters = NULL, *c = declaration;
    for (int depth = 0; *c && depth >= 0; c++) {
        if (depth == 0 && *c == ' ')
            name = c + 1;
        if (depth == 0 && *c == '(')
            parameters = c;
        depth += (*c == '(' || *c == '<') - (*c == ')' || *c == '>');
    }
    text_printf(out, "&%.*s", parameters && parameters > name ? (int)(parameters - name) : 0, name);
    return c;
}

/* Turns the demangler's notation into C++. */
static void add_as_source(Text *out, const char *signature) {
    static const char qualifier[] = " restrict";
    for (const char *c = signature; *c;) {
        if (c > signature && (c[-1] == '<' || c[-1] == ' ') && strncmp(c, "&(", 2) == 0) {
            c = add_function_name(out, c + 2);
        } else if (strncmp(c, qualifier, strlen(qualifier)) == 0 && strchr("*&,)> ", c[strlen(qualifier)])) {
            text_add(out, " __restrict__");
            c += strlen(qualifier);
        } else {
            text_add_char(out, *c++);
        }
    }
}

const char *image_instantiations(Arena *arena, const Stubs *stubs) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < stubs->count; i++) {
        const HostKernel *kernel = stubs->items[i].kernel;
        if (!kernel->is_template)
            continue;
        text_printf(&text, "#line %u %s\ntemplate __global__ ", kernel->place->line, kernel->place->file->quoted);
        add_as_source(&text, demangle(arena, stubs->items[i].symbol));
        text_add(&text, ";\n");
    }
    return text_string(&text);
}

/* ---- Matching ---- */

/* Overloads are told apart by where they are defined. */
static const Function *find_kernel(Compilation *c, const Program *program, const Rewrite *rewrite, const Stub *stub) {
    const HostKernel *kernel = stub->kernel;
    size_t earlier_on_line = 0; // that one macro defined
    for (const HostKernel *other = rewrite->kernels.items; other < kernel; other++)
        earlier_on_line += !other->is_template && strcmp(other->qualified_name, kernel->qualified_name) == 0 &&
                           other->place->line == kernel->place->line && other->place->file == kernel->place->file;

    const Function *only = NULL;
    size_t namesakes = 0;
    for (size_t i = 0; i < program->functions.count; i++) {
        const Function *function = program->functions.items[i];
        if (!function->is_kernel || strcmp(function->source_name, kernel->qualified_name) != 0)
            continue;
        only = namesakes++ == 0 ? function : NULL;
        Location location = source_locate(c, function->span);
        bool is_here = location.line == kernel->place->line && (strcmp(location.path, kernel->place->file->path) == 0 ||
                                                                file_same(location.path, kernel->place->file->path));
        if (is_here && earlier_on_line-- == 0)
            return function;
    }
    return only;
}

static void compare_parameters(Compilation *c, const Stub *stub) {
    const Function *function = stub->function;
    if (function->parameters.count != stub->parameters.count) {
        diag_error(c, function->span, "'%s' has %zu parameters in host code, but %zu in device code",
                   function->source_name, stub->parameters.count, function->parameters.count);
        return;
    }
    for (size_t i = 0; i < stub->parameters.count; i++) {
        const Type *type = function->type->parameters.items[i];
        Layout host = stub->parameters.items[i];
        if (host.size != type_size(type) || host.alignment != type_alignment(type))
            diag_error(c, function->parameters.items[i]->span,
                       "host and device code disagree on '%s': it has size %" PRIu64 " and alignment %" PRIu64
                       " on the host, but %" PRIu64 " and %" PRIu64 " on the device",
                       type_spell(c, type), host.size, host.alignment, type_size(type), type_alignment(type));
    }
}

void image_match(Compilation *c, const Program *program, Rewrite *rewrite, Stubs *stubs) {
    size_t instantiation = program->instantiations.count; // ours are the last
    for (size_t i = stubs->count; i-- > 0;) {
        Stub *stub = &stubs->items[i];
        if (!stub->kernel->is_template)
            stub->function = find_kernel(c, program, rewrite, stub);
        else if (instantiation > 0)
            stub->function = program->instantiations.items[--instantiation].function;
        if (stub->function)
            compare_parameters(c, stub);
        else
            rewrite_error(
                rewrite, (size_t)(stub->kernel->place - rewrite->unit->tokens.items), false,
                "the kernel '%s' is defined for the host alone; no kernel may depend on __CUDA_ARCH__ to exist",
                stub->kernel->qualified_name);
    }
}

/* ---- Writing ---- */

static void add_string(Text *out, const char *label, size_t number, const char *string) {
    text_printf(out, "__minicu_%s_%zu:\n.ascii \"", label, number);
    for (const char *c = string; *c; c++) {
        if (*c == '\n')
            text_add(out, "\\n\"\n.ascii \"");
        else if (*c >= ' ' && *c <= '~' && *c != '"' && *c != '\\')
            text_add_char(out, *c);
        else
            text_printf(out, "\\%03o", (unsigned char)*c);
    }
    text_add(out, "\\000\"\n");
}

void image_add_to_assembly(const Image *image, Text *assembly) {
    text_printf(assembly,
                "\n.data\n.p2align 3\n__minicu_this_image:\n"
                ".quad __minicu_ptx_0, __minicu_ptx_1, __minicu_kernels, %zu, __minicu_sources, %zu\n",
                image->stubs.count, image->sources.count);
    text_add(assembly, "__minicu_kernels:\n");
    for (size_t i = 0; i < image->stubs.count; i++)
        text_printf(assembly, ".quad %s, __minicu_name_%zu\n", image->stubs.items[i].symbol, i);
    text_add(assembly, "__minicu_sources:\n");
    for (size_t i = 0; i < image->sources.count; i++)
        text_printf(assembly, ".quad __minicu_path_%zu, __minicu_text_%zu\n", i, i);

    add_string(assembly, "ptx", 0, text_string(&image->ptx));
    add_string(assembly, "ptx", 1, text_string(&image->checked_ptx));
    for (size_t i = 0; i < image->stubs.count; i++)
        add_string(assembly, "name", i, image->stubs.items[i].function->link_name);
    for (size_t i = 0; i < image->sources.count; i++) {
        add_string(assembly, "path", i, image->sources.items[i].path);
        add_string(assembly, "text", i, image->sources.items[i].text);
    }
}
