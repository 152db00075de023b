/* Terms: operands and initial values as they are written, before names are looked up. Constant expressions are folded
 * as the parser meets them (PTX ISA, "Constant Expressions"). */
#ifndef MINICU_PTX_TERM_H
#define MINICU_PTX_TERM_H

#include "ptx/instruction.h"
#include "support/vec.h"

typedef struct Reader Reader;
typedef struct Term Term;
typedef VEC(Term) TermVec;

typedef enum {
    TERM_INTEGER,
    TERM_DOUBLE,  // 1.5 or 0d3FF8000000000000
    TERM_SINGLE,  // 0f3FC00000
    TERM_NAME,    // name, !name, name+8, generic(name), 0xff00(name)
    TERM_ELEMENT, // name[items]
    TERM_ADDRESS, // [items]
    TERM_VECTOR,  // {items}
    TERM_LIST,    // (items)
    TERM_PAIR,    // item|item
    TERM_OTHER    // arithmetic on names, such as -a or a+b, which no supported instruction takes
} TermKind;

struct Term {
    TermKind kind;
    bool is_unsigned, is_negated, is_generic;
    PtxSpan span, name;
    uint64_t bits; // of a constant; of a name, what is added to it
    uint64_t mask; // of 0xff00(name), or 0
    TermVec items;
};

typedef enum {
    TERM_ADD,
    TERM_SUB,
    TERM_MUL,
    TERM_DIV,
    TERM_REM,
    TERM_SHL,
    TERM_SHR,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_LT,
    TERM_LE,
    TERM_GT,
    TERM_GE,
    TERM_EQ,
    TERM_NE,
    TERM_BOTH,
    TERM_EITHER
} TermOperator;

Term ptx_term_integer(Reader *r, PtxSpan literal);
Term ptx_term_float(Reader *r, PtxSpan literal);
Term ptx_term_name(Reader *r, PtxSpan name);
Term ptx_term_group(TermKind kind, PtxSpan span, TermVec items);
Term ptx_term_element(Reader *r, PtxSpan span, PtxSpan name, Term index);
TermVec ptx_term_append(Reader *r, TermVec items, Term item);

/* `sign` is one of + - ! ~ */
Term ptx_term_unary(Reader *r, PtxSpan span, char sign, Term operand);
Term ptx_term_binary(Reader *r, PtxSpan span, TermOperator op, Term left, Term right);
Term ptx_term_choice(Reader *r, Term condition, Term if_true, Term if_false);
Term ptx_term_cast(Reader *r, PtxSpan span, PtxType type, Term operand);
Term ptx_term_generic(Reader *r, PtxSpan span, PtxSpan word, Term operand);
Term ptx_term_mask(Reader *r, PtxSpan span, PtxSpan mask, Term operand);

/* `(term)` means `term` everywhere but in a call. */
Term ptx_term_unwrap(Term term);

/* The bits of a floating-point constant as a float (`size` 4) or a double (8). */
uint64_t ptx_term_float_bits(const Term *term, unsigned size);

#endif
