/* The tables that say which instructions exist. A new instruction is a row in forms.c. */
#ifndef MINICU_PTX_INSTRUCTIONS_FORMS_H
#define MINICU_PTX_INSTRUCTIONS_FORMS_H

#include "ptx/reader.h"

/* What an operand may be. A "value" is a register or a constant. */
typedef enum {
    ROLE_END,
    ROLE_D,       // a result of the instruction's type
    ROLE_A,       // a value of the instruction's type
    ROLE_S,       // a value of its source type
    ROLE_WIDE_D,  // a result twice as wide as its type
    ROLE_WIDE_A,  // such a value
    ROLE_U32_D,   // a .u32 result, whatever the type
    ROLE_U32,     // such a value: a count, a position or a mask
    ROLE_PRED_D,  // a predicate result
    ROLE_PRED,    // a predicate value
    ROLE_PREDS_D, // p or p|q
    ROLE_VALID_D, // d or d|p
    ROLE_MASK_D,  // the same, where d is a .b32
    ROLE_OLD_D,   // a result that may be `_`
    ROLE_CVT_D,   // a result, in a register that may be wider than the type
    ROLE_CVT_S,   // likewise a value of the source type, or a special register
    ROLE_LOADED,  // as ROLE_CVT_D, or a vector of them
    ROLE_STORED,  // as ROLE_CVT_S, or a vector of them
    ROLE_MOV_D,
    ROLE_MOV_A,
    ROLE_POINTER,  // a 64-bit value, or a variable
    ROLE_CONSTANT, // an integer constant
    ROLE_ADDRESS,  // [base+offset]
    ROLE_TEXTURE,  // [texture, {coordinates}]
    ROLE_FRAGMENT, // a vector of as many registers as the matrix needs
    ROLE_COPIED,   // an address in global memory, whatever the instruction's space
    ROLE_COUNT,    // a .u32 value, or a predicate
    ROLE_LABEL,
    ROLE_TARGETS, // the name of a .branchtargets list
    ROLE_CALL     // all of a call's operands
} Role;

enum { PTX_MAX_OPERANDS = 5 };

#define TYPE_BIT(type) (1u << (type))
#define SEVERAL_TYPES UINT32_MAX // for a form whose types matrix.c checks

/* One way to write an instruction. */
typedef struct {
    const char *name;
    PtxOpcode opcode;
    /* As in the PTX ISA's syntax lines: "lo|hi [sat]" needs one of .lo and .hi, and allows .sat. Like the driver, we
     * take modifiers in any order. */
    const char *modifiers;
    uint32_t types, source_types; // sets of TYPE_BITs; empty where there is no such suffix
    uint8_t roles[PTX_MAX_OPERANDS];
    uint8_t target, version; // the oldest that have it
} Form;

static inline uint32_t ptx_operand_count(const Form *form) {
    uint32_t count = 0;
    while (count < PTX_MAX_OPERANDS && form->roles[count] != ROLE_END)
        count++;
    return count;
}

typedef enum {
    FIELD_NONE, // a hint, or only a part of the name
    FIELD_FLAG,
    FIELD_MODE,
    FIELD_ROUNDING,
    FIELD_COMPARE,
    FIELD_COMBINE,
    FIELD_SPACE,
    FIELD_ORDER,
    FIELD_SCOPE,
    FIELD_VECTOR
} Field;

/* What a modifier means. */
typedef struct {
    char name[20];
    Field field;
    uint32_t value;
    uint8_t target, version;
    char only_for[8]; // the instruction to which this meaning belongs, for a word that has two
} Modifier;

extern const Form ptx_forms[];
extern const size_t ptx_form_count;

/* Whether `word` is one of the `length` bytes of `choices`, such as "lo|hi". */
bool ptx_among(const char *word, const char *choices, size_t length);

/* NULL if PTX has no such modifier. */
const Modifier *ptx_find_modifier(const char *instruction, const char *name);

/* If the CPU device lacks instructions with this name or modifier, the feature that they belong to; else NULL. */
const char *ptx_missing_instruction(const char *name);
const char *ptx_missing_modifier(const char *instruction, const char *name);

enum { PTX_MAX_FORMS = 2, PTX_MAX_WORDS = 12 };

/* A mnemonic, cut at its dots. */
typedef struct {
    PtxSpan span;
    const char *whole, *name;
    const char *modifiers[PTX_MAX_WORDS];
    size_t modifier_count;
    PtxType types[PTX_MAX_WORDS];
    size_t type_count;
    const char *missing;
} Words;

/* A decoded mnemonic, such as `ld.global.f32`. */
typedef struct {
    PtxInstruction instruction;       // all but its operands and its place
    const char *missing;              // the feature that the CPU device lacks, or NULL
    const Form *forms[PTX_MAX_FORMS]; // those that fit, which differ in their number of operands
} Mnemonic;

/* Whether it moves 256 bits. The reader makes two instructions of it. */
static inline bool ptx_is_double_access(const PtxInstruction *in) {
    return in->vector * ptx_type_size(in->type) > 16;
}

/* Fails if no form fits, and says why. */
const Mnemonic *ptx_decode_mnemonic(Reader *r, PtxSpan span);

/* matrix.c: completes an `mma` or a `wmma` that a form fits. */
void ptx_decode_product(Reader *r, const Words *w, Mnemonic *m);

#endif
