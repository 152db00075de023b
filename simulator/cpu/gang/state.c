/* A gang's memory, its start, and its breaking up into plain warps.
 *
 * One allocation, which later gangs reuse, has the CpuGang, the forms, each warp's rows and frame, and the common
 * rows. */
#include "simulator/cpu/faults/fault.h"
#include "simulator/cpu/gang/plan.h"

#include <string.h>

/* ---- What is the same for a whole launch ---- */

/* first + t, for the threads t of a gang that has `count`. */
static Form counting_form(uint32_t first, uint32_t count) {
    Form form = {0};
    int32_t stride = 1;
    for (unsigned bit = 0; (uint32_t)stride < count; bit++, stride *= 2)
        form.stride[bit] = stride;
    form_finish(&form, first, 0, stride - 1);
    return form;
}

static uint32_t threads_of(const CpuLaunch *launch, uint32_t first_warp) {
    uint32_t left = launch->thread_count - first_warp * CPU_WARP_SIZE;
    uint32_t most = launch->gang_size * CPU_WARP_SIZE;
    return left < most ? left : most;
}

/* A thread's number in its block is x + X * (y + Y * z). Where X or Y is no power of two, that may not be linear. */
static void find_thread_index(const CpuLaunch *launch, uint32_t first_warp, Form index[3]) {
    const MinicuDim3 block = launch->event.request->block;
    const uint32_t sides[3] = {block.x, block.y, block.z};
    Form rest = counting_form(first_warp * CPU_WARP_SIZE, threads_of(launch, first_warp));
    uint32_t positions = launch->thread_count; // that `rest` tells apart
    for (unsigned axis = 0; axis < 3; positions /= sides[axis++]) {
        const Form number = rest;
        if (sides[axis] == 1)
            form_set_uniform(&index[axis], 0);
        else if (sides[axis] == positions)
            index[axis] = number;
        else if (!form_divide(&rest, &index[axis], &number, false, sides[axis]))
            index[axis].kind = rest.kind = FORM_ROWS;
    }
}

/* The bits of a thread's number in the gang, above those of its number in its block. */
static void find_place_in_convoy(const CpuLaunch *launch, Form *place) {
    unsigned bit = (unsigned)__builtin_ctz(launch->thread_count);
    for (uint32_t stride = 1; stride < launch->convoy_size; stride *= 2)
        place->stride[bit++] = (int32_t)stride;
    form_finish(place, 0, 0, launch->convoy_size - 1);
}

static void set_preset(CpuGang *gang, const CpuLaunch *launch, const CpuPreset *preset) {
    Form *form = gang_form(gang, preset->row);
    const uint64_t first = cpu_preset_value(launch, preset, 0);
    if (first == cpu_preset_value(launch, preset, CPU_WARP_SIZE - 1)) {
        form_set_uniform(form, first);
    } else if (preset->bits == PTX_SREG_LANEID) {
        *form = counting_form(0, CPU_WARP_SIZE);
    } else { // a lane mask
        cpu_fill_preset(launch, preset, gang_common_result(gang, preset->row));
    }
    form->is_wide = preset->width == 8;
}

static CpuGang *make_gang(CpuWorker *worker) {
    const CpuLaunch *launch = worker->launch;
    const CpuProgram *program = launch->program;
    const uint32_t spares = program->gang_rows_size;
    const uint32_t frame = spares + CPU_MAX_OPERANDS * GANG_SPARE_SIZE;
    // With an odd number of rows, the warps' copies of a row fall in different sets of the cache.
    const uint32_t pitch = (frame + program->kernel->frame_size * CPU_WARP_SIZE) | CPU_ROW_SIZE;
    const uint32_t warps = launch->convoy_size * launch->warp_count;
    const uint32_t capacity = launch->gang_size < warps ? launch->gang_size : warps;
    const uint32_t common = capacity * pitch;
    const size_t forms_offset = align_up(sizeof(CpuGang), CPU_CACHE_LINE);
    const size_t rows_offset = forms_offset + frame;
    const size_t size = rows_offset + common + frame;
    CpuGang *gang = cpu_worker_allocate(worker, size);
    if (!gang)
        return NULL;

    memset(gang, 0, size); // no kernel may see what the host left there.
    unsigned char *own = (unsigned char *)gang + rows_offset;
    gang->rows = (GangRows){
        .forms = (unsigned char *)gang + forms_offset, .own = own, .common = own + common, .pitch = (int32_t)pitch};
    gang->spares = spares;
    gang->frame = frame;
    gang->capacity = capacity;
    gang->size = size;
    gang->stand_in.worker = worker;
    gang->stand_in.launch = launch;
    gang->stand_in.kernel_frame.routine = program->kernel;
    gang->stand_in.frame = &gang->stand_in.kernel_frame;

    for (uint32_t row = 0; row < frame; row += CPU_ROW_SIZE)
        form_set_uniform(gang_form(gang, row), 0);
    for (size_t i = 0; i < program->gang_rows.count; i++)
        gang_form(gang, program->gang_rows.items[i].offset)->is_wide = program->gang_rows.items[i].size > CPU_ROW_SIZE;
    for (size_t i = 0; i < program->presets.count && program->presets.items[i].row < spares; i++)
        set_preset(gang, launch, &program->presets.items[i]);
    for (uint32_t warp = 0; warp < launch->warp_count; warp += launch->gang_size)
        find_thread_index(launch, warp, gang->thread_index[cpu_gang_number(launch, warp)]);
    find_place_in_convoy(launch, &gang->place_in_convoy);
    return gang;
}

/* ---- Starting ---- */

/* What a kernel reads before writing it must not depend on which gang ran here last. */
static void clear_what_is_read_first(CpuGang *gang, const CpuRoutine *kernel) {
    for (uint32_t row = 0; kernel->reads_unset_rows && row < kernel->rows_size; row += CPU_ROW_SIZE)
        form_set_uniform(gang_form(gang, kernel->rows_start + row), 0);
    for (uint32_t warp = 0; kernel->locals_size && warp < gang->warp_count; warp++) {
        memset(gang_own_row(gang, gang->frame, warp), 0, (size_t)kernel->locals_size * CPU_WARP_SIZE);
        gang->stand_in.worker->effort += kernel->locals_size / 4;
    }
}

CpuGang *gang_begin(CpuWorker *worker, CpuBlock *block, uint32_t warp) {
    const CpuLaunch *launch = worker->launch;
    CpuGang *gang = worker->spare_gangs ? worker->spare_gangs : make_gang(worker);
    if (!gang) {
        cpu_fault_memory(worker, block->number);
        return NULL;
    }
    worker->spare_gangs = gang->next_spare;
    gang->number = cpu_gang_number(launch, warp);
    gang->first_warp = gang->number * launch->gang_size;
    gang->stand_in.block = block;
    gang->group_count = gang->slices = 0;
    gang->quiet_locals = 0;
    block->gangs[gang->number] = gang;

    const int32_t threads = (int32_t)(block->convoy * threads_of(launch, gang->first_warp));
    gang->warp_count = ((uint32_t)threads + CPU_WARP_SIZE - 1) / CPU_WARP_SIZE;
    for (int32_t i = 0; i < CPU_GANG_WARPS; i++) {
        const int32_t left = threads - i * CPU_WARP_SIZE;
        const CpuLanes some = left > 0 ? (1U << (left & 31)) - 1 : 0;
        gang->live.of[i] = left >= CPU_WARP_SIZE ? CPU_ALL_LANES : some;
    }
    clear_what_is_read_first(gang, launch->program->kernel);
    return gang;
}

/* ---- Breaking up ---- */

/* Later accesses of the basic block may share a plan. If it was the gang's, the warp gets the bare addresses, and
 * checks them again. */
static void hand_over_plan(const CpuGang *gang, uint32_t row, uint32_t index, CpuWarp *warp) {
    const GangPlan *plan = gang_plan(gang, row);
    CpuPlan *to = (CpuPlan *)(warp->rows + row);
    if (plan->shape == GANG_SHAPE_BY_WARP) {
        *to = *(const CpuPlan *)gang_own_row(gang, row, index);
        if (to->target.frame)
            to->target.frame = &warp->kernel_frame;
        return;
    }
    _Alignas(CPU_CACHE_LINE) LaneS32 offsets[CPU_WARP_SIZE];
    if (plan->shape >= GANG_SHAPE_SCATTERED)
        row_copy((LaneU32 *)offsets, gang_own_row(gang, row, index));
    else
        gang_plan_offsets(plan, index, (LaneU32 *)offsets);
    to->shape = CPU_SHAPE_UNRESOLVED;
    CPU_EACH_LANE(lane) {
        to->address[lane] = plan->origin + (uint64_t)offsets[lane];
    }
}

static void hand_over_row(CpuGang *gang, GangRow row, uint32_t index, CpuWarp *warp) {
    if (row.size == CPU_PLAN_SIZE)
        hand_over_plan(gang, row.offset, index, warp);
    else
        row_copy_any(warp->rows + row.offset, column_row(gang_column(gang, row.offset), index),
                     row.size > CPU_ROW_SIZE);
}

/* Where the running lanes go on. In the middle of a basic block, that is a block of the steps that are left. */
static const CpuBasicBlock *rest_of_block(const CpuGang *gang, const GangStep *step, CpuWarp *warp) {
    if (!step)
        return gang->block;
    warp->rest = *gang->block;
    warp->rest.site_count = 0; // they have all been counted
    warp->rest.code[false] += step->position[false];
    warp->rest.code[true] += step->position[true];
    return &warp->rest;
}

static void hand_over_groups(const CpuGang *gang, const GangStep *step, uint32_t index, CpuWarp *warp) {
    CpuFrame *frame = &warp->kernel_frame;
    warp->live = gang->live.of[index];
    warp->group_count = 0;
    if (warp->block->ready >> warp->index & 1)
        cpu_warp_park(warp, rest_of_block(gang, step, warp), frame, gang->lanes.of[index], CPU_GROUP_READY);
    else
        cpu_warp_park(warp, gang->barrier, frame, gang->lanes.of[index], CPU_GROUP_AT_BARRIER);
    for (uint32_t i = 0; i < gang->group_count; i++)
        cpu_warp_park(warp, gang->groups[i].block, frame, gang->groups[i].lanes.of[index], CPU_GROUP_READY);
}

/* The gang's warp `index` becomes the warp `place` of a block. */
static void hand_over_warp(CpuGang *gang, const GangStep *step, uint32_t index, CpuBlock *block, uint32_t place) {
    const CpuProgram *program = gang->stand_in.launch->program;
    CpuWarp *warp = cpu_warp_begin(gang->stand_in.worker, block, place);
    block->warps[place] = warp;
    if (!warp) { // the launch stops, and the warp must not start afresh
        block->ready &= ~(1U << place);
        block->has_faulted = true;
        return;
    }
    for (size_t i = 0; i < program->gang_rows.count; i++)
        hand_over_row(gang, program->gang_rows.items[i], index, warp);
    memcpy(warp->kernel_frame.memory, gang_own_row(gang, gang->frame, index),
           (size_t)program->kernel->locals_size * CPU_WARP_SIZE);
    hand_over_groups(gang, step, index, warp);
}

void gang_break_up(CpuGang *gang, const GangStep *step) {
    CpuBlock *block = gang->stand_in.block;
    if (block->convoy > 1)
        cpu_block_split_convoy(gang->stand_in.worker, block);
    const uint32_t warps_of_block = gang->stand_in.launch->warp_count;
    for (uint32_t index = 0; block && index < gang->warp_count; index++) {
        const uint32_t place = (gang->first_warp + index) % warps_of_block;
        if (gang->live.of[index])
            hand_over_warp(gang, step, index, block, place);
        if (place == warps_of_block - 1)
            block = block->next;
    }
    cpu_gang_end(gang);
}
