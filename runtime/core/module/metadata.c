/* The reader of the `// minicu` comments, in which PTX describes its kernels and variables (docs/ptx-metadata.md).
 * Anyone's compiler may write them, so nothing in them is trusted until it has been held against the PTX. */
#include "runtime/core/module/module.h"

#include <jansson.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MAX_TYPE_DEPTH = 64 };
static const uint64_t MAX_TYPE_SIZE = (uint64_t)1 << 48;

typedef struct Comment {
    const char *subject; // "module", "struct", "kernel" or "variable"
    uint32_t line;
    json_t *json; // NULL if it is malformed
} Comment;

/* A struct is laid out when something first holds one by value, as its comment may come after that. */
typedef enum LayoutState { LAYOUT_WAITING, LAYOUT_UNDER_WAY, LAYOUT_DONE, LAYOUT_FAILED } LayoutState;

typedef struct Struct {
    MinicuType type;
    const json_t *json;
    LayoutState state;
    unsigned depth; // of its deepest part
} Struct;

/* A pointer to a struct, whose layout is copied in once all are known. */
typedef struct Pointee {
    MinicuType *type;
    Struct *definition;
} Pointee;

typedef struct Reader {
    MinicuModule *module;
    Arena *arena, scratch;
    VEC(Comment) comments;
    Map structs; // by id, in decimal
    VEC(Pointee) pointees;
    unsigned deepest; // the deepest level that reading a type has reached
} Reader;

static const char *string_at(const json_t *object, const char *key, const char *otherwise) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : otherwise;
}

static const char *keep_string_at(Reader *r, const json_t *object, const char *key, const char *otherwise) {
    const char *string = string_at(object, key, NULL);
    return string ? arena_strdup(r->arena, string) : otherwise;
}

/* A missing or negative number reads as 0. */
static uint64_t count_at(const json_t *object, const char *key) {
    json_int_t number = json_integer_value(json_object_get(object, key));
    return number > 0 ? (uint64_t)number : 0;
}

static MinicuPlace place_of(Reader *r, const json_t *object, MinicuPlace otherwise) {
    const char *file = keep_string_at(r, object, "file", NULL);
    return file ? (MinicuPlace){.file = file, .line = (uint32_t)count_at(object, "line")} : otherwise;
}

static const char *id_of(Reader *r, const json_t *object) {
    return arena_printf(&r->scratch, "%" JSON_INTEGER_FORMAT, json_integer_value(json_object_get(object, "id")));
}

/* ---- Types. Each function gives NULL or false for what makes no sense. ---- */

static const MinicuType *read_type(Reader *r, const json_t *json, unsigned depth, bool is_pointee);

static bool field_fits(const MinicuField *field, bool is_bit_field, uint64_t room) {
    if (!is_bit_field)
        return field->type->size <= room;
    bool is_integer = field->type->kind >= MINICU_TYPE_BOOL && field->type->kind <= MINICU_TYPE_U64;
    bool is_sound = field->bit_offset < 8 && field->bit_width > 0 && field->bit_width <= 8 * field->type->size;
    return is_integer && is_sound && field->bit_offset + field->bit_width <= 8 * room;
}

static const MinicuField *const *read_field_list(Reader *r, const Struct *definition, bool of_bit_fields,
                                                 unsigned depth, size_t *count) {
    const json_t *list = json_object_get(definition->json, of_bit_fields ? "bit_fields" : "fields");
    uint64_t size = definition->type.size;
    const MinicuField **fields = arena_alloc_array(r->arena, json_array_size(list) + 1, sizeof *fields);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *json = json_array_get(list, i);
        MinicuField *field = arena_alloc(r->arena, sizeof *field);
        field->name = keep_string_at(r, json, "name", "");
        field->offset = count_at(json, "offset");
        field->bit_offset = (uint32_t)count_at(json, "bit_offset");
        field->bit_width = (uint32_t)count_at(json, "bit_width");
        field->type = read_type(r, json_object_get(json, "type"), depth + 1, false);
        if (!field->type || field->offset > size || !field_fits(field, of_bit_fields, size - field->offset))
            return NULL;
        fields[i] = field;
    }
    *count = json_array_size(list);
    return fields;
}

static bool read_fields(Reader *r, Struct *definition, unsigned depth) {
    MinicuType *type = &definition->type;
    type->fields = read_field_list(r, definition, false, depth, &type->field_count);
    type->bit_fields = read_field_list(r, definition, true, depth, &type->bit_field_count);
    return type->fields && type->bit_fields;
}

/* False also for a struct that holds itself. */
static bool lay_out(Reader *r, Struct *definition, unsigned depth) {
    if (definition->state == LAYOUT_WAITING) {
        unsigned deepest_outside = r->deepest;
        r->deepest = depth;
        definition->state = LAYOUT_UNDER_WAY;
        definition->state = read_fields(r, definition, depth) ? LAYOUT_DONE : LAYOUT_FAILED;
        definition->depth = r->deepest - depth;
        r->deepest = deepest_outside;
    }
    if (depth + definition->depth > r->deepest)
        r->deepest = depth + definition->depth;
    return definition->state == LAYOUT_DONE && depth + definition->depth <= MAX_TYPE_DEPTH;
}

static bool read_struct_type(Reader *r, const json_t *json, unsigned depth, bool is_pointee, MinicuType *type) {
    Struct *definition = map_get(&r->structs, id_of(r, json));
    if (!definition) { // a pointer may point to a struct that was only declared
        *type = *minicu_scalar_type(MINICU_TYPE_VOID);
        return is_pointee;
    }
    if (is_pointee)
        VEC_PUSH(&r->scratch, &r->pointees, (Pointee){type, definition});
    else if (!lay_out(r, definition, depth))
        return false;
    *type = definition->type;
    return true;
}

static const MinicuType *read_type(Reader *r, const json_t *json, unsigned depth, bool is_pointee) {
    const char *kind = string_at(json, "kind", NULL);
    if (!kind || depth > MAX_TYPE_DEPTH)
        return NULL;
    if (depth > r->deepest)
        r->deepest = depth;
    MinicuType *type = arena_alloc(r->arena, sizeof *type);
    if (strcmp(kind, "pointer") == 0) {
        *type = (MinicuType){.kind = MINICU_TYPE_POINTER, .spelling = "pointer", .size = sizeof(MinicuAddress)};
        if (!(type->element = read_type(r, json_object_get(json, "to"), depth + 1, true)))
            return NULL;
    } else if (strcmp(kind, "array") == 0) {
        *type = (MinicuType){.kind = MINICU_TYPE_ARRAY, .spelling = "array", .length = count_at(json, "length")};
        type->element = read_type(r, json_object_get(json, "of"), depth + 1, is_pointee);
        if (!type->element || __builtin_mul_overflow(type->length, type->element->size, &type->size))
            return NULL;
    } else if (strcmp(kind, "struct") == 0) {
        if (!read_struct_type(r, json, depth, is_pointee, type))
            return NULL;
    } else if (minicu_scalar_type_named(kind)) {
        *type = *minicu_scalar_type_named(kind);
    } else {
        return NULL;
    }
    type->spelling = keep_string_at(r, json, "spelling", type->spelling);
    return type->size <= MAX_TYPE_SIZE ? type : NULL;
}

static void complete_pointees(Reader *r) {
    for (size_t i = 0; i < r->pointees.count; i++) { // laying one out may add more
        Pointee pointee = r->pointees.items[i];
        if (lay_out(r, pointee.definition, 0)) {
            const char *spelling = pointee.type->spelling;
            *pointee.type = pointee.definition->type;
            pointee.type->spelling = spelling;
        }
    }
}

/* ---- Comments. Each function gives NULL, or why the comment is passed over. ---- */

static const char *read_module(Reader *r, const json_t *json) {
    if (count_at(json, "version") > FORMAT_VERSION)
        return "a later version of minicu wrote it";
    if (json_is_integer(json_object_get(json, "optimization")))
        r->module->info.optimization = (int)(count_at(json, "optimization") % 10);
    r->module->info.has_checks = json_is_true(json_object_get(json, "checks"));
    return NULL;
}

static void declare_struct(Reader *r, const json_t *json) {
    Struct *definition = arena_alloc(&r->scratch, sizeof *definition);
    definition->json = json;
    definition->type = (MinicuType){.kind = MINICU_TYPE_STRUCT,
                                    .spelling = keep_string_at(r, json, "name", "struct"),
                                    .size = count_at(json, "size"),
                                    .is_union = json_is_true(json_object_get(json, "union"))};
    map_put(&r->scratch, &r->structs, id_of(r, json), definition);
}

static MinicuAccess access_named(const char *name) {
    static const struct {
        const char *name;
        MinicuAccess access;
    } spellings[] = {{"none", MINICU_ACCESS_NONE},
                     {"read", MINICU_ACCESS_READ},
                     {"write", MINICU_ACCESS_WRITE},
                     {"accumulate", MINICU_ACCESS_ACCUMULATE}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(name, spellings[i].name) == 0)
            return spellings[i].access;
    return MINICU_ACCESS_READ_WRITE;
}

static bool same_parameters(const MinicuKernel *a, const MinicuKernel *b) {
    if (a->info.parameter_count != b->info.parameter_count)
        return false;
    for (size_t i = 0; i < a->info.parameter_count; i++)
        if (a->parameters[i]->size != b->parameters[i]->size || a->parameters[i]->offset != b->parameters[i]->offset)
            return false;
    return true;
}

static void link_twin(MinicuModule *module, MinicuKernel *kernel, const char *name) {
    MinicuKernel *twin = map_get(&module->kernels_by_name, name);
    if (twin && !twin->info.has_signature && same_parameters(kernel, twin)) {
        kernel->twin = twin;
        twin->is_twin = true;
    }
}

static const char *read_kernel(Reader *r, const json_t *json) {
    MinicuKernel *kernel = map_get(&r->module->kernels_by_name, string_at(json, "name", ""));
    if (!kernel)
        return "the PTX has no kernel of that name";
    const json_t *list = json_object_get(json, "params");
    size_t count = kernel->info.parameter_count;
    if (json_array_size(list) != count)
        return "the kernel has another number of parameters";
    const MinicuType **types = arena_alloc_array(&r->scratch, count, sizeof *types);
    for (size_t i = 0; i < count; i++) {
        types[i] = read_type(r, json_object_get(json_array_get(list, i), "type"), 0, false);
        if (!types[i] || types[i]->size != kernel->parameters[i]->size)
            return arena_printf(&r->scratch, "the type of parameter %zu does not fit its declaration", i);
    }
    for (size_t i = 0; i < count; i++) {
        const json_t *described = json_array_get(list, i);
        MinicuParameter *parameter = kernel->parameters[i];
        parameter->name = keep_string_at(r, described, "name", "");
        parameter->type = types[i];
        parameter->access = access_named(string_at(described, "access", ""));
    }
    kernel->info.has_signature = true;
    kernel->info.source_name = keep_string_at(r, json, "source_name", kernel->info.source_name);
    kernel->info.place = place_of(r, json, kernel->info.place);
    link_twin(r->module, kernel, string_at(json, "twin", ""));
    return NULL;
}

static const char *read_variable(Reader *r, const json_t *json) {
    const char *name = string_at(json, "name", NULL);
    const MinicuType *type = read_type(r, json_object_get(json, "type"), 0, false);
    if (!name || !type)
        return "it lacks a name or a valid type";
    Variable *variable = map_get(&r->module->variables_by_name, name);
    if (!variable && strcmp(string_at(json, "space", ""), "local") == 0) { // findings name it, and no list has it
        variable = arena_alloc(r->module->arena, sizeof *variable);
        variable->info.name = variable->info.source_name = arena_strdup(r->module->arena, name);
        variable->info.size = type->size;
        map_put(r->module->arena, &r->module->variables_by_name, variable->info.name, variable);
    } else if (!variable) {
        // Shared variables are declared in functions. Any other that is missing was optimised away.
        if (strcmp(string_at(json, "space", ""), "shared") != 0)
            return NULL;
        variable = module_add_variable(r->module, name);
        variable->info.space = MINICU_SPACE_SHARED;
        variable->info.size = type->size;
    }
    MinicuVariable *info = &variable->info;
    if (type->size != info->size && !info->is_dynamic)
        return "the variable has another size";
    info->type = type;
    info->source_name = keep_string_at(r, json, "source_name", info->source_name);
    info->function = keep_string_at(r, json, "function", NULL);
    info->place = place_of(r, json, info->place);
    if (json_is_boolean(json_object_get(json, "initialized")))
        info->is_initialized = json_is_true(json_object_get(json, "initialized"));
    return NULL;
}

static void warn(Reader *r, const Comment *comment, const char *reason) {
    MinicuFinding finding = {
        .kind = MINICU_FINDING_COMPILE,
        .severity = MINICU_SEVERITY_WARNING,
        .place = {.file = r->module->info.name, .line = comment->line},
        .message = arena_printf(&r->scratch, "this '%s' comment is ignored, as %s", comment->subject, reason)};
    context_report(r->module->device->context, &finding);
}

static void collect_comment(Reader *r, const char *text, size_t length, uint32_t line) {
    static const char *const subjects[] = {"module", "struct", "kernel", "variable"};
    static const char prefix[] = "// minicu ";
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return;
    const char *rest = text + strlen(prefix), *end = text + length;
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        size_t size = strlen(subjects[i]);
        if (strncmp(rest, subjects[i], size) != 0 || strncmp(rest + size, " {", 2) != 0)
            continue;
        json_t *json = json_loadb(rest + size, (size_t)(end - rest) - size, 0, NULL);
        VEC_PUSH(&r->scratch, &r->comments, (Comment){subjects[i], line, json});
    }
}

static void collect_comments(Reader *r) {
    uint32_t line = 1;
    for (const char *text = r->module->ptx; *text; line++) {
        text += strspn(text, " \t");
        size_t length = strcspn(text, "\r\n");
        collect_comment(r, text, length, line);
        text += length;
        text += text[0] == '\r' && text[1] == '\n' ? 2 : text[0] != '\0';
    }
}

/* Reads the module's comment and notes the structs. False if the rest cannot be understood. */
static bool read_preamble(Reader *r) {
    for (size_t i = 0; i < r->comments.count; i++) {
        const Comment *comment = &r->comments.items[i];
        if (comment->json && strcmp(comment->subject, "struct") == 0)
            declare_struct(r, comment->json);
        const char *reason =
            comment->json && strcmp(comment->subject, "module") == 0 ? read_module(r, comment->json) : NULL;
        if (reason) {
            warn(r, comment, reason);
            return false;
        }
    }
    return true;
}

static void read_declarations(Reader *r) {
    for (size_t i = 0; i < r->comments.count; i++) {
        const Comment *comment = &r->comments.items[i];
        const char *reason = NULL;
        if (!comment->json)
            reason = "it is not valid JSON";
        else if (strcmp(comment->subject, "kernel") == 0)
            reason = read_kernel(r, comment->json);
        else if (strcmp(comment->subject, "variable") == 0)
            reason = read_variable(r, comment->json);
        if (reason)
            warn(r, comment, reason);
    }
    complete_pointees(r);
}

void metadata_read(MinicuModule *module) {
    Reader r = {.module = module, .arena = module->arena};
    collect_comments(&r);
    if (read_preamble(&r))
        read_declarations(&r);
    for (size_t i = 0; i < r.comments.count; i++)
        json_decref(r.comments.items[i].json);
    arena_release(&r.scratch);
}
