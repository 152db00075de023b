/* The option `record`: the observer that keeps a file for each of some buffers, with its bytes and with who last wrote
 * each element (support/recording.h). The file is mapped, so it is up to date however the program ends. */
#include "simulator/trace/element.h"
#include "simulator/trace/history.h"
#include "support/file.h"
#include "support/map.h"
#include "support/recording.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct Record {
    const char *name, *path;
    Allocation *allocation; // NULL while there is no such buffer
    int file;
    RecordingHead *head; // the start of the mapping
    Map sources;         // their numbers, by function and place
    bool is_stale;       // the running launch may have changed the bytes
} Record;

typedef struct Recorder {
    CpuObserver observer;
    MinicuContext *context;
    History history; // only for its arena and its count of launches
    VEC(Record) records;
    Allocations buffers;
    const CpuLaunchEvent *launch; // NULL between launches
} Recorder;

typedef VEC(RecordedType) RecordedTypes;

static Recorder *recorder_of(CpuObserver *observer) {
    return (Recorder *)observer;
}

/* ---- A record's file ---- */

static void close_record(Record *record) {
    if (record->head)
        munmap(record->head, recording_sources_start(record->head));
    if (record->allocation)
        close(record->file);
    *record = (Record){.name = record->name, .path = record->path};
}

/* With a finding, and an empty file. */
static void give_up(Recorder *recorder, Record *record, const char *reason) {
    Arena *arena = &recorder->history.arena;
    MinicuFinding finding = {
        .kind = MINICU_FINDING_LIMIT,
        .message = arena_printf(arena, "cannot keep a copy of '%s' for --expect: %s", record->name, reason),
    };
    context_report(recorder->context, &finding);
    close_record(record);
    close(open(record->path, O_WRONLY | O_TRUNC | O_CLOEXEC));
}

/* False if there are too many. */
static bool add_types(Arena *arena, RecordedTypes *types, const MinicuType *type, const char *name, uint64_t offset) {
    RecordedType recorded = {.size = type->size,
                             .length = type->length,
                             .field_count = type->field_count,
                             .offset = offset,
                             .kind = type->kind,
                             .is_union = type->is_union};
    snprintf(recorded.name, sizeof recorded.name, "%s", name);
    snprintf(recorded.spelling, sizeof recorded.spelling, "%s", type->spelling);
    VEC_PUSH(arena, types, recorded);
    bool fits = types->count <= MAX_RECORDED_TYPES;
    if (fits && type->kind == MINICU_TYPE_ARRAY)
        return add_types(arena, types, type->element, "", 0);
    for (size_t i = 0; fits && i < type->field_count; i++)
        fits = add_types(arena, types, type->fields[i]->type, type->fields[i]->name, type->fields[i]->offset);
    return fits;
}

/* The zeros are really written, since a full disk would otherwise show as a signal at a store into the mapping. */
static void *map_zeros(int file, uint64_t size) {
    static const char zeros[1 << 14];
    for (uint64_t left = size; left > 0;) {
        ssize_t written = write(file, zeros, left < sizeof zeros ? left : sizeof zeros);
        if (written < 0)
            return NULL;
        left -= (uint64_t)written;
    }
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static void open_record(Recorder *recorder, Record *record, Element first, Arena *scratch) {
    const MinicuType *type = first.type;
    while (type && type->kind == MINICU_TYPE_ARRAY)
        type = type->element;
    RecordedTypes types = {0};
    RecordingHead head = {RECORDING_VERSION, first.allocation->size, 1, 0, recorder->history.launch};
    if (type && type->size > 0 && add_types(scratch, &types, type, "", 0)) {
        head.element_size = type->size;
        head.type_count = types.count;
    }
    close_record(record);
    if (recording_sources_start(&head) > minicu_options(recorder->context)->max_memory) {
        give_up(recorder, record, "it would be larger than --max-memory");
        return;
    }
    record->file = open(record->path, O_RDWR | O_TRUNC | O_CLOEXEC);
    if (record->file >= 0) {
        record->allocation = first.allocation;
        record->head = map_zeros(record->file, recording_sources_start(&head));
    }
    if (!record->head) {
        give_up(recorder, record, strerror(errno));
        return;
    }
    *record->head = head;
    for (size_t i = 0; i < head.type_count; i++)
        ((RecordedType *)(record->head + 1))[i] = types.items[i];
}

/* Its number; or 0, if the record is given up. */
static uint32_t source_of(Recorder *recorder, Record *record, const char *function, MinicuPlace place) {
    char key[sizeof(RecordedSource)];
    snprintf(key, sizeof key, "%u:%s:%s", place.line, function, place.file ? place.file : "");
    const uint32_t *known = map_get_bytes(&record->sources, key, strlen(key));
    if (known)
        return *known;

    RecordedSource source = {.line = place.line};
    snprintf(source.function, sizeof source.function, "%s", function);
    snprintf(source.file, sizeof source.file, "%s", place.file ? place.file : "");
    errno = ENOSPC; // which a short write does not set
    if (write(record->file, &source, sizeof source) != sizeof source) {
        give_up(recorder, record, strerror(errno));
        return 0;
    }
    Arena *arena = &recorder->history.arena;
    const uint32_t number = (uint32_t)record->sources.count + 1;
    map_put_bytes(arena, &record->sources, arena_strdup(arena, key), strlen(key),
                  arena_copy(arena, &number, sizeof number));
    return number;
}

static void note_write(const Record *record, uint64_t start, uint64_t size, RecordedWrite write) {
    const RecordingHead *head = record->head;
    RecordedWrite *writes = (RecordedWrite *)((char *)head + recording_writes_start(head));
    for (uint64_t index = start / head->element_size; index * head->element_size < start + size; index++)
        writes[index] = write;
}

static void copy_bytes(const Record *record, uint64_t start, uint64_t size) {
    memcpy((char *)record->head + recording_bytes_start(record->head) + start, record->allocation->host + start, size);
}

/* ---- Events ---- */

static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    Recorder *recorder = recorder_of(self);
    const CpuLaunchEvent *launch = recorder->launch;
    if (access->kind == CPU_LOAD || access->kind == CPU_TEXTURE || !access->region->allocation)
        return;
    for (size_t i = 0; i < recorder->records.count; i++) {
        Record *record = &recorder->records.items[i];
        if (record->allocation != access->region->allocation)
            continue;
        record->is_stale = true;
        const MinicuPlace place = launch->sites[actor->users_site].place;
        const uint32_t source = source_of(recorder, record, launch->request->info->source_name, place);
        CPU_EACH_OF(lane, source ? actor->lanes : 0) {
            const MinicuStep step = history_step_of(&recorder->history, launch, actor, lane);
            const RecordedWrite write = {.source = source,
                                         .launch = (uint32_t)step.launch,
                                         .block_x = step.block.x,
                                         .block_y = (uint16_t)step.block.y,
                                         .block_z = (uint16_t)step.block.z,
                                         .thread_x = (uint16_t)step.thread.x,
                                         .thread_y = (uint16_t)step.thread.y,
                                         .thread_z = (uint16_t)step.thread.z};
            note_write(record, cpu_access_offset(access, lane), access->size, write);
        }
    }
}

static void on_operation_end(CpuObserver *self, const Operation *operation) {
    Recorder *recorder = recorder_of(self);
    if (operation->kind != OPERATION_COPY && operation->kind != OPERATION_FILL)
        return;
    const DeviceTransfer *transfer = operation->transfer;
    const DeviceSpan *to = &transfer->to;
    for (size_t i = 0; i < recorder->records.count && to->allocation && transfer->size > 0; i++) {
        Record *record = &recorder->records.items[i];
        if (record->allocation != to->allocation)
            continue;
        const char *function = operation->function ? operation->function : "the host";
        const uint32_t source = source_of(recorder, record, function, operation->place);
        for (uint64_t row = 0; source && row < transfer->rows; row++) {
            const uint64_t start = span_row_offset(to, row);
            note_write(record, start, transfer->size, (RecordedWrite){.source = source});
            copy_bytes(record, start, transfer->size);
        }
    }
}

static void on_allocate(CpuObserver *self, Allocation *allocation) {
    Recorder *recorder = recorder_of(self);
    if (!recorder->launch) // what a kernel allocates has no name
        VEC_PUSH(&recorder->history.arena, &recorder->buffers, allocation);
}

/* The file stays as it is. */
static void on_release(CpuObserver *self, Allocation *allocation) {
    Recorder *recorder = recorder_of(self);
    element_forget_buffer(&recorder->buffers, allocation);
    for (size_t i = 0; i < recorder->records.count; i++)
        if (recorder->records.items[i].allocation == allocation)
            close_record(&recorder->records.items[i]);
}

/* A name means the buffer that the latest launch to have it gave it. */
static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *launch) {
    Recorder *recorder = recorder_of(self);
    recorder->launch = launch;
    recorder->history.launch++;
    Arena scratch = {0};
    for (size_t i = 0; i < recorder->records.count; i++) {
        Record *record = &recorder->records.items[i];
        const char *path = arena_printf(&scratch, "%s[0]", record->name);
        const char *problem = NULL;
        const Element first = element_find(&scratch, launch, &recorder->buffers, path, &problem);
        if (first.allocation && first.allocation != record->allocation)
            open_record(recorder, record, first, &scratch);
        record->is_stale = first.allocation != NULL;
    }
    arena_release(&scratch);
}

static void on_launch_end(CpuObserver *self, const CpuLaunchEvent *launch) {
    (void)launch;
    Recorder *recorder = recorder_of(self);
    recorder->launch = NULL;
    for (size_t i = 0; i < recorder->records.count; i++) {
        const Record *record = &recorder->records.items[i];
        if (record->allocation && record->is_stale)
            copy_bytes(record, 0, record->allocation->size);
    }
}

static void destroy(CpuObserver *self) {
    Recorder *recorder = recorder_of(self);
    for (size_t i = 0; i < recorder->records.count; i++)
        close_record(&recorder->records.items[i]);
    arena_release(&recorder->history.arena);
    free(recorder);
}

static void list_records(Recorder *recorder, const char *path) {
    Arena *arena = &recorder->history.arena;
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!file_has_extension(entry->d_name, RECORDING_EXTENSION))
            continue;
        const size_t length = strlen(entry->d_name) - strlen(RECORDING_EXTENSION);
        VEC_PUSH(arena, &recorder->records,
                 (Record){.name = arena_strndup(arena, entry->d_name, length),
                          .path = arena_printf(arena, "%s/%s", path, entry->d_name)});
    }
    closedir(folder);
}

CpuObserver *recorder_create(MinicuContext *context) {
    Recorder *recorder = calloc(1, sizeof *recorder);
    if (!recorder)
        return NULL;
    recorder->context = context;
    list_records(recorder, minicu_options(context)->record);
    recorder->observer = (CpuObserver){
        .is_ordered = true,
        .destroy = destroy,
        .operation_end = on_operation_end,
        .allocate = on_allocate,
        .release = on_release,
        .launch_begin = on_launch_begin,
        .launch_end = on_launch_end,
        .access = on_access,
    };
    return &recorder->observer;
}
