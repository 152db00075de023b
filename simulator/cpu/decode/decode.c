/* Decoding a kernel: finds the functions that it reaches, and runs the passes over each. */
#include "simulator/cpu/decode/decoder.h"

#include <stdio.h>

/* A warp's registers may take this much, which is half a million 32-bit values. */
enum { MAX_ROWS_SIZE = 1 << 26 };

void decoder_fail(Decoder *d, PtxErrorKind kind, PtxSpan span, const char *format, ...) {
    if (d->has_failed)
        return;
    d->has_failed = true;
    *d->error = (PtxError){.kind = kind, .span = span};
    va_list args;
    va_start(args, format);
    vsnprintf(d->error->message, sizeof d->error->message, format, args);
    va_end(args);
}

CpuRoutine *decoder_routine(Decoder *d, const PtxFunction *function) {
    CpuRoutine **routine = &d->program->routines[function->index];
    if (!*routine) {
        *routine = arena_alloc(&d->program->arena, sizeof **routine);
        (*routine)->function = function;
        VEC_PUSH(&d->scratch, &d->drafts, (Draft){.routine = *routine});
    }
    return *routine;
}

Value *decoder_preset(Decoder *d, CpuPreset preset) {
    uint64_t key[2] = {preset.bits, (uint64_t)preset.kind << 32 | preset.type << 8 | preset.width};
    Value *value = map_get_bytes(&d->presets, (const char *)key, sizeof key);
    if (!value) {
        value = arena_alloc(&d->scratch, sizeof *value);
        *value = (Value){.kind = VALUE_PRESET, .width = preset.width == 8 ? WIDTH_64 : WIDTH_32, .preset = preset};
        map_put_bytes(&d->scratch, &d->presets, arena_copy(&d->scratch, key, sizeof key), sizeof key, value);
    }
    return value;
}

Value *decoder_constant(Decoder *d, Width width, uint64_t bits) {
    bool is_wide = width == WIDTH_64;
    return decoder_preset(
        d, (CpuPreset){.kind = CPU_PRESET_BITS, .bits = is_wide ? bits : (uint32_t)bits, .width = is_wide ? 8 : 4});
}

DraftBlock *decoder_new_block(Decoder *d, DraftBlockVec *blocks) {
    DraftBlock *draft = arena_alloc(&d->scratch, sizeof *draft);
    draft->block = arena_alloc(&d->program->arena, sizeof *draft->block);
    VEC_PUSH(&d->scratch, blocks, draft);
    return draft;
}

uint32_t rows_add(Decoder *d, Width width) {
    uint32_t row = d->program->rows_size;
    if (row < MAX_ROWS_SIZE)
        d->program->rows_size += width_bytes(width);
    else
        decoder_fail(d, PTX_ERROR_LIMIT, d->kernel->span,
                     "the registers and constants of this kernel pass the limit of %d MiB for a warp",
                     MAX_ROWS_SIZE >> 20);
    return row;
}

static void lay_out_parameters(Decoder *d) {
    const PtxFunction *kernel = d->kernel;
    d->program->parameters = arena_alloc_array(&d->program->arena, kernel->param_count + 1, sizeof(CpuRegion));
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const PtxVariable *param = kernel->params[i];
        d->program->parameters[i] =
            (CpuRegion){.space = PTX_SPACE_PARAM, .size = param->size, .start = param->offset, .variable = param};
        d->placements[param->index] = (Placement){.slot = i};
    }
}

static void decode_functions(Decoder *d) {
    for (size_t i = 0; i < d->drafts.count && !d->has_failed; i++) {
        Draft draft = d->drafts.items[i]; // a copy, since lowering adds the callees
        lower_function(d, &draft);
        if (d->has_failed)
            return;
        order_blocks(d, &draft);
        simplify_steps(d, &draft);
        rows_assign(d, &draft);
        emit_routine(d, &draft);
        if (draft.routine == d->program->kernel)
            emit_gang_code(d, &draft);
    }
}

CpuProgram *cpu_decode(const DeviceModule *module, const PtxFunction *kernel, bool is_observed, PtxError *error) {
    if (kernel->unsupported) {
        *error = *kernel->unsupported;
        return NULL;
    }
    Arena arena = {0};
    CpuProgram *program = arena_alloc(&arena, sizeof *program);
    program->arena = arena;
    program->routines = arena_alloc_array(&program->arena, module->ptx->function_count, sizeof *program->routines);
    program->rows_size = CPU_ROW_SIZE; // row 0 stands for an operand that is absent
    VEC_PUSH(&program->arena, &program->shared, (CpuRegion){.space = PTX_SPACE_SHARED});

    Decoder d = {.program = program,
                 .module = module,
                 .kernel = kernel,
                 .ops = module->device->machine->ops,
                 .is_observed = is_observed,
                 .error = error};
    d.placements = arena_alloc_array(&d.scratch, module->ptx->variable_count + 1, sizeof *d.placements);
    lay_out_parameters(&d);
    program->kernel = decoder_routine(&d, kernel);
    decode_functions(&d);
    program->shared.items[CPU_DYNAMIC_SLOT].start = align_up(d.shared_size, CPU_BANK_PERIOD);

    arena_release(&d.scratch);
    if (!d.has_failed)
        return program;
    cpu_program_free(program);
    return NULL;
}

void cpu_program_free(CpuProgram *program) {
    if (program) {
        Arena arena = program->arena; // which holds the program itself
        arena_release(&arena);
    }
}
