/* --watch: the observer that lists each access to some elements, by threads and by copies and fills.
 *
 * A name is looked up at each launch. What it has once meant stays watched, since the next kernel, or the copy that
 * fetches the result, may reach the same buffer by another name. */
#include "simulator/cpu/lanes.h"
#include "simulator/trace/element.h"
#include "simulator/trace/history.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_VALUES = 16 }; // shown for one step

typedef struct Watch {
    Element element;
    const ElementPath *path;
} Watch;

typedef struct Watcher {
    CpuObserver observer;
    History history;
    ElementPaths paths;
    bool *is_found;        // for each path, by any launch
    const char **problems; // likewise, the first
    VEC(Watch) watches;
    Allocations buffers;
    const CpuLaunchEvent *launch; // NULL between launches
    Arena last_write_arena;
} Watcher;

static Watcher *watcher_of(CpuObserver *observer) {
    return (Watcher *)observer;
}

/* ---- The values of a step ---- */

/* Some bytes of a watched element, from `start` to before `end` of its region. */
typedef struct Sight {
    Arena *arena;
    uint64_t start, end;
    const unsigned char *bytes; // from `start` on
    PtxType type;               // of the instruction, for an element that has none of its own
    MinicuValue values[MAX_VALUES];
    size_t count;
} Sight;

static void see_scalar(Sight *sight, const char *name, const MinicuType *type, uint64_t offset, uint64_t size) {
    uint64_t start = offset > sight->start ? offset : sight->start;
    uint64_t end = offset + size < sight->end ? offset + size : sight->end;
    uint64_t bits = 0;
    if (end - start > sizeof bits)
        end = start + sizeof bits;
    memcpy(&bits, sight->bytes + (start - sight->start), end - start);

    Text value = {.arena = sight->arena};
    if (end - start < size) {
        name = arena_printf(sight->arena, "%" PRIu64 " of the bytes of %s, from byte %" PRIu64, end - start, name,
                            start - offset);
        value_spell(&value, MINICU_TYPE_VOID, bits);
    } else if (type) {
        value_spell(&value, type->kind, bits);
    } else if (ptx_type_size(sight->type) == size) {
        value_spell_ptx(&value, sight->type, bits);
    } else {
        value_spell_ptx(&value, size == sizeof bits ? PTX_B64 : PTX_B32, bits);
    }
    sight->values[sight->count++] = (MinicuValue){name, text_string(&value)};
}

static void see_parts(Sight *sight, const char *name, const MinicuType *type, uint64_t offset, uint64_t size) {
    if (offset >= sight->end || offset + size <= sight->start || sight->count == MAX_VALUES)
        return;
    if (type && type->kind == MINICU_TYPE_ARRAY && type->element->size > 0) {
        uint64_t step = type->element->size;
        uint64_t first = sight->start > offset ? (sight->start - offset) / step : 0;
        for (uint64_t i = first; i < type->length && i < first + MAX_VALUES; i++)
            see_parts(sight, arena_printf(sight->arena, "%s[%" PRIu64 "]", name, i), type->element, offset + i * step,
                      step);
    } else if (type && type->kind == MINICU_TYPE_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            const MinicuField *field = type->fields[i];
            const char *member = field->name[0] ? arena_printf(sight->arena, "%s.%s", name, field->name) : name;
            see_parts(sight, member, field->type, offset + field->offset, field->type->size);
        }
    } else {
        see_scalar(sight, name, type, offset, size);
    }
}

/* The last write is kept even when the history is full. */
static void add_step(Watcher *watcher, MinicuStep step, const Watch *watch, const char *name, Sight *sight) {
    const Element *element = &watch->element;
    see_parts(sight, name, element->type, element->offset, element->size);
    step.values = sight->values;
    step.value_count = sight->count;
    history_add(&watcher->history, step);
    if (step.kind != MINICU_STEP_WRITE && step.kind != MINICU_STEP_UPDATE)
        return;
    arena_release(&watcher->last_write_arena);
    MinicuStep *last = arena_copy(&watcher->last_write_arena, &step, sizeof step);
    last->place.file = step.place.file ? arena_strdup(&watcher->last_write_arena, step.place.file) : NULL;
    last->value_count = 0;
    last->note = NULL;
    watcher->history.public.last_write = last;
}

/* For what no thread does, and whose result is already in memory. */
static void add_host_step(Watcher *watcher, MinicuStep step, const Watch *watch, uint64_t start, uint64_t end) {
    Arena scratch = {0};
    Sight sight = {.arena = &scratch, .start = start, .end = end, .bytes = watch->element.allocation->host + start};
    add_step(watcher, step, watch, watch->path->text, &sight);
    arena_release(&scratch);
}

/* ---- Threads ---- */

static bool holds(const CpuRegion *region, const Element *element) {
    if (element->allocation || region->space != PTX_SPACE_SHARED)
        return element->allocation && region->allocation == element->allocation;
    bool is_dynamic = !region->variable || region->variable->size == 0; // all its names mean the same bytes
    return is_dynamic ? element->variable->size == 0 : region->variable == element->variable;
}

static MinicuStepKind kind_of(CpuAccessKind kind) {
    switch (kind) {
    case CPU_LOAD:
    case CPU_TEXTURE: return MINICU_STEP_READ;
    case CPU_STORE: return MINICU_STEP_WRITE;
    case CPU_ATOMIC: return MINICU_STEP_UPDATE;
    }
    UNREACHABLE();
}

static void see_lane(Watcher *watcher, const Watch *watch, const CpuActor *actor, const CpuAccess *access,
                     unsigned lane) {
    const CpuLaunchEvent *launch = watcher->launch;
    const uint32_t *block = watch->path->block;
    MinicuStep step = history_step_of(&watcher->history, launch, actor, lane);
    step.kind = kind_of(access->kind);
    bool is_other_block = step.block.x != block[0] || step.block.y != block[1] || step.block.z != block[2];
    if ((watch->path->has_block && is_other_block) || (step.kind == MINICU_STEP_READ && watcher->history.public.is_cut))
        return;

    Arena scratch = {0};
    Text name = {.arena = &scratch};
    cpu_describe_element(&name, launch, access->region, (int64_t)watch->element.offset, (uint32_t)watch->element.size);
    bool is_typed = cpu_name_region(&scratch, launch, access->region, (int64_t)watch->element.offset).type != NULL;

    const PtxInstruction *instruction = launch->sites[actor->site].instruction;
    unsigned char bytes[LARGEST_ACCESS];
    value_after_access(access, instruction, actor->lanes, lane, bytes);
    uint64_t start = cpu_access_offset(access, lane);
    Sight sight = {
        .arena = &scratch, .start = start, .end = start + access->size, .bytes = bytes, .type = instruction->type};
    add_step(watcher, step, watch, is_typed ? text_string(&name) : watch->path->text, &sight);
    arena_release(&scratch);
}

static void on_access(CpuObserver *self, const CpuActor *actor, const CpuAccess *access) {
    Watcher *watcher = watcher_of(self);
    for (const Watch *watch = watcher->watches.items; watch < watcher->watches.items + watcher->watches.count;
         watch++) {
        if (!holds(access->region, &watch->element))
            continue;
        CPU_EACH_OF(lane, actor->lanes) {
            uint64_t offset = cpu_access_offset(access, lane);
            if (offset < watch->element.offset + watch->element.size && offset + access->size > watch->element.offset)
                see_lane(watcher, watch, actor, access, lane);
        }
    }
}

/* ---- The host ---- */

static void see_span(Watcher *watcher, const Operation *operation, const DeviceSpan *span, MinicuStepKind kind) {
    const DeviceTransfer *transfer = operation->transfer;
    for (size_t i = 0; i < watcher->watches.count && span->allocation; i++) {
        const Watch *watch = &watcher->watches.items[i];
        const Element *element = &watch->element;
        for (uint64_t row = 0; row < transfer->rows && element->allocation == span->allocation; row++) {
            uint64_t start = span_row_offset(span, row);
            MinicuStep step = {.kind = kind, .launch = watcher->history.launch, .place = operation->place};
            step.note = operation->function;
            if (start < element->offset + element->size && start + transfer->size > element->offset)
                add_host_step(watcher, step, watch, start, start + transfer->size);
        }
    }
}

/* A caller that gives no name, as minicurun does not, is only fetching results to show them. */
static void on_operation_end(CpuObserver *self, const Operation *operation) {
    if (operation->function && operation->kind == OPERATION_COPY)
        see_span(watcher_of(self), operation, &operation->transfer->from, MINICU_STEP_READ);
    if (operation->function && (operation->kind == OPERATION_COPY || operation->kind == OPERATION_FILL))
        see_span(watcher_of(self), operation, &operation->transfer->to, MINICU_STEP_WRITE);
}

static void on_allocate(CpuObserver *self, Allocation *allocation) {
    Watcher *watcher = watcher_of(self);
    if (!watcher->launch) // what a kernel allocates has no name
        VEC_PUSH(&watcher->history.arena, &watcher->buffers, allocation);
}

/* NULL drops the shared variables. */
static void drop_watches(Watcher *watcher, const Allocation *allocation) {
    size_t kept = 0;
    for (size_t i = 0; i < watcher->watches.count; i++)
        if (watcher->watches.items[i].element.allocation != allocation)
            watcher->watches.items[kept++] = watcher->watches.items[i];
    watcher->watches.count = kept;
}

static void on_release(CpuObserver *self, Allocation *allocation) {
    Watcher *watcher = watcher_of(self);
    drop_watches(watcher, allocation);
    element_forget_buffer(&watcher->buffers, allocation);
}

/* ---- Launches ---- */

static void start_watching(Watcher *watcher, Watch watch) {
    for (size_t i = 0; i < watcher->watches.count; i++) {
        const Watch *known = &watcher->watches.items[i];
        if (known->path == watch.path && known->element.allocation == watch.element.allocation &&
            known->element.offset == watch.element.offset)
            return;
    }
    VEC_PUSH(&watcher->history.arena, &watcher->watches, watch);
    if (!watch.element.allocation)
        return;
    const MinicuKernelInfo *kernel = watcher->launch->request->info;
    MinicuStep step = {.kind = MINICU_STEP_START, .launch = watcher->history.launch, .kernel = kernel->source_name};
    step.place = kernel->place;
    add_host_step(watcher, step, &watch, watch.element.offset, watch.element.offset + watch.element.size);
}

static void look_up(Watcher *watcher, size_t index) {
    Arena scratch = {0};
    const ElementPath *path = &watcher->paths.items[index];
    const char *problem = NULL;
    Element element = element_find(&scratch, watcher->launch, &watcher->buffers, path->text, &problem);
    if (element.size > 0) {
        watcher->is_found[index] = true;
        start_watching(watcher, (Watch){element, path});
    } else if (problem && !watcher->problems[index]) {
        watcher->problems[index] = arena_strdup(&watcher->history.arena, problem);
    }
    arena_release(&scratch);
}

static void on_launch_begin(CpuObserver *self, const CpuLaunchEvent *launch) {
    Watcher *watcher = watcher_of(self);
    watcher->launch = launch;
    watcher->history.launch++;
    for (size_t i = 0; i < watcher->paths.count; i++)
        look_up(watcher, i);
}

static void on_launch_end(CpuObserver *self, const CpuLaunchEvent *launch) {
    (void)launch;
    drop_watches(watcher_of(self), NULL);
    watcher_of(self)->launch = NULL;
}

static void destroy(CpuObserver *self) {
    arena_release(&watcher_of(self)->last_write_arena);
    arena_release(&watcher_of(self)->history.arena);
    free(self);
}

const MinicuHistory *watcher_result(CpuObserver *self) {
    Watcher *watcher = watcher_of(self);
    MinicuHistory *result = &watcher->history.public;
    result->problem = NULL;
    for (size_t i = 0; i < watcher->paths.count && !result->problem && watcher->history.launch > 0; i++)
        if (!watcher->is_found[i])
            result->problem = watcher->problems[i] ? watcher->problems[i] : watcher->paths.items[i].unknown;
    return result;
}

CpuObserver *watcher_create(MinicuContext *context) {
    Watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return NULL;
    history_start(&watcher->history, context);
    Arena *arena = &watcher->history.arena;
    watcher->paths = element_paths(arena, minicu_options(context)->watch);
    watcher->is_found = arena_alloc_array(arena, watcher->paths.count + 1, sizeof *watcher->is_found);
    watcher->problems = arena_alloc_array(arena, watcher->paths.count + 1, sizeof *watcher->problems);
    watcher->observer = (CpuObserver){
        .is_ordered = true,
        .destroy = destroy,
        .operation_end = on_operation_end,
        .allocate = on_allocate,
        .release = on_release,
        .launch_begin = on_launch_begin,
        .launch_end = on_launch_end,
        .access = on_access,
    };
    return &watcher->observer;
}
