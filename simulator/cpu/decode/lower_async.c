/* Lowering cp.async. The CPU device copies at once, so there is never anything to commit or to wait for. It is the
 * checker that knows that the copy might not be done yet (simulator/check/copies.c). */
#include "simulator/cpu/decode/lower.h"
#include "simulator/cpu/execute/matrix.h"

/* How many bytes each lane reads. A predicate that is true means none, and inverted it is 0, or else very many. */
static Value *source_size(Lowering *l, const PtxOperand *operand) {
    PtxOperand size = *operand;
    if (size.type == PTX_PRED)
        size.negated = !size.negated;
    return lower_source(l, &size);
}

/* Lanes that read less than they write, as at the edge of a matrix, may have an address that is not all there. */
static void load_with_zeros(Lowering *l, Transfer from, Value *count, Value **words) {
    uint32_t size = from.size * from.count;
    Value *saved = lower_temporary(l, WIDTH_32);
    STEP(l, cpu_narrow_lanes, 1, saved, count, decoder_constant(l->d, WIDTH_32, size));
    lower_plain_load(l, from, words);
    STEP(l, cpu_restore_lanes, 0, saved);

    Value *loaded = lower_bundle(l, words, from.count);
    Value *completed = lower_temporary(l, WIDTH_PLAN);
    STEP(l, cpu_load_short, 1, completed, loaded, from.address, count)->size = (uint8_t)size;
    for (uint32_t i = 0; i < from.count; i++) {
        words[i] = lower_temporary(l, WIDTH_32);
        STEP(l, l->ops->pick, 1, words[i], completed)->detail = i;
    }
}

void lower_async_copy(Lowering *l) {
    const PtxOperand *operands = l->instruction->operands;
    uint32_t count = (uint32_t)operands[2].bits / sizeof(uint32_t);
    Transfer to = {PTX_SPACE_SHARED, lower_address(l, &operands[0]), sizeof(uint32_t), count};
    Transfer from = {PTX_SPACE_GLOBAL, lower_address(l, &operands[1]), sizeof(uint32_t), count};
    Value *words[CPU_BUNDLE_ROWS];
    for (uint32_t i = 0; i < count; i++)
        words[i] = lower_temporary(l, WIDTH_32);

    if (l->instruction->operand_count > 3)
        load_with_zeros(l, from, source_size(l, &operands[3]), words);
    else
        lower_plain_load(l, from, words);
    lower_plain_store(l, to, words);
}
