/* The shapes and types of `mma` and `wmma`, whose rules do not fit a row of forms.c: there are up to four types, and
 * their order matters. */
#include "ptx/matrix.h"

#include "ptx/instructions/forms.h"
#include "ptx/instructions/operand.h"

#include <stdlib.h>
#include <string.h>

enum { WARP_SIZE = 32, WMMA_HALF_REGISTERS = 8 };

#define WMMA_SHAPES "m16n16k16|m32n8k16|m8n32k16"

/* What a tensor core can multiply. */
typedef struct {
    const char *name, *shapes;
    uint32_t inputs, sums; // sets of TYPE_BITs: those of A and B, and those of C and D
    uint8_t target, version;
    bool is_missing;
} Shape;

enum {
    F16 = TYPE_BIT(PTX_F16),
    BF16 = TYPE_BIT(PTX_BF16),
    TF32 = TYPE_BIT(PTX_TF32),
    F32 = TYPE_BIT(PTX_F32),
    F64 = TYPE_BIT(PTX_F64),
    BYTES = TYPE_BIT(PTX_S8) | TYPE_BIT(PTX_U8),
    S32 = TYPE_BIT(PTX_S32),
};

static const Shape shapes[] = {
    {"mma", "m16n8k8", F16, F16 | F32, 75, 65, false},
    {"mma", "m16n8k16", F16, F16 | F32, 80, 70, false},
    {"mma", "m16n8k8|m16n8k16", BF16, F32, 80, 70, false},
    {"mma", "m16n8k4|m16n8k8", TF32, F32, 80, 70, false},
    {"mma", "m8n8k16", BYTES, S32, 75, 65, false},
    {"mma", "m16n8k16|m16n8k32", BYTES, S32, 80, 70, false},
    {"mma", "m8n8k4", F64, F64, 80, 70, false},
    {"mma", "m8n8k4", F16, F16 | F32, 70, 64, true},
    {"mma", "m16n8k4|m16n8k8|m16n8k16", F64, F64, 90, 78, true},
    {"wmma", WMMA_SHAPES, F16, F16 | F32, 70, 63, false},
    {"wmma", WMMA_SHAPES, BYTES, S32, 72, 63, false},
    {"wmma", WMMA_SHAPES, BF16, F32, 80, 70, false},
    {"wmma", "m16n16k8", TF32, F32, 80, 70, false},
    {"wmma", "m8n8k4", F64, F64, 80, 70, false},
};

uint32_t ptx_fragment_registers(const PtxProduct *product, PtxMatrix matrix) {
    uint32_t rows = matrix == PTX_MATRIX_B ? product->k : product->m;
    uint32_t columns = matrix == PTX_MATRIX_A ? product->k : product->n;
    uint32_t elements = rows * columns / WARP_SIZE;
    uint32_t size = ptx_type_size(product->types[matrix]);
    return size < sizeof(uint32_t) ? elements * size / sizeof(uint32_t) : elements;
}

/* ---- The mnemonic ---- */

/* The first modifier that is one of `choices`, or NULL. */
static const char *find_word(const Words *w, const char *choices) {
    for (size_t i = 0; i < w->modifier_count; i++)
        if (ptx_among(w->modifiers[i], choices, strlen(choices)))
            return w->modifiers[i];
    return NULL;
}

/* "m16n8k8" */
static void read_shape(const char *word, PtxProduct *product) {
    char *rest;
    product->m = (uint32_t)strtoul(word + 1, &rest, 10);
    product->n = (uint32_t)strtoul(rest + 1, &rest, 10);
    product->k = (uint32_t)strtoul(rest + 1, &rest, 10);
}

/* They are written in the order D, A, B, C. With halves, wmma leaves out A and B. */
static void read_product_types(Reader *r, const Words *w, PtxProduct *product) {
    bool is_short = product->is_wmma && w->type_count == 2;
    if (!is_short && w->type_count != PTX_MATRIX_COUNT)
        ptx_fail(r, w->span, "'%s' needs four types: those of D, A, B and C", w->whole);
    product->types[PTX_MATRIX_D] = w->types[0];
    product->types[PTX_MATRIX_A] = is_short ? PTX_F16 : w->types[1];
    product->types[PTX_MATRIX_B] = is_short ? PTX_F16 : w->types[2];
    product->types[PTX_MATRIX_C] = w->types[w->type_count - 1];
}

static void read_moved_type(const Words *w, PtxProduct *product) {
    const char *letter = find_word(w, "a|b|c|d");
    product->moved = (PtxMatrix)(letter[0] - 'a');
    product->types[product->moved] = w->types[0];
    product->is_column_major = find_word(w, "col") != NULL;
}

static bool takes_types(const Shape *shape, const PtxProduct *product) {
    for (PtxMatrix matrix = PTX_MATRIX_A; matrix < PTX_MATRIX_COUNT; matrix++) {
        uint32_t allowed = matrix < PTX_MATRIX_C ? shape->inputs : shape->sums;
        if (product->types[matrix] != PTX_TYPE_NONE && !(allowed & TYPE_BIT(product->types[matrix])))
            return false;
    }
    return true;
}

static const Shape *find_shape(Reader *r, const Words *w, PtxProduct *product) {
    for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        const char *word = find_word(w, shape->shapes);
        if (word && strcmp(shape->name, w->name) == 0 && takes_types(shape, product)) {
            read_shape(word, product);
            return shape;
        }
    }
    ptx_fail(r, w->span, "the shape and the types of '%s' do not go together", w->whole);
}

static void check_product(Reader *r, const Words *w, const PtxProduct *product) {
    const PtxType *types = product->types;
    if (!product->is_wmma && !strstr(w->whole, ".row.col"))
        ptx_fail(r, w->span, "'%s' needs .row.col", w->whole);
    if (!product->is_wmma && types[PTX_MATRIX_C] != types[PTX_MATRIX_D])
        ptx_fail(r, w->span, "C and D must have one type in '%s'", w->whole);
    if (product->is_wmma && types[PTX_MATRIX_A] != types[PTX_MATRIX_B])
        ptx_fail(r, w->span, "A and B must have one type in '%s'", w->whole);
    if (find_word(w, "satfinite") && types[PTX_MATRIX_D] != PTX_S32)
        ptx_fail(r, w->span, "'.satfinite' does not apply in '%s'", w->whole);
    if (find_word(w, "rn") && types[PTX_MATRIX_D] != PTX_F64)
        ptx_fail(r, w->span, "'.rn' does not apply in '%s'", w->whole);
}

void ptx_decode_product(Reader *r, const Words *w, Mnemonic *m) {
    PtxProduct *product = arena_alloc(r->arena, sizeof *product);
    product->is_wmma = strcmp(w->name, "wmma") == 0;
    bool multiplies = m->instruction.opcode == PTX_OP_MMA;
    if (multiplies)
        read_product_types(r, w, product);
    else
        read_moved_type(w, product);

    const Shape *shape = find_shape(r, w, product);
    ptx_require(r, w->span, w->whole, shape->target, shape->version);
    if (shape->is_missing)
        m->missing = "this shape of product";
    else if (multiplies)
        check_product(r, w, product);
    m->instruction.product = product;
}

/* ---- Operands ---- */

/* Whatever its shape, a wmma fragment of halves has eight registers. Those that it does not need repeat the others. */
static uint32_t written_registers(const PtxProduct *product, PtxMatrix matrix) {
    if (product->is_wmma && matrix < PTX_MATRIX_C && product->types[matrix] == PTX_F16)
        return WMMA_HALF_REGISTERS;
    return ptx_fragment_registers(product, matrix);
}

PtxOperand ptx_fragment(Reader *r, const PtxInstruction *in, const Term *term, uint32_t position) {
    unsigned allow = position == 0 ? 0 : ALLOW_CONSTANT;
    const PtxProduct *product = in->product;
    if (!product) // ldmatrix or stmatrix, with a register for each of their matrices
        return ptx_vector(r, in, term, PTX_B32, in->vector, allow);

    static const PtxMatrix by_position[] = {PTX_MATRIX_D, PTX_MATRIX_A, PTX_MATRIX_B, PTX_MATRIX_C};
    PtxMatrix matrix = in->opcode == PTX_OP_MMA ? by_position[position] : product->moved;
    PtxType type = product->types[matrix];
    bool is_packed = ptx_type_size(type) < sizeof(uint32_t) || type == PTX_TF32;
    return ptx_vector(r, in, term, is_packed ? PTX_B32 : type, written_registers(product, matrix), allow);
}
