/* Lowering the tensor cores' instructions. By now the warp's lanes have met (lower_control.c).
 *
 * An `mma` is one product of ops/product.c, which also shows where each element lies. A `wmma` is what an H100 makes of
 * it: two such products, each with its own half of the registers of C and D. The PTX ISA leaves that layout open.
 *
 *     m16n16   side by side: they share A, and each has half of B
 *     m32n8    one above the other: they share B, and each has half of A
 *     m8n32    as m32n8, but all is transposed, so that A and B change roles */
#include "ptx/matrix.h"
#include "simulator/cpu/decode/lower.h"
#include "simulator/cpu/execute/matrix.h"

enum { MOST_REGISTERS = 8, TILE_ROWS = 16, TILE_COLUMNS = 8, SUM_RUN = 2 };

typedef struct {
    Value *values[MOST_REGISTERS];
    uint32_t count;
} Fragment;

static Fragment read_fragment(Lowering *l, const PtxOperand *vector, uint32_t count) {
    Fragment fragment = {.count = count};
    for (uint32_t i = 0; i < count; i++)
        fragment.values[i] = lower_source(l, &vector->elements[i]);
    return fragment;
}

/* Results are assigned last, since one of them may be a source too. Spare registers repeat the others. */
static void write_fragment(Lowering *l, const PtxOperand *vector, const Fragment *fragment) {
    for (uint32_t i = 0; i < vector->count; i++) {
        Value *from = fragment->values[i % fragment->count];
        STEP(l, from->width == WIDTH_64 ? l->ops->move64 : l->ops->move32, 1, lower_result(l, &vector->elements[i]),
             from);
    }
}

static Value *add_register(Lowering *l, Fragment *fragment, Width width) {
    Value *value = lower_temporary(l, width);
    fragment->values[fragment->count++] = value;
    return value;
}

Value *lower_bundle(Lowering *l, Value *const *rows, uint32_t count) {
    Value *values[1 + CPU_BUNDLE_ROWS] = {lower_temporary(l, WIDTH_PLAN)};
    for (uint32_t i = 0; i < count; i++)
        values[1 + i] = rows[i];
    lower_step(l, cpu_bundle, 1, 1 + count, values)->size = (uint8_t)(width_bytes(rows[0]->width) / CPU_WARP_SIZE);
    return values[0];
}

/* ---- Products ---- */

static bool is_transposed(const PtxProduct *product) {
    return product->n > TILE_ROWS;
}

/* The matrix that plays the part of A in each product. */
static PtxMatrix left_matrix(const PtxProduct *product) {
    return is_transposed(product) ? PTX_MATRIX_B : PTX_MATRIX_A;
}

static uint32_t count_tiles(const PtxProduct *product) {
    return product->m * product->n > TILE_ROWS * TILE_COLUMNS ? 2 : 1;
}

static bool is_side_by_side(const PtxProduct *product) {
    return product->n == 2 * TILE_COLUMNS;
}

/* The number of parts that the matrix is cut into: 1 if the tiles share it. */
static uint32_t count_parts(const PtxProduct *product, PtxMatrix matrix) {
    bool is_left = matrix == left_matrix(product);
    if (matrix < PTX_MATRIX_C && is_left == is_side_by_side(product))
        return 1;
    return count_tiles(product);
}

static Value *bundle_part(Lowering *l, PtxMatrix matrix, uint32_t tile) {
    const PtxProduct *product = l->instruction->product;
    Fragment whole = read_fragment(l, &l->instruction->operands[1 + matrix], ptx_fragment_registers(product, matrix));
    uint32_t parts = count_parts(product, matrix);
    uint32_t count = whole.count / parts;
    return lower_bundle(l, whole.values + tile % parts * count, count);
}

static void lower_product(Lowering *l) {
    const PtxProduct *product = l->instruction->product;
    PtxMatrix left = left_matrix(product);
    PtxMatrix right = left == PTX_MATRIX_A ? PTX_MATRIX_B : PTX_MATRIX_A;
    Width width = width_of(l->instruction->type);
    uint32_t tiles = count_tiles(product);
    Fragment result = {0};
    for (uint32_t tile = 0; tile < tiles; tile++) {
        Value *a = bundle_part(l, left, tile);
        Value *b = bundle_part(l, right, tile);
        Value *c = bundle_part(l, PTX_MATRIX_C, tile);
        Value *d = lower_temporary(l, WIDTH_PLAN);
        CpuInstruction *step = STEP(l, l->d->ops->multiply_matrices, 1, d, a, b, c);
        step->size = (uint8_t)(product->m * product->n / tiles / TILE_COLUMNS);
        step->detail = product->k;
        for (uint32_t i = 0; i < ptx_fragment_registers(product, PTX_MATRIX_D) / tiles; i++)
            STEP(l, width == WIDTH_64 ? cpu_unbundle64 : l->ops->pick, 1, add_register(l, &result, width), d)->detail =
                i;
    }
    write_fragment(l, &l->instruction->operands[0], &result);
}

/* ---- ldmatrix, stmatrix and movmatrix ---- */

/* Eight lanes for each matrix move a row of 16 bytes each. The addresses of the others are not looked at. */
static void move_rows(Lowering *l, Value *address, uint32_t matrix_count, Value *const *words) {
    const PtxInstruction *instruction = l->instruction;
    Transfer row = {instruction->space, address, sizeof(uint32_t), CPU_QUAD};
    Value *last_lane = decoder_constant(l->d, WIDTH_32, matrix_count * CPU_QUADS - 1);
    Value *lane =
        lower_source(l, &(PtxOperand){.kind = PTX_OPERAND_SPECIAL, .type = PTX_U32, .special = PTX_SREG_LANEID});
    Value *saved = lower_temporary(l, WIDTH_32);
    STEP(l, cpu_narrow_lanes, 1, saved, last_lane, lane);
    if (instruction->opcode == PTX_OP_STMATRIX)
        lower_plain_store(l, row, words);
    else
        lower_plain_load(l, row, words);
    STEP(l, cpu_restore_lanes, 0, saved);
}

static void transpose_each(Lowering *l, Fragment *matrices) {
    for (uint32_t i = 0; i < matrices->count; i++) {
        Value *transposed = lower_temporary(l, WIDTH_32);
        STEP(l, cpu_transpose, 1, transposed, matrices->values[i]);
        matrices->values[i] = transposed;
    }
}

/* Adds a register to `matrices` for each of up to four. */
static void load_matrices(Lowering *l, Value *address, uint32_t count, Fragment *matrices) {
    Fragment row = {0};
    for (uint32_t i = 0; i < CPU_QUAD; i++)
        add_register(l, &row, WIDTH_32);
    Value **words = row.values;
    move_rows(l, address, count, words);
    for (uint32_t i = 0; i < count; i++) {
        Value *matrix = add_register(l, matrices, WIDTH_32);
        STEP(l, cpu_deal_rows, 1, matrix, words[0], words[1], words[2], words[3])->detail = i;
    }
}

static void lower_ldmatrix(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    Fragment matrices = {0};
    load_matrices(l, lower_address(l, &instruction->operands[1]), instruction->vector, &matrices);
    if (instruction->flags & PTX_FLAG_TRANSPOSE)
        transpose_each(l, &matrices);
    write_fragment(l, &instruction->operands[0], &matrices);
}

static void lower_stmatrix(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    Fragment matrices = read_fragment(l, &instruction->operands[1], instruction->vector);
    if (instruction->flags & PTX_FLAG_TRANSPOSE)
        transpose_each(l, &matrices);
    Fragment row = {0};
    Value **from = matrices.values;
    for (uint32_t i = 0; i < CPU_QUAD; i++)
        STEP(l, cpu_collect_rows, 1, add_register(l, &row, WIDTH_32), from[0], from[1], from[2], from[3])->detail = i;
    move_rows(l, lower_address(l, &instruction->operands[0]), instruction->vector, row.values);
}

/* ---- wmma.load and wmma.store ---- */

/* How a fragment lies in memory. A *line* of the matrix is what one quad shares: a row or a column. */
typedef struct {
    Value *start, *stride;
    uint32_t size;         // of an element
    uint32_t run;          // how many neighbours along a line one lane has
    uint32_t packed;       // how many one register holds
    uint32_t runs;         // of each lane
    uint32_t tile_lines;   // 8 or 16
    uint32_t tile_length;  // of those lines
    bool tiles_are_beside; // the second continues the lines of the first, rather than having its own
    bool lines_are_dense;  // neighbours along a line are neighbours in memory
} Layout;

static uint32_t default_stride(const PtxProduct *product) {
    if (product->is_column_major)
        return product->moved == PTX_MATRIX_B ? product->k : product->m;
    return product->moved == PTX_MATRIX_A ? product->k : product->n;
}

static Layout find_layout(Lowering *l, const PtxOperand *address) {
    const PtxInstruction *instruction = l->instruction;
    const PtxProduct *product = instruction->product;
    PtxMatrix matrix = product->moved;
    bool is_sum = matrix >= PTX_MATRIX_C;
    bool lines_are_rows = is_sum ? !is_transposed(product) : matrix == PTX_MATRIX_A;
    bool has_long_tiles = (is_sum || matrix == left_matrix(product)) && count_tiles(product) > 1;

    Layout layout = {.start = lower_address(l, address), .size = ptx_type_size(instruction->type)};
    if (instruction->operand_count > 2)
        layout.stride = lower_source(l, &instruction->operands[2]);
    else
        layout.stride = decoder_constant(l->d, WIDTH_32, default_stride(product));
    layout.packed = layout.size < sizeof(uint32_t) ? (uint32_t)sizeof(uint32_t) / layout.size : 1;
    layout.run = is_sum ? SUM_RUN : layout.packed;
    layout.runs = ptx_fragment_registers(product, matrix) * layout.packed / layout.run;
    layout.tile_lines = has_long_tiles ? TILE_ROWS : CPU_QUADS;
    layout.tile_length = is_sum ? TILE_COLUMNS : product->k;
    layout.tiles_are_beside = is_sum && is_side_by_side(product);
    layout.lines_are_dense = lines_are_rows != product->is_column_major;
    return layout;
}

/* A place in a matrix, in the terms of memory: a row or a column, and a distance along it. */
typedef struct {
    uint32_t line, offset;
} Corner;

/* Where lane 0 has element `element` of its run number `index`. */
static Corner find_corner(const Layout *layout, uint32_t index, uint32_t element) {
    uint32_t halves = layout->tile_lines / CPU_QUADS;
    uint32_t runs_of_tile = halves * layout->tile_length / (CPU_QUAD * layout->run);
    uint32_t tile = index / runs_of_tile;
    uint32_t line = index % halves * CPU_QUADS;
    uint32_t place = index % runs_of_tile / halves * CPU_QUAD * layout->run + element;
    if (layout->tiles_are_beside)
        place += tile * layout->tile_length;
    else
        line += tile * layout->tile_lines;
    return layout->lines_are_dense ? (Corner){line, place} : (Corner){place, line};
}

/* The access of each lane to that element, or to all of the run if that is dense. */
static Transfer locate_run(Lowering *l, const Layout *layout, uint32_t index, uint32_t element) {
    Corner corner = find_corner(layout, index, element);
    Transfer transfer = {.space = l->instruction->space, .size = layout->size, .count = 1};
    transfer.address = lower_temporary(l, WIDTH_64);
    Value *offset = decoder_constant(l->d, WIDTH_32, corner.offset);
    CpuInstruction *step = STEP(l, cpu_element_address, 1, transfer.address, layout->start, layout->stride, offset);
    step->displacement = (int32_t)corner.line;
    step->element = layout->lines_are_dense;
    step->detail = layout->run;
    step->size = (uint8_t)layout->size;
    if (layout->lines_are_dense) {
        transfer.size *= layout->packed;
        transfer.count = layout->run / layout->packed;
    }
    return transfer;
}

static void describe_packing(CpuInstruction *step, const Layout *layout) {
    step->size = sizeof(uint32_t);
    step->detail = layout->size;
}

static void load_scattered_run(Lowering *l, const Layout *layout, uint32_t index, Value *const *registers) {
    Value *values[1 + sizeof(uint32_t)] = {registers[0]};
    for (uint32_t i = 0; i < layout->run; i++) {
        values[1 + i] = layout->packed > 1 ? lower_temporary(l, WIDTH_32) : registers[i];
        lower_plain_load(l, locate_run(l, layout, index, i), &values[1 + i]);
    }
    if (layout->packed > 1)
        describe_packing(lower_step(l, l->ops->pack, 1, 1 + layout->run, values), layout);
}

static void load_by_runs(Lowering *l, const Layout *layout, Fragment *fragment) {
    for (uint32_t index = 0; index < layout->runs; index++) {
        Value **registers = fragment->values + fragment->count;
        for (uint32_t i = 0; i < layout->run / layout->packed; i++)
            add_register(l, fragment, width_of(l->instruction->type));
        if (layout->lines_are_dense)
            lower_plain_load(l, locate_run(l, layout, index, 0), registers);
        else
            load_scattered_run(l, layout, index, registers);
    }
}

/* Each register is a matrix of 8 by 8, so a GPU uses `ldmatrix`, with its bank conflicts and its need for alignment. */
static void load_by_rows(Lowering *l, const Layout *layout, Fragment *fragment) {
    for (uint32_t first = 0; first < layout->runs; first += CPU_QUAD) {
        uint32_t count = layout->runs < CPU_QUAD ? layout->runs : CPU_QUAD;
        Value *address = lower_temporary(l, WIDTH_64);
        CpuInstruction *step = STEP(l, cpu_row_address, 1, address, layout->start, layout->stride);
        for (uint32_t i = 0; i < count; i++) {
            Corner corner = find_corner(layout, first + i, 0);
            step->displacement |= (int32_t)(corner.line << 8 * i);
            step->detail |= corner.offset << 8 * i;
        }
        load_matrices(l, address, count, fragment);
    }
    if (!layout->lines_are_dense)
        transpose_each(l, fragment);
}

static void lower_fragment_load(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    Layout layout = find_layout(l, &instruction->operands[1]);
    Fragment fragment = {0};
    bool is_factor = instruction->product->moved < PTX_MATRIX_C;
    if (is_factor && instruction->space == PTX_SPACE_SHARED && layout.size == sizeof(uint16_t))
        load_by_rows(l, &layout, &fragment);
    else
        load_by_runs(l, &layout, &fragment);
    write_fragment(l, &instruction->operands[0], &fragment);
}

static void store_scattered_run(Lowering *l, const Layout *layout, uint32_t index, Value *const *registers) {
    Value *halves[] = {lower_temporary(l, WIDTH_32), lower_temporary(l, WIDTH_32), registers[0]};
    if (layout->packed > 1) {
        describe_packing(lower_step(l, l->ops->unpack, SUM_RUN, COUNT_OF(halves), halves), layout);
        registers = halves;
    }
    for (uint32_t i = 0; i < SUM_RUN; i++)
        lower_plain_store(l, locate_run(l, layout, index, i), &registers[i]);
}

static void lower_fragment_store(Lowering *l) {
    const PtxOperand *operands = l->instruction->operands;
    Layout layout = find_layout(l, &operands[0]);
    Fragment fragment = read_fragment(l, &operands[1], operands[1].count);
    for (uint32_t index = 0; index < layout.runs; index++) {
        Value **registers = fragment.values + index * layout.run / layout.packed;
        if (layout.lines_are_dense)
            lower_plain_store(l, locate_run(l, &layout, index, 0), registers);
        else
            store_scattered_run(l, &layout, index, registers);
    }
}

void lower_matrix(Lowering *l) {
    const PtxInstruction *instruction = l->instruction;
    const PtxOpcode opcode = instruction->opcode;
    lower_step(l, cpu_require_whole_warp, 0, 0, NULL);
    if (opcode == PTX_OP_MMA)
        lower_product(l);
    else if (opcode == PTX_OP_WMMA_LOAD)
        lower_fragment_load(l);
    else if (opcode == PTX_OP_WMMA_STORE)
        lower_fragment_store(l);
    else if (opcode == PTX_OP_LDMATRIX)
        lower_ldmatrix(l);
    else if (opcode == PTX_OP_STMATRIX)
        lower_stmatrix(l);
    else
        STEP(l, cpu_transpose, 1, lower_result(l, &instruction->operands[0]),
             lower_source(l, &instruction->operands[1]));
}
