/* Writes the module, its kernels, its variables and their types as one line of JSON each. */
#include "codegen/metadata.h"

#include "codegen/access.h"
#include "support/json.h"

#include <inttypes.h>

enum { METADATA_VERSION = 1 };

typedef struct Writer {
    Generator *g;
    Text *out;
    VEC(const Record *) records; // those that some line has named; a struct's id is its position
    Map ids;                     // a `size_t` for each of them
} Writer;

static void write_string(Writer *w, const char *key, const char *value) {
    text_printf(w->out, "\"%s\":", key);
    json_add_string(w->out, value ? value : "");
}

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

static size_t record_id(Writer *w, const Record *record) {
    Arena *arena = &w->g->c->arena;
    size_t *id = map_get_bytes(&w->ids, (const char *)&record, sizeof record);
    if (!id) {
        id = arena_copy(arena, &w->records.count, sizeof *id);
        map_put_bytes(arena, &w->ids, arena_copy(arena, &record, sizeof record), sizeof record, id);
        VEC_PUSH(arena, &w->records, record);
    }
    return *id;
}

static bool is_named(const char *name, const char *wanted) {
    return name && strcmp(name, wanted) == 0;
}

static const char *kind_of(Writer *w, const Type *type) {
    if (is_named(type->alias, "cudaTextureObject_t"))
        return "texture";
    if (type->kind == TYPE_BOOL)
        return "bool";
    if (type_is_integer(type) || type_is_floating(type)) {
        const char *letter = type_is_floating(type) ? "f" : type_is_signed(type) ? "i" : "u";
        return arena_printf(&w->g->c->arena, "%s%" PRIu64, letter, type_size(type) * 8);
    }
    if (type->kind == TYPE_RECORD && is_named(type->record->name, "__half"))
        return "f16";
    if (type->kind == TYPE_RECORD)
        return type->record->is_complete && type->record->size > 0 ? "struct" : "void";
    if (type->kind == TYPE_ARRAY)
        return "array";
    if (type->kind == TYPE_FUNCTION)
        return "function";
    return type->kind == TYPE_VOID ? "void" : "pointer";
}

static void write_type(Writer *w, const char *key, const Type *type) {
    const char *kind = kind_of(w, type);
    text_printf(w->out, ",\"%s\":{\"kind\":\"%s\",", key, kind);
    write_string(w, "spelling", type_spell(w->g->c, type));
    if (is_named(kind, "pointer")) {
        write_type(w, "to", type->base ? type->base : type_basic(TYPE_VOID));
    } else if (is_named(kind, "array")) {
        write_type(w, "of", type->base);
        text_printf(w->out, ",\"length\":%" PRIu64, type->length);
    } else if (is_named(kind, "struct")) {
        text_printf(w->out, ",\"id\":%zu", record_id(w, type->record));
    }
    text_add(w->out, "}");
}

/* How a kernel's line and a variable's start. */
static void write_heading(Writer *w, const char *what, const char *link_name, const char *source_name, Span span) {
    text_printf(w->out, "// minicu %s {", what);
    write_string(w, "name", link_name);
    text_add(w->out, ",");
    write_string(w, "source_name", source_name);
    Location location = source_locate(w->g->c, span);
    if (location.path) {
        text_add(w->out, ",");
        write_string(w, "file", location.path);
        text_printf(w->out, ",\"line\":%u", location.line);
    }
}

static void write_kernel(Writer *w, const Function *kernel) {
    static const char *const accesses[] = {
        [BUFFER_UNUSED] = "none",          [BUFFER_READ] = "read",
        [BUFFER_WRITE] = "write",          [BUFFER_ACCUMULATE] = "accumulate",
        [BUFFER_READ_WRITE] = "readwrite",
    };
    write_heading(w, "kernel", kernel->link_name, kernel->source_name, kernel->span);
    LLVMValueRef twin = w->g->twins[kernel->index];
    if (twin) {
        size_t length;
        text_add(w->out, ",");
        write_string(w, "twin", LLVMGetValueName2(twin, &length));
    }
    text_add(w->out, ",\"params\":[");
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        text_add(w->out, i > 0 ? ",{" : "{");
        write_string(w, "name", parameter->name);
        write_type(w, "type", parameter->type);
        BufferAccess access = access_of_parameter(&w->g->accesses[kernel->index], i);
        text_printf(w->out, ",\"access\":\"%s\"}", accesses[type_is_pointer(parameter->type) ? access : BUFFER_UNUSED]);
    }
    text_add(w->out, "]}\n");
}

static void write_variable(Writer *w, const Variable *variable) {
    static const char *const spaces[] = {[SPACE_LOCAL] = "local",
                                         [SPACE_SHARED] = "shared",
                                         [SPACE_GLOBAL] = "global",
                                         [SPACE_MANAGED] = "managed",
                                         [SPACE_CONSTANT] = "constant"};
    write_heading(w, "variable", variable->link_name, variable->source_name, variable->span);
    text_printf(w->out, ",\"space\":\"%s\"", spaces[variable->space]);
    write_type(w, "type", variable->type);
    text_printf(w->out, ",\"initialized\":%s,\"dynamic\":%s", boolean(variable->data != NULL),
                boolean(variable->is_dynamic));
    if (variable->function) {
        text_add(w->out, ",");
        write_string(w, "function", variable->function->source_name);
    }
    text_add(w->out, "}\n");
}

static void write_record(Writer *w, size_t id, const Record *record) {
    text_printf(w->out, "// minicu struct {\"id\":%zu,", id);
    write_string(w, "name", record->name);
    text_printf(w->out, ",\"size\":%" PRIu64 ",\"align\":%" PRIu64 ",\"union\":%s,\"fields\":[", record->size,
                record->alignment, boolean(record->is_union));
    const char *opening = "{";
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        if (field->bit_width > 0) // a reader would take it for a whole integer
            continue;
        text_add(w->out, opening);
        opening = ",{";
        write_string(w, "name", field->name);
        text_printf(w->out, ",\"offset\":%" PRIu64, field->offset);
        write_type(w, "type", field->type);
        text_add(w->out, "}");
    }
    text_add(w->out, "]}\n");
}

void metadata_write(Generator *g, Text *out) {
    const Program *program = g->program;
    Writer w = {.g = g, .out = out};
    text_printf(out, "// minicu module {\"version\":%d,\"optimization\":%u,\"checks\":%s}\n", METADATA_VERSION,
                g->options->checks ? 0 : g->options->optimization, boolean(g->options->checks));
    for (size_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i]->is_kernel)
            write_kernel(&w, program->functions.items[i]);
    for (size_t i = 0; i < program->variables.count; i++) {
        const Variable *variable = program->variables.items[i];
        if (variable->name && LLVMGetNamedGlobal(g->module, variable->link_name))
            write_variable(&w, variable);
    }
    for (size_t i = 0; i < g->separate_arrays.count; i++)
        write_variable(&w, g->separate_arrays.items[i]);
    for (size_t i = 0; i < w.records.count; i++) // the list grows, as fields name more
        write_record(&w, i, w.records.items[i]);
}
