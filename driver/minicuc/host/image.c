/* Reads the stubs out of assembly, pairs them with their kernels, and writes the table of those pairs. */
#include "driver/minicuc/host/image.h"

#include "driver/minicuc/host/callers.h"
#include "driver/minicuc/host/relocatable.h"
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

static void place_stubs(const HostUnit *unit, const char *assembly, Stubs *stubs) {
    Callers callers = {0};
    for (size_t i = 0; i < stubs->count; i++) {
        Stub *stub = &stubs->items[i];
        stub->place = stub->kernel->place;
        if (stub->place->file->origin != ORIGIN_LIBRARY)
            continue;
        if (callers.uses.count == 0)
            callers = callers_read(unit, assembly);
        const HostPlace *call = callers_find_user(&callers, stub->symbol);
        if (call)
            stub->place = call;
    }
}

Stubs image_read_stubs(const Rewrite *rewrite, const char *assembly) {
    Arena *arena = rewrite->unit->arena;
    Stubs stubs = {0};
    const char *function = NULL; // the latest label, unless it is a copy that the optimiser made: `k.constprop.0`
    Stub *stub = NULL;
    for (const char *line = assembly; line; line = strchr(line, '\n'), line = line ? line + 1 : NULL) {
        const char *label = callers_read_label(arena, line);
        uint64_t value = 0;
        if (label) {
            function = strchr(label, '.') ? NULL : label;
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
    place_stubs(rewrite->unit, assembly, &stubs);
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

static const char CLOSURE[] = "__minicu_closure<";

/* `__minicu_closure<main::{lambda(int)#1}, __minicu_end_of_host_part, Lifted>` is to lose its first two arguments.
 * Given what follows the `<`, this returns where the third starts. The first may name other closures. */
static const char *skip_host_part(const char *c) {
    static const char end[] = "__minicu_end_of_host_part,";
    for (size_t open = 1; *c; c++) {
        if (strncmp(c, CLOSURE, strlen(CLOSURE)) == 0)
            open++;
        else if (strncmp(c, end, strlen(end)) == 0)
            open--;
        if (open == 0)
            return c + strlen(end);
    }
    return c;
}

/* Turns the demangler's notation into C++. */
static void add_as_source(Text *out, const char *signature) {
    static const char qualifier[] = " restrict";
    for (const char *c = signature; *c;) {
        if (c > signature && (c[-1] == '<' || c[-1] == ' ') && strncmp(c, "&(", 2) == 0) {
            c = add_function_name(out, c + 2);
        } else if (strncmp(c, CLOSURE, strlen(CLOSURE)) == 0) {
            text_add(out, CLOSURE);
            c = skip_host_part(c + strlen(CLOSURE));
        } else if (strncmp(c, qualifier, strlen(qualifier)) == 0 && strchr("*&,)> ", c[strlen(qualifier)])) {
            text_add(out, " __restrict__");
            c += strlen(qualifier);
        } else {
            text_add_char(out, *c++);
        }
    }
}

/* Why the device half could not be told of these template arguments, or NULL. nvcc refuses the same. */
static const char *find_nameless_type(const char *signature) {
    if (strstr(signature, "{lambda") || strstr(signature, "::$_")) // as GCC and Clang name one
        return "a lambda of the host's; write '__device__' after its captures, as in '[=] __device__ (int i) {...}'";
    if (strstr(signature, "{unnamed"))
        return "a type that has no name; give it one";
    if (strstr(signature, ")::") || strstr(signature, ") const::") || strstr(signature, "<main::") ||
        strstr(signature, " main::"))
        return "a type that is defined within a host function; move it out of the function";
    return NULL;
}

/* The `(` that goes with the signature's last `)`. */
static const char *find_parameters(const char *signature) {
    const char *c = signature + strlen(signature);
    int depth = 0;
    do {
        c--;
        depth += (*c == ')') - (*c == '(');
    } while (depth > 0 && c > signature);
    return c;
}

/* The `,` or `)` after the parameter that starts at `c`. The demangler writes a comparison as `(a)<(b)`. */
static const char *end_of_parameter(const char *c) {
    for (int parentheses = 0, angles = 0; *c; c++) {
        if (parentheses == 0 && (*c == ')' || (*c == ',' && angles == 0)))
            break;
        parentheses += (*c == '(') - (*c == ')');
        if (parentheses == 0)
            angles += (*c == '<' && c[-1] != ')' && c[-1] != '<') - (*c == '>');
    }
    return c;
}

/* The demangler's names start from the global scope, but after `thrust::k<square>(`, C++ would take `square` for
 * `thrust::square`. So each parameter's type is first given a name outside. */
static void add_instantiation_in_namespace(Text *out, const char *signature, size_t number) {
    const char *open = find_parameters(signature);
    Text declaration = {.arena = out->arena};
    text_printf(&declaration, "template __global__ %.*s(", (int)(open - signature), signature);
    for (const char *start = open + 1; *start && *start != ')';) {
        const char *end = end_of_parameter(start);
        const char *alias = arena_printf(out->arena, "__minicu_parameter_%zu_%td", number, start - open);
        text_printf(out, "using %s = %.*s; ", alias, (int)(end - start), start);
        text_printf(&declaration, "%s%s", alias, *end == ',' ? ", " : "");
        start = *end == ',' ? end + 1 : end;
    }
    text_printf(out, "%s);\n", text_string(&declaration));
}

static void add_instantiation(Text *out, const Stub *stub, const char *signature, size_t number) {
    text_printf(out, "#line %u %s\n", stub->place->line, stub->place->file->quoted);
    if (strstr(stub->kernel->qualified_name, "::"))
        add_instantiation_in_namespace(out, signature, number);
    else
        text_printf(out, "template __global__ %s;\n", signature);
}

const char *image_instantiations(Rewrite *rewrite, const Stubs *stubs) {
    Arena *arena = rewrite->unit->arena;
    Text text = {.arena = arena};
    for (size_t i = 0; i < stubs->count; i++) {
        const HostKernel *kernel = stubs->items[i].kernel;
        if (!kernel->is_template)
            continue;
        Text signature = {.arena = arena};
        add_as_source(&signature, demangle(arena, stubs->items[i].symbol));
        const char *nameless = find_nameless_type(text_string(&signature));
        bool is_unreadable = !strchr(text_string(&signature), '(') || strstr(text_string(&signature), "{parm#");
        if (is_unreadable)
            rewrite_error(rewrite, kernel->place, true,
                          "a kernel template whose signature has an expression of its own parameters is not supported");
        else if (nameless)
            rewrite_error(rewrite, stubs->items[i].place, false, "the kernel '%s' is given %s", kernel->qualified_name,
                          nameless);
        else
            add_instantiation(&text, &stubs->items[i], text_string(&signature), i);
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
                rewrite, stub->kernel->place, false,
                "the kernel '%s' is defined for the host alone; no kernel may depend on __CUDA_ARCH__ to exist",
                stub->kernel->qualified_name);
    }
}

/* ---- Writing ---- */

static void add_escaped(Text *out, const char *bytes, size_t size) {
    for (const char *c = bytes; c < bytes + size; c++) {
        if (*c >= ' ' && *c <= '~' && *c != '"' && *c != '\\')
            text_add_char(out, *c);
        else
            text_printf(out, "\\%03o", (unsigned char)*c);
    }
}

void image_add_quoted(Text *assembly, const char *string) {
    text_add_char(assembly, '"');
    add_escaped(assembly, string, strlen(string));
    text_add_char(assembly, '"');
}

void image_add_string(Text *assembly, const char *label, size_t number, const char *string) {
    text_printf(assembly, "__minicu_%s_%zu:\n", label, number);
    for (size_t length; *string; string += length) { // a line at a time
        length = strcspn(string, "\n");
        length += string[length] == '\n';
        text_add(assembly, ".ascii \"");
        add_escaped(assembly, string, length);
        text_add(assembly, "\"\n");
    }
    text_add(assembly, ".byte 0\n");
}

/* cuda_stubs.h has the form. */
static void add_ptx(Text *assembly, size_t number, const Text *oldest, const Text *newer, unsigned newer_from) {
    if (newer_from == 0) {
        image_add_string(assembly, "ptx", number, text_string(oldest));
        return;
    }
    image_add_string(assembly, "ptx", number, arena_printf(assembly->arena, "%u", newer_from));
    image_add_string(assembly, "newer_ptx", number, text_string(newer));
    image_add_string(assembly, "oldest_ptx", number, text_string(oldest));
}

void image_add_ptx(Text *assembly, const Versions *versions) {
    add_ptx(assembly, 0, &versions->oldest.code, &versions->newer.code, versions->newer_from);
    add_ptx(assembly, 1, &versions->oldest.checked_code, &versions->newer.checked_code, versions->newer_from);
}

void image_add_to_assembly(const Image *image, Text *assembly) {
    const char *id = image->relocatable_id;
    text_printf(assembly,
                "\n.data\n.p2align 3\n__minicu_this_image:\n.quad %s, __minicu_kernels, %zu, __minicu_sources, %zu\n",
                id ? "0, 0" : "__minicu_ptx_0, __minicu_ptx_1", image->stubs.count, image->sources.count);
    if (id)
        text_printf(assembly, ".quad %s, __minicu_id_0\n", relocatable_symbol(assembly->arena, id));
    text_add(assembly, "__minicu_kernels:\n");
    for (size_t i = 0; i < image->stubs.count; i++)
        text_printf(assembly, ".quad %s, __minicu_name_%zu\n", image->stubs.items[i].symbol, i);
    text_add(assembly, "__minicu_sources:\n");
    for (size_t i = 0; i < image->sources.count; i++)
        text_printf(assembly, ".quad __minicu_path_%zu, __minicu_text_%zu\n", i, i);

    if (id) {
        image_add_string(assembly, "id", 0, id);
    } else {
        image_add_ptx(assembly, &image->versions);
    }
    for (size_t i = 0; i < image->stubs.count; i++)
        image_add_string(assembly, "name", i, image->stubs.items[i].function->link_name);
    for (size_t i = 0; i < image->sources.count; i++) {
        image_add_string(assembly, "path", i, image->sources.items[i].path);
        image_add_string(assembly, "text", i, image->sources.items[i].text);
    }
}
