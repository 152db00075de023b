/* The passes behind assembler_foresee(), in their order, and what they know of each register. */
#ifndef MINICU_SIMULATOR_TIMING_ASSEMBLER_PASSES_H
#define MINICU_SIMULATOR_TIMING_ASSEMBLER_PASSES_H

#include "simulator/timing/assembler/assembler.h"

enum { WIDEST_ACCESS = 16 };

/* A value is `residue` modulo `modulus`, a power of two up to WIDEST_ACCESS. A modulus of 0: it has no value yet. */
typedef struct {
    uint32_t modulus, residue;
} Congruence;

/* What a pointer may point into: a bit for each of the kernel's pointers, and these two. */
typedef uint64_t Origins;
#define ORIGIN_SHARED (UINT64_C(1) << 63)
#define ORIGIN_VARIABLE (UINT64_C(1) << 62)
#define ORIGIN_ANY UINT64_MAX

/* Each fact holds at every point of the code, since most PTX registers are written only once. */
typedef struct {
    PtxType type;
    uint32_t write_count, read_count;
    uint32_t writer;        // the last site that writes it
    uint32_t reads_by_adds; // of `read_count`, like the next
    uint32_t reads_as_address;
    Congruence congruence;
    Origins origins;
    bool varies;      // between the lanes of a warp
    bool is_constant; // for the whole launch: an operand can name it in the constant bank, with no register
    bool steers;      // it goes into a branch or an address
    bool feeds_address;
    uint32_t first_division; // by it, as a site; 0 if there is none
} Facts;

typedef struct {
    Arena *scratch;
    const CpuSite *sites;
    MachineCode *code;
    Facts *facts;
    uint32_t *first_register; // by site: the number of its function's register 0
} Assembler;

static inline const Facts *assembler_facts(const Assembler *as, uint32_t site, const PtxOperand *operand) {
    if (operand->kind != PTX_OPERAND_REGISTER)
        return NULL;
    return &as->facts[as->first_register[site] + operand->reg];
}

/* The one instruction that gives an operand its value, or NULL. */
static inline Step *assembler_producer(const Assembler *as, uint32_t site, const PtxOperand *operand) {
    const Facts *facts = assembler_facts(as, site, operand);
    if (!facts || facts->write_count != 1)
        return NULL;
    return &as->code->steps[facts->writer];
}

/* The constant that an operand is, or was given by a move; else NULL. */
static inline const PtxOperand *assembler_literal(const Assembler *as, uint32_t site, const PtxOperand *operand) {
    const Step *producer = assembler_producer(as, site, operand);
    if (producer && producer->ptx->opcode == PTX_OP_MOV)
        operand = &producer->ptx->operands[1];
    return operand->kind == PTX_OPERAND_IMMEDIATE ? operand : NULL;
}

/* Barriers, fences, waits and control. */
static inline bool assembler_keeps_order(const PtxInstruction *instruction) {
    PtxOpcode opcode = instruction->opcode;
    return opcode >= PTX_OP_BAR && !ptx_is_matrix_opcode(opcode) && opcode != PTX_OP_CP_ASYNC;
}

void facts_find(Assembler *as);
Congruence facts_of_address(const Assembler *as, uint32_t site, const PtxOperand *address);

void order_find_dependence(Assembler *as);
void order_find_waits(Assembler *as);
void merge_accesses(Assembler *as);
void select_instructions(Assembler *as);
void branches_simplify(Assembler *as);
void registers_estimate(Assembler *as);

#endif
