/* What the files that lower instructions to steps share. */
#ifndef MINICU_SIMULATOR_CPU_DECODE_LOWER_H
#define MINICU_SIMULATOR_CPU_DECODE_LOWER_H

#include "simulator/cpu/decode/decoder.h"

enum { MAX_OPEN_PLANS = 8, MAX_VECTOR_ELEMENTS = 8 };

typedef struct {
    Value *value;
    uint32_t writes, mentions;
} Register;

/* A result that is narrower than its register, and must be extended once it is computed. */
typedef struct {
    Value *to, *from;
    bool is_signed;
} Widening;

/* A plan that later accesses of the basic block may share, as long as `base` keeps its value. */
typedef struct {
    Value *base, *plan;
    size_t step; /* its resolve */
} OpenPlan;

typedef struct {
    Decoder *d;
    Draft *draft;
    CpuRoutine *routine;
    const PtxFunction *function;
    const CpuRowOps *ops;
    Register *registers;
    Value *carry;
    DraftBlock **block_at; /* by instruction; NULL where no block starts */

    DraftBlock *block;
    const PtxInstruction *instruction;
    uint32_t site;
    bool is_guarded;
    Widening widenings[MAX_VECTOR_ELEMENTS];
    uint32_t widening_count;
    OpenPlan plans[MAX_OPEN_PLANS];
    uint32_t plan_count; /* ever opened in this block: the oldest are overwritten */
} Lowering;

/* ---- operands.c ---- */

Value *lower_temporary(Lowering *l, Width width);
Value *lower_register(Lowering *l, uint32_t reg);

/* The operand's value, as wide as the instruction takes it. */
Value *lower_source(Lowering *l, const PtxOperand *operand);

/* Where the instruction should put a result. */
Value *lower_result(Lowering *l, const PtxOperand *operand);

/* Gives a result the value `from`, without a step where it can. */
void lower_assign(Lowering *l, const PtxOperand *result, Value *from);

/* Converts between 32 and 64 bits, as an unsigned number. */
Value *lower_resize(Lowering *l, Value *value, Width width);
Value *lower_add64(Lowering *l, Value *value, uint64_t addend);

/* The elements of a vector or a pair; any other operand is its own only element. */
uint32_t operand_elements(const PtxOperand *operand, const PtxOperand **elements);

/* Adds a step, whose fields the caller may then set, up to the next one. NULL values leave gaps. */
CpuInstruction *lower_step(Lowering *l, CpuHandler *run, unsigned result_count, unsigned value_count,
                           Value *const *values);
#define STEP(l, run, result_count, ...)                                                                                \
    lower_step(l, run, result_count, COUNT_OF(((Value *[]){__VA_ARGS__})), (Value *[]){__VA_ARGS__})

static inline Step *lower_last_step(const Lowering *l) {
    return &l->block->steps.items[l->block->steps.count - 1];
}

/* ---- variables.c ---- */

void lower_lay_out_frame(Lowering *l);

/* Room in the frame, for a parameter that the PTX has in a register. */
CpuSlice lower_frame_room(Lowering *l, uint64_t size);

/* Of a local variable, or of a parameter other than the kernel's. */
CpuSlice lower_frame_slice(Lowering *l, const PtxVariable *variable);
bool lower_is_in_frame(const Lowering *l, const PtxVariable *variable);

/* The 64-bit address of a variable within its own space. For a function's parameter, that is local space. */
Value *lower_variable_address(Lowering *l, const PtxVariable *variable, int64_t offset);

/* ---- lower_memory.c ---- */

void lower_load(Lowering *l);
void lower_store(Lowering *l);
void lower_atomic(Lowering *l);
void lower_texture(Lowering *l);
void lower_cvta(Lowering *l);
void lower_isspacep(Lowering *l);

/* The 64 bits of `[base+offset]`. */
Value *lower_address(Lowering *l, const PtxOperand *address);

/* One of the accesses that an instruction makes: each lane moves `count` elements of `size` bytes. */
typedef struct {
    PtxSpace space;
    Value *address;
    uint32_t size, count;
} Transfer;

void lower_plain_load(Lowering *l, Transfer transfer, Value *const *results);
void lower_plain_store(Lowering *l, Transfer transfer, Value *const *values);

/* Moves a value of `size` bytes out of the frame, or into it. A predicate is a signed byte. */
void lower_frame_get(Lowering *l, Value *to, uint32_t offset, uint32_t size, bool is_signed);
void lower_frame_put(Lowering *l, Value *from, uint32_t offset, uint32_t size);

/* Whether a result is a register that some instruction reads. Any other need not be computed. */
bool lower_is_used(const Lowering *l, const PtxOperand *result);

/* ---- lower_matrix.c and lower_async.c ---- */

void lower_matrix(Lowering *l);
void lower_async_copy(Lowering *l);

/* Several rows as one operand; see execute/matrix.h. */
Value *lower_bundle(Lowering *l, Value *const *rows, uint32_t count);

/* ---- lower_probe.c ---- */

/* Before the instruction: shows its operands to the observers, if one of them asks. */
void lower_probe(Lowering *l);

/* After it: the same for its result. */
void lower_probe_result(Lowering *l);

/* ---- lower_control.c ---- */

bool lower_ends_block(const PtxInstruction *instruction);

/* Ends the current block with the instruction. `next` follows it in the text, or is NULL. */
void lower_control(Lowering *l, DraftBlock *next);
void lower_jump(Lowering *l, DraftBlock *to);

/* Makes `block` the one that steps are added to. */
void lower_enter(Lowering *l, DraftBlock *block);

/* Extends the results of the current instruction that need it. */
void lower_finish_results(Lowering *l);

#endif
