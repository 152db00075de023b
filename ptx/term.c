/* Literals, and the folding of constant expressions. */
#include "ptx/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { WARP_SIZE = 32, MAX_EXPONENT = 100000 };

static Term integer(PtxSpan span, uint64_t bits, bool is_unsigned) {
    return (Term){.kind = TERM_INTEGER, .span = span, .bits = bits, .is_unsigned = is_unsigned};
}

static Term truth(PtxSpan span, bool value) {
    return integer(span, value ? 1 : 0, false);
}

static Term real(PtxSpan span, double value) {
    Term term = {.kind = TERM_DOUBLE, .span = span};
    memcpy(&term.bits, &value, sizeof value);
    return term;
}

static double real_value(const Term *term) {
    double value;
    memcpy(&value, &term->bits, sizeof value);
    return value;
}

static uint64_t read_digits(Reader *r, PtxSpan literal, const char *digit, const char *end, unsigned base) {
    uint64_t value = 0;
    for (; digit < end; digit++) {
        unsigned next = (unsigned)(*digit <= '9' ? *digit - '0' : (*digit | 0x20) - 'a' + 10);
        if (next >= base)
            ptx_fail(r, literal, "'%c' is not an octal digit", *digit);
        if (value > (UINT64_MAX - next) / base)
            ptx_fail(r, literal, "the constant does not fit in 64 bits");
        value = value * base + next;
    }
    return value;
}

Term ptx_term_integer(Reader *r, PtxSpan literal) {
    const char *text = r->text + literal.offset, *end = text + literal.length;
    bool has_suffix = end[-1] == 'U';
    end -= has_suffix;
    unsigned base = 10;
    if (text[0] == '0' && end - text > 1) {
        base = (text[1] | 0x20) == 'x' ? 16 : (text[1] | 0x20) == 'b' ? 2 : 8;
        text += base == 8 ? 1 : 2;
    }
    uint64_t value = read_digits(r, literal, text, end, base);
    return integer(literal, value, has_suffix || value > INT64_MAX);
}

/* strtod takes its decimal point from the locale of the program that we live in, so it gets 1.25e3 as 125e1. */
static double read_decimal(Reader *r, PtxSpan literal) {
    const char *text = ptx_spell(r, literal);
    char *digits = arena_alloc(&r->scratch, literal.length + 1), *end = digits;
    long exponent = 0;
    for (bool is_fraction = false; isdigit((unsigned char)*text) || *text == '.'; text++) {
        if (*text == '.') {
            is_fraction = true;
        } else {
            *end++ = *text;
            exponent -= is_fraction;
        }
    }
    long written = *text ? strtol(text + 1, NULL, 10) : 0;
    if (written > MAX_EXPONENT || written < -MAX_EXPONENT)
        ptx_fail(r, literal, "the exponent is out of range");
    return strtod(arena_printf(&r->scratch, "%se%ld", digits, exponent + written), NULL);
}

Term ptx_term_float(Reader *r, PtxSpan literal) {
    const char *text = r->text + literal.offset;
    char prefix = (char)(text[1] | 0x20);
    if (text[0] != '0' || (prefix != 'f' && prefix != 'd'))
        return real(literal, read_decimal(r, literal));
    return (Term){.kind = prefix == 'f' ? TERM_SINGLE : TERM_DOUBLE,
                  .span = literal,
                  .bits = read_digits(r, literal, text + 2, text + literal.length, 16)};
}

uint64_t ptx_term_float_bits(const Term *term, unsigned size) {
    // The driver rounds a double to a float, but widens a `0f` constant as mere bits.
    if (term->kind == TERM_SINGLE || size == 8)
        return term->bits;
    float single = (float)real_value(term);
    uint32_t bits;
    memcpy(&bits, &single, sizeof bits);
    return bits;
}

Term ptx_term_name(Reader *r, PtxSpan name) {
    if (ptx_spells(r, name, "WARP_SZ"))
        return integer(name, WARP_SIZE, false);
    return (Term){.kind = TERM_NAME, .span = name, .name = name};
}

Term ptx_term_group(TermKind kind, PtxSpan span, TermVec items) {
    return (Term){.kind = kind, .span = span, .items = items};
}

TermVec ptx_term_append(Reader *r, TermVec items, Term item) {
    ptx_check_memory(r, item.span);
    VEC_PUSH(&r->scratch, &items, item);
    return items;
}

Term ptx_term_element(Reader *r, PtxSpan span, PtxSpan name, Term index) {
    return (Term){.kind = TERM_ELEMENT, .span = span, .name = name, .items = ptx_term_append(r, (TermVec){0}, index)};
}

Term ptx_term_unwrap(Term term) {
    while (term.kind == TERM_LIST && term.items.count == 1)
        term = term.items.items[0];
    return term;
}

static bool is_constant(const Term *term) {
    return term->kind == TERM_INTEGER || term->kind == TERM_DOUBLE || term->kind == TERM_SINGLE;
}

static Term require_integer(Reader *r, Term term) {
    term = ptx_term_unwrap(term);
    if (term.kind != TERM_INTEGER)
        ptx_fail(r, term.span, "expected an integer constant");
    return term;
}

Term ptx_term_unary(Reader *r, PtxSpan span, char sign, Term operand) {
    operand = ptx_term_unwrap(operand);
    operand.span = span;
    if (sign == '!' && operand.kind == TERM_NAME && !operand.is_negated) {
        operand.is_negated = true;
        return operand;
    }
    if (!is_constant(&operand))
        return (Term){.kind = TERM_OTHER, .span = span};
    if (operand.kind == TERM_DOUBLE && (sign == '+' || sign == '-'))
        return sign == '+' ? operand : real(span, -real_value(&operand));
    if (operand.kind == TERM_SINGLE)
        ptx_fail(r, span, "a '0f' constant cannot be part of an expression");
    uint64_t value = require_integer(r, operand).bits;
    switch (sign) {
    case '-': return integer(span, 0 - value, operand.is_unsigned);
    case '!': return truth(span, !value);
    case '~': return integer(span, ~value, true);
    default: return operand;
    }
}

static Term fold_reals(Reader *r, PtxSpan span, TermOperator op, double a, double b) {
    switch (op) {
    case TERM_ADD: return real(span, a + b);
    case TERM_SUB: return real(span, a - b);
    case TERM_MUL: return real(span, a * b);
    case TERM_DIV: return real(span, a / b);
    case TERM_LT: return truth(span, a < b);
    case TERM_LE: return truth(span, a <= b);
    case TERM_GT: return truth(span, a > b);
    case TERM_GE: return truth(span, a >= b);
    case TERM_EQ: return truth(span, a == b);
    case TERM_NE: return truth(span, a != b);
    case TERM_REM:
    case TERM_SHL:
    case TERM_SHR:
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
    case TERM_BOTH:
    case TERM_EITHER: break;
    }
    ptx_fail(r, span, "this operator needs integer constants");
}

static Term fold_integers(Reader *r, PtxSpan span, TermOperator op, const Term *left, const Term *right) {
    uint64_t a = left->bits, b = right->bits;
    bool is_unsigned = left->is_unsigned || right->is_unsigned;
    bool is_less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    if ((op == TERM_DIV || op == TERM_REM) && b == 0)
        ptx_fail(r, span, "division by zero in a constant expression");
    switch (op) {
    case TERM_ADD: return integer(span, a + b, is_unsigned);
    case TERM_SUB: return integer(span, a - b, is_unsigned);
    case TERM_MUL: return integer(span, a * b, is_unsigned);
    case TERM_DIV:
        if (is_unsigned)
            return integer(span, a / b, true);
        return integer(span, b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b), false);
    case TERM_REM: return integer(span, a % b, true);
    case TERM_SHL: return integer(span, a << (b & 63), left->is_unsigned);
    case TERM_SHR:
        return integer(span, left->is_unsigned ? a >> (b & 63) : (uint64_t)((int64_t)a >> (b & 63)), left->is_unsigned);
    case TERM_AND: return integer(span, a & b, is_unsigned);
    case TERM_OR: return integer(span, a | b, is_unsigned);
    case TERM_XOR: return integer(span, a ^ b, is_unsigned);
    case TERM_LT: return truth(span, is_less);
    case TERM_LE: return truth(span, is_less || a == b);
    case TERM_GT: return truth(span, !is_less && a != b);
    case TERM_GE: return truth(span, !is_less);
    case TERM_EQ: return truth(span, a == b);
    case TERM_NE: return truth(span, a != b);
    case TERM_BOTH: return truth(span, a && b);
    case TERM_EITHER: return truth(span, a || b);
    }
    UNREACHABLE();
}

Term ptx_term_binary(Reader *r, PtxSpan span, TermOperator op, Term left, Term right) {
    left = ptx_term_unwrap(left);
    right = ptx_term_unwrap(right);
    if (left.kind == TERM_INTEGER && right.kind == TERM_INTEGER)
        return fold_integers(r, span, op, &left, &right);
    if (left.kind == TERM_DOUBLE && right.kind == TERM_DOUBLE)
        return fold_reals(r, span, op, real_value(&left), real_value(&right));
    if (is_constant(&left) && is_constant(&right))
        ptx_fail(r, span, "a constant expression must be all integers or all doubles");
    if (op == TERM_OR && left.kind == TERM_NAME && right.kind == TERM_NAME)
        return ptx_term_group(TERM_PAIR, span, ptx_term_append(r, ptx_term_append(r, (TermVec){0}, left), right));
    if (left.kind != TERM_NAME || right.kind != TERM_INTEGER || left.mask || (op != TERM_ADD && op != TERM_SUB))
        return (Term){.kind = TERM_OTHER, .span = span};
    if (op == TERM_SUB && left.span.length == left.name.length)
        ptx_fail(r, span, "a negative offset is written with '+-', as in '[a+-4]'");
    left.bits += op == TERM_ADD ? right.bits : 0 - right.bits;
    left.span = span;
    return left;
}

Term ptx_term_choice(Reader *r, Term condition, Term if_true, Term if_false) {
    Term chosen = ptx_term_unwrap(require_integer(r, condition).bits ? if_true : if_false);
    if (!is_constant(&chosen))
        ptx_fail(r, chosen.span, "expected a constant");
    return chosen;
}

Term ptx_term_cast(Reader *r, PtxSpan span, PtxType type, Term operand) {
    if (type != PTX_S64 && type != PTX_U64)
        ptx_fail(r, span, "a constant can be cast only to .s64 or .u64");
    return integer(span, require_integer(r, operand).bits, type == PTX_U64);
}

Term ptx_term_generic(Reader *r, PtxSpan span, PtxSpan word, Term operand) {
    if (!ptx_spells(r, word, "generic") || operand.kind != TERM_NAME)
        ptx_fail(r, span, "only 'generic(NAME)' has this form; is a ',' missing?");
    operand.is_generic = true;
    operand.span = span;
    return operand;
}

Term ptx_term_mask(Reader *r, PtxSpan span, PtxSpan mask, Term operand) {
    uint64_t bits = ptx_term_integer(r, mask).bits;
    int shift = bits ? __builtin_ctzll(bits) : 0;
    if (shift % 8 != 0 || bits >> shift != 0xff)
        ptx_fail(r, mask, "a mask must select one byte, as 0xff00 does");
    if (operand.kind != TERM_NAME)
        return integer(span, (require_integer(r, operand).bits & bits) >> shift, true);
    operand.mask = bits;
    operand.span = span;
    return operand;
}
