/* Describing the kernels, the variables and their types, as one object of JSON each. */
#include "codegen/ptx/describe.h"

#include "codegen/ptx/access.h"
#include "support/json.h"

#include <inttypes.h>

static void write_string(Describer *w, const char *key, const char *value) {
    text_printf(w->out, "\"%s\":", key);
    json_add_string(w->out, value ? value : "");
}

static const char *boolean(bool value) {
    return value ? "true" : "false";
}

static size_t record_id(Describer *w, const Record *record) {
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

static const char *kind_of(Describer *w, const Type *type) {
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
    if (type->kind == TYPE_RECORD && is_named(type->record->name, "__nv_bfloat16"))
        return "bf16";
    if (type->kind == TYPE_RECORD)
        return type->record->is_complete && type->record->size > 0 ? "struct" : "void";
    if (type->kind == TYPE_ARRAY)
        return "array";
    if (type->kind == TYPE_FUNCTION)
        return "function";
    return type->kind == TYPE_VOID ? "void" : "pointer";
}

static void write_type(Describer *w, const char *key, const Type *type) {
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

static void begin_object(Describer *w) {
    Arena *arena = &w->g->c->arena;
    w->out = arena_copy(arena, &(Text){.arena = arena}, sizeof(Text));
    text_add(w->out, "{");
}

/* How a kernel's object and a variable's start. */
static void write_heading(Describer *w, const char *source_name, Span span) {
    begin_object(w);
    write_string(w, "source_name", source_name);
    Location location = source_locate(w->g->c, span);
    if (location.path) {
        text_add(w->out, ",");
        write_string(w, "file", location.path);
        text_printf(w->out, ",\"line\":%u", location.line);
    }
}

static const char *access_name(BufferAccess access) {
    switch (access) {
    case BUFFER_UNUSED: return "none";
    case BUFFER_READ: return "read";
    case BUFFER_WRITE: return "write";
    case BUFFER_ACCUMULATE: return "accumulate";
    case BUFFER_READ_WRITE: return "readwrite";
    }
    UNREACHABLE();
}

static const char *space_name(Space space) {
    switch (space) {
    case SPACE_LOCAL: return "local";
    case SPACE_SHARED: return "shared";
    case SPACE_GLOBAL: return "global";
    case SPACE_MANAGED: return "managed";
    case SPACE_CONSTANT: return "constant";
    case SPACE_HOST: break;
    }
    UNREACHABLE();
}

const char *describe_kernel(Describer *w, const Function *kernel) {
    write_heading(w, kernel->source_name, kernel->span);
    text_add(w->out, ",\"params\":[");
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        text_add(w->out, i > 0 ? ",{" : "{");
        write_string(w, "name", parameter->name);
        write_type(w, "type", parameter->type);
        BufferAccess access = BUFFER_UNUSED;
        if (type_is_pointer(parameter->type))
            access = access_of_parameter(&w->g->accesses[kernel->index], i);
        text_printf(w->out, ",\"access\":\"%s\"}", access_name(access));
    }
    text_add(w->out, "]}");
    return text_string(w->out);
}

const char *describe_variable(Describer *w, const Variable *variable) {
    const char *source_name = variable->space == SPACE_LOCAL ? variable->name : variable->source_name;
    write_heading(w, source_name, variable->span);
    text_printf(w->out, ",\"space\":\"%s\"", space_name(variable->space));
    write_type(w, "type", variable->type);
    text_printf(w->out, ",\"initialized\":%s,\"dynamic\":%s", boolean(variable->data != NULL),
                boolean(variable->is_dynamic));
    if (variable->function) {
        text_add(w->out, ",");
        write_string(w, "function", variable->function->source_name);
    }
    text_add(w->out, "}");
    return text_string(w->out);
}

/* Bit-fields have a list of their own, as a reader that knows none would take them for whole integers. */
static void write_fields(Describer *w, const Record *record, bool wants_bit_fields) {
    const char *opening = "{";
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        bool is_bit_field = field->bit_width > 0;
        if (is_bit_field != wants_bit_fields || (is_bit_field && !field->name))
            continue;
        text_add(w->out, opening);
        opening = ",{";
        write_string(w, "name", field->name);
        text_printf(w->out, ",\"offset\":%" PRIu64, field->offset);
        if (is_bit_field)
            text_printf(w->out, ",\"bit_offset\":%" PRIu32 ",\"bit_width\":%" PRIu32, field->bit_offset,
                        field->bit_width);
        write_type(w, "type", field->type);
        text_add(w->out, "}");
    }
}

static bool has_bit_fields(const Record *record) {
    for (size_t i = 0; i < record->fields.count; i++)
        if (record->fields.items[i].bit_width > 0)
            return true;
    return false;
}

const char *describe_record(Describer *w, size_t id) {
    const Record *record = w->records.items[id];
    begin_object(w);
    text_printf(w->out, "\"id\":%zu,", id);
    write_string(w, "name", record->name);
    text_printf(w->out, ",\"size\":%" PRIu64 ",\"align\":%" PRIu64 ",\"union\":%s,\"fields\":[", record->size,
                record->alignment, boolean(record->is_union));
    write_fields(w, record, false);
    if (has_bit_fields(record)) {
        text_add(w->out, "],\"bit_fields\":[");
        write_fields(w, record, true);
    }
    text_add(w->out, "]}");
    return text_string(w->out);
}
