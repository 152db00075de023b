/* A launch's counts for each site, summed over its workers. */
#include "simulator/profile/totals.h"

/* For one floating-point value. */
static uint64_t flops_of_opcode(PtxOpcode opcode) {
    // clang-format off
    switch (opcode) {
    case PTX_OP_FMA: case PTX_OP_MAD:
        return 2;
    case PTX_OP_ADD: case PTX_OP_SUB: case PTX_OP_MUL: case PTX_OP_DIV: case PTX_OP_RCP: case PTX_OP_SQRT:
    case PTX_OP_RSQRT: case PTX_OP_SIN: case PTX_OP_COS: case PTX_OP_EX2: case PTX_OP_LG2: case PTX_OP_TANH:
        return 1;
    case PTX_OP_ABS: case PTX_OP_ADDC: case PTX_OP_AND: case PTX_OP_BFE: case PTX_OP_BFI: case PTX_OP_BFIND:
    case PTX_OP_BMSK: case PTX_OP_BREV: case PTX_OP_CLZ: case PTX_OP_CNOT: case PTX_OP_COPYSIGN: case PTX_OP_CVT:
    case PTX_OP_DP2A: case PTX_OP_DP4A: case PTX_OP_FNS: case PTX_OP_LOP3: case PTX_OP_MAD24: case PTX_OP_MADC:
    case PTX_OP_MAX: case PTX_OP_MIN: case PTX_OP_MUL24: case PTX_OP_NEG: case PTX_OP_NOT: case PTX_OP_OR:
    case PTX_OP_POPC: case PTX_OP_PRMT: case PTX_OP_REM: case PTX_OP_SAD: case PTX_OP_SELP: case PTX_OP_SET:
    case PTX_OP_SETP: case PTX_OP_SHF: case PTX_OP_SHL: case PTX_OP_SHR: case PTX_OP_SLCT: case PTX_OP_SUBC:
    case PTX_OP_SZEXT: case PTX_OP_TESTP: case PTX_OP_XOR: case PTX_OP_MOV: case PTX_OP_CVTA: case PTX_OP_ISSPACEP:
    case PTX_OP_LD: case PTX_OP_ST: case PTX_OP_ATOM: case PTX_OP_RED: case PTX_OP_TEX: case PTX_OP_ACTIVEMASK:
    case PTX_OP_SHFL: case PTX_OP_VOTE: case PTX_OP_MATCH: case PTX_OP_REDUX: case PTX_OP_BAR: case PTX_OP_BAR_WARP:
    case PTX_OP_FENCE: case PTX_OP_BRA: case PTX_OP_BRX: case PTX_OP_CALL: case PTX_OP_RET: case PTX_OP_EXIT:
    case PTX_OP_TRAP: case PTX_OP_NANOSLEEP: case PTX_OP_NOP: case PTX_OP_UNSUPPORTED:
    case PTX_ANY_MATRIX_OPCODE: case PTX_ANY_ASYNC_OPCODE:
        return 0;
    case PTX_OP_COUNT: break;
    }
    // clang-format on
    UNREACHABLE();
}

static uint64_t flops_of(const PtxInstruction *instruction) {
    if (!ptx_type_is_float(instruction->type))
        return 0;
    const PtxProduct *product = instruction->product;
    if (instruction->opcode == PTX_OP_MMA) // a lane's share
        return 2 * product->m * product->n * product->k / MINICU_WARP_SIZE;
    uint64_t values = instruction->type == PTX_F16X2 || instruction->type == PTX_BF16X2 ? 2 : 1;
    return values * flops_of_opcode(instruction->opcode);
}

const AccessTally *totals_accesses_of(const Tally *tally, uint32_t site, MinicuTrafficKind memory) {
    if (!tally)
        return NULL;
    const AccessTally *accesses = tally_site(tally, site)->accesses;
    while (accesses && accesses->memory != memory)
        accesses = accesses->other_memory;
    return accesses;
}

static void add_accesses(MinicuCounts *counts, const AccessTally *tally) {
    MinicuTraffic *traffic = &counts->traffic[tally->memory];
    traffic->requests += tally->requests;
    traffic->transactions += tally->transactions;
    traffic->ideal_transactions += tally->ideal_transactions;

    MinicuRequestKind kind = tally->worst.kind;
    uint64_t bytes = tally->lanes * tally->worst.size;
    if (kind != MINICU_REQUEST_WRITE)
        traffic->bytes_read += bytes;
    if (kind != MINICU_REQUEST_READ)
        traffic->bytes_written += bytes;
    if (kind == MINICU_REQUEST_ATOMIC) {
        counts->atomics += tally->lanes;
        counts->contended_atomics += tally->lanes - tally->distinct_addresses;
    }
}

static void add_worker(MinicuCounts *counts, const Tally *tally, uint32_t site_count) {
    uint64_t runs = 0;
    uint64_t lanes = 0;
    for (uint32_t site = 0; site < site_count; site++) {
        const SiteTally *here = tally_site(tally, site);
        runs += here->runs_begun;
        lanes += here->lanes_begun;
        counts[site].instructions += runs;
        counts[site].active_lanes += lanes;
        counts[site].branches += here->branches;
        counts[site].divergent_branches += here->divergent_branches;
        for (const AccessTally *accesses = here->accesses; accesses; accesses = accesses->other_memory)
            add_accesses(&counts[site], accesses);
    }
}

MinicuCounts *totals_count_sites(Arena *arena, const CpuLaunchEvent *launch, Tally *const *tallies) {
    MinicuCounts *counts = arena_alloc_array(arena, launch->site_count, sizeof *counts);
    for (uint32_t worker = 0; worker < launch->worker_count; worker++) {
        if (tallies[worker])
            add_worker(counts, tallies[worker], launch->site_count);
    }
    for (uint32_t site = 0; site < launch->site_count; site++) {
        const PtxInstruction *instruction = launch->sites[site].instruction;
        if (instruction->mark) // a comment of the compiler's, which only the CPU device runs
            counts[site] = (MinicuCounts){0};
        counts[site].flops = counts[site].active_lanes * flops_of(instruction);
        if (instruction->type == PTX_F64)
            counts[site].fp64_flops = counts[site].flops;
    }
    return counts;
}
