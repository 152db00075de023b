/* The ways in which a gang does a step. decode/gang_code.c chooses among them. */
#ifndef MINICU_SIMULATOR_CPU_GANG_RULES_H
#define MINICU_SIMULATOR_CPU_GANG_RULES_H

typedef enum {
    GANG_BREAK_UP, /* only a warp on its own can do it */
    GANG_BY_WARP,  /* each warp runs its own handler, in turn */
    GANG_SWEEP,    /* one handler goes through all of the warps */

    /* Integer arithmetic. It may keep a value linear; where it does not, it is one of the last two. */
    GANG_MOVE,
    GANG_NARROW,
    GANG_WIDEN,
    GANG_ADD,
    GANG_SUBTRACT,
    GANG_NEGATE,
    GANG_INVERT,
    GANG_MULTIPLY, /* mad too: an absent addend reads as 0 */
    GANG_MULTIPLY_WIDE,
    GANG_SHIFT_LEFT,
    GANG_SHIFT_RIGHT,
    GANG_DIVIDE,
    GANG_REMAINDER,
    GANG_AND,
    GANG_OR,
    GANG_XOR,
    GANG_COMPARE,
    GANG_EXTREME, /* min and max */
    GANG_SELECT,
    GANG_PERMUTE,

    GANG_THREAD_INDEX,
    GANG_BLOCK_INDEX,

    GANG_RESOLVE,
    GANG_RESOLVE_INDEXED,
    GANG_RESOLVE_BY_WARP,
    GANG_LOAD_U8,
    GANG_LOAD_S8,
    GANG_LOAD_U16,
    GANG_LOAD_S16,
    GANG_LOAD_U32,
    GANG_LOAD_U64,
    GANG_STORE_U8,
    GANG_STORE_U16,
    GANG_STORE_U32,
    GANG_STORE_U64,

    /* A short cut, before the steps that store each word of a vector: it may do them all at once, and skip them. */
    GANG_STORE_PAIRS,
    GANG_STORE_QUADS,

    GANG_OBSERVE_ACCESS,
    GANG_PROBE,

    /* These end a basic block. */
    GANG_JUMP,
    GANG_BRANCH, /* on a predicate */
    GANG_BRANCH_DIFFERS,
    GANG_BRANCH_LESS_S32,
    GANG_BRANCH_LESS_U32,
    GANG_BRANCH_LESS_F32,
    GANG_BRANCH_AT_MOST_F32,
    GANG_COLLECTIVE,
    GANG_SHUFFLE,
    GANG_OBSERVE_COLLECTIVE,
    GANG_BARRIER,
    GANG_EXIT,

    GANG_RULE_COUNT
} GangRule;

#endif
