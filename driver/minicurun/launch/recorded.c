/* Asking a program for recordings of its buffers, and reading them. */
#include "driver/minicurun/launch/recorded.h"

#include "driver/minicurun/launch/results.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char *path_of(Run *run, const char *folder, const char *name) {
    return arena_printf(&run->arena, "%s/%s" RECORDING_EXTENSION, folder, name);
}

bool recorded_ask(Run *run, const char *folder) {
    for (size_t i = 0; i < run->command.expectations.count; i++) {
        const Assignment expectation = run->command.expectations.items[i];
        const char *error;
        if (!spec_parse(&run->arena, expectation.text, &error))
            return run_fail(run, REPORT_ENVIRONMENT, "--expect %s: %s", expectation.name, error);
        if (strchr(expectation.name, '/'))
            return run_fail(run, REPORT_MISMATCH, "--expect: '%s' is not the name of a buffer", expectation.name);
        const char *path = path_of(run, folder, expectation.name);
        if (!file_write(path, "", 0))
            return run_fail(run, REPORT_ENVIRONMENT, "cannot write '%s': %s", path, strerror(errno));
    }
    return true;
}

void recorded_remove(Run *run, const char *folder) {
    for (size_t i = 0; i < run->command.expectations.count; i++)
        if (!strchr(run->command.expectations.items[i].name, '/'))
            unlink(path_of(run, folder, run->command.expectations.items[i].name));
    rmdir(folder);
}

/* ---- Reading. A stray store of the program's may have reached the file, so nothing in it is trusted. ---- */

typedef struct TypeReader {
    Arena *arena;
    const RecordedType *next, *end;
} TypeReader;

static bool read_fields(TypeReader *reader, MinicuType *type);

/* NULL if it is damaged. */
static const MinicuType *read_type(TypeReader *reader) {
    if (reader->next == reader->end || reader->next->kind > MINICU_TYPE_BF16)
        return NULL;
    const RecordedType *recorded = reader->next++;
    MinicuType *type = arena_alloc(reader->arena, sizeof *type);
    *type = (MinicuType){.kind = (MinicuTypeKind)recorded->kind,
                         .spelling = arena_printf(reader->arena, "%.*s", RECORDED_NAME_SIZE, recorded->spelling),
                         .size = recorded->size,
                         .length = recorded->length,
                         .field_count = recorded->field_count,
                         .is_union = recorded->is_union};
    if (type->kind == MINICU_TYPE_ARRAY) {
        type->element = read_type(reader);
        return type->element && (type->element->size == 0 || type->length <= type->size / type->element->size) ? type
                                                                                                               : NULL;
    }
    if (type->kind == MINICU_TYPE_POINTER)
        type->element = minicu_scalar_type(MINICU_TYPE_U8);
    const MinicuType *scalar = minicu_scalar_type(type->kind);
    return (!scalar || scalar->size == type->size) && read_fields(reader, type) ? type : NULL;
}

static bool read_fields(TypeReader *reader, MinicuType *type) {
    if (type->field_count > (size_t)(reader->end - reader->next))
        return false;
    const MinicuField **fields = arena_alloc_array(reader->arena, type->field_count + 1, sizeof *fields);
    for (size_t i = 0; i < type->field_count; i++) {
        const RecordedType *recorded = reader->next;
        MinicuField field = {.type = read_type(reader)};
        if (!field.type || recorded->offset > type->size || field.type->size > type->size - recorded->offset)
            return false;
        field.name = arena_printf(reader->arena, "%.*s", RECORDED_NAME_SIZE, recorded->name);
        field.offset = recorded->offset;
        fields[i] = arena_copy(reader->arena, &field, sizeof field);
    }
    type->fields = fields;
    return true;
}

/* False if it is damaged. `*type` is that of an element, or NULL if the program did not know it. */
static bool read_recording(Arena *arena, const char *file, size_t size, Recording *recording, const MinicuType **type) {
    const RecordingHead *head = (const RecordingHead *)file;
    if (size < sizeof *head || head->version != RECORDING_VERSION || head->size > size || head->element_size == 0 ||
        head->type_count > MAX_RECORDED_TYPES || recording_sources_start(head) > size)
        return false;
    *recording = (Recording){.head = head,
                             .writes = (const RecordedWrite *)(file + recording_writes_start(head)),
                             .bytes = (const unsigned char *)file + recording_bytes_start(head),
                             .sources = (const RecordedSource *)(file + recording_sources_start(head)),
                             .source_count = (size - recording_sources_start(head)) / sizeof(RecordedSource)};
    const RecordedType *types = (const RecordedType *)(head + 1);
    *type = read_type(&(TypeReader){arena, types, types + head->type_count});
    return head->type_count == 0 || (*type && (*type)->size == head->element_size);
}

/* ---- Checking ---- */

static bool check_recording(Run *run, Assignment expectation, const char *file, size_t size) {
    const char *name = expectation.name;
    Recording recording;
    const MinicuType *type;
    if (!read_recording(&run->arena, file, size, &recording, &type))
        return run_fail(run, REPORT_ENVIRONMENT, "--expect %s: the program's copy of that buffer is damaged", name);
    const char *error;
    const Spec *spec = spec_parse(&run->arena, expectation.text, &error);
    if (!type && !spec->type)
        return run_fail(run, REPORT_ENVIRONMENT,
                        "--expect %s: the program does not say what type that buffer has; write it, as in f32:%.40s",
                        name, expectation.text);
    const Layout *layout = layout_of(&run->arena, type ? type : spec->type);
    const Shape shape = shape_of_line(recording.head->size / layout->size);
    const Buffer buffer = {.name = name, .contents = {.layout = layout, .shape = shape}};

    Arguments arguments = {.arena = &run->arena};
    Contents wanted;
    if (!arguments_read_expected_of(&arguments, &buffer, name, spec, &wanted))
        return run_fail(run, REPORT_ENVIRONMENT, "%s", arguments.error);
    for (size_t i = 0; i < arguments.notes.count; i++)
        run_note(run, arguments.notes.items[i].is_doubt, arguments.notes.items[i].text);
    return results_expect_recorded(run, &recording, &buffer, &wanted);
}

static bool check_one(Run *run, const char *folder, Assignment expectation) {
    Arena scratch = {0};
    size_t size = 0;
    const char *path = path_of(run, folder, expectation.name);
    const char *file = file_read(&scratch, path, minicu_options(run->context)->max_memory * 2, &size);
    bool ok = true;
    if (!file)
        ok = run_fail(run, REPORT_ENVIRONMENT, "cannot read '%s': %s", path, strerror(errno));
    else if (size > 0)
        ok = check_recording(run, expectation, file, size);
    else if (run->program_exit_code == 0) // else it has stopped early, and said why
        ok = run_fail(run, REPORT_MISMATCH, "--expect %s: no kernel that ran has a buffer or a variable of that name",
                      expectation.name);
    arena_release(&scratch);
    return ok;
}

bool recorded_check(Run *run, const char *folder) {
    for (size_t i = 0; i < run->command.expectations.count; i++)
        if (!check_one(run, folder, run->command.expectations.items[i]))
            return false;
    return true;
}
