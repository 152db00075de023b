/* Turning terms into operands: looking up their names and checking their types. Each of these fails on a mismatch. */
#ifndef MINICU_PTX_INSTRUCTIONS_OPERAND_H
#define MINICU_PTX_INSTRUCTIONS_OPERAND_H

#include "ptx/reader.h"

/* An operand is a register of the right type, or whatever else these allow. */
typedef enum {
    ALLOW_CONSTANT = 1 << 0, // every source allows it, and no result does
    ALLOW_WIDER = 1 << 1,    // a register wider than the type
    ALLOW_SINK = 1 << 2,
    ALLOW_SPECIAL = 1 << 3,
    ALLOW_SYMBOL = 1 << 4 // the address of a variable or function
} Allow;

PtxOperand ptx_scalar(Reader *r, const PtxInstruction *in, const Term *term, PtxType type, unsigned allow);

/* The number of elements of `{a, b}` or of a vector register; 1 for anything else. */
uint32_t ptx_vector_length(Reader *r, const Term *term);
PtxOperand ptx_vector(Reader *r, const PtxInstruction *in, const Term *term, PtxType type, uint32_t length,
                      unsigned allow);

PtxOperand ptx_address(Reader *r, const PtxInstruction *in, const Term *term);

/* The symbol that `term` is no more than the name of, or NULL. */
Symbol *ptx_plain_symbol(Reader *r, const Term *term);

/* An operand of `count` elements, which the caller fills in through `*elements`. */
PtxOperand ptx_compound(Reader *r, PtxOperandKind kind, PtxType type, uint32_t count, PtxOperand **elements);

/* matrix.c: the fragment that is operand `position` of a tensor core's instruction. */
PtxOperand ptx_fragment(Reader *r, const PtxInstruction *in, const Term *term, uint32_t position);

/* call.c: gives a call its three operands. */
void ptx_resolve_call(Reader *r, PtxInstruction *in);

#endif
