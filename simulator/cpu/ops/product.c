/* What a tensor core computes: D = A * B + C, where D has 16 rows, or only 8, and 8 columns.
 *
 * The lanes of quad q hold rows q and q + 8 of A, C and D, and column q of B. Along such a line, each register holds a
 * run of as many elements as fit it, and the quad's four lanes have four runs side by side. The runs of C and D always
 * have two elements. So with halves, lane 5 has:
 *
 *     A (16 by 16)   a0 = A[1][2..3]   a1 = A[9][2..3]   a2 = A[1][10..11]   a3 = A[9][10..11]
 *     B (16 by 8)    b0 = B[2..3][1]   b1 = B[10..11][1]
 *     C (16 by 8)    c0, c1 = C[1][2..3]   c2, c3 = C[9][2..3] */
#include "ptx/matrix.h"
#include "simulator/cpu/engine.h"
#include "simulator/cpu/execute/matrix.h"
#include "simulator/cpu/vector/vector.h"
#include "support/half.h"

enum { ROWS = 16, COLUMNS = 8, MOST_DEPTH = 32, MOST_FLOAT_DEPTH = 16, SUM_RUN = 2 };

/* A matrix of 32-bit cells. The second index is that of the quads, along which the arithmetic is vectorised. */
typedef uint32_t Cells[MOST_DEPTH][ROWS];

typedef struct {
    uint32_t rows, depth; // of A
    const PtxType *types;
    bool saturates;
    _Alignas(64) Cells a, b, c; // by depth and row, by depth and column, and by column and row
} Product;

/* ---- From fragments to matrices, and back ---- */

static ALWAYS_INLINE void spread_as(Cells cells, const LaneU32 *fragment, uint32_t size, uint32_t run, uint32_t lines,
                                    uint32_t length) {
    const uint32_t packed = sizeof(uint32_t) / size;
    uint32_t index = 0; // of the element, within a lane
    for (uint32_t start = 0; start < length; start += CPU_QUAD * run) {
        for (uint32_t line = 0; line < lines; line += CPU_QUADS) {
            for (uint32_t element = 0; element < run; element++, index++) {
                const LaneU32 *row = fragment + index / packed * CPU_WARP_SIZE;
                for (unsigned member = 0; member < CPU_QUAD; member++)
                    for (unsigned quad = 0; quad < CPU_QUADS; quad++)
                        cells[start + member * run + element][line + quad] =
                            row[quad * CPU_QUAD + member] >> index % packed * size * 8;
            }
        }
    }
}

/* An element lands in the low bits of its cell. `lines` is 8 or 16, and each is `length` elements long. */
static void spread(Cells cells, const LaneU32 *fragment, PtxType type, uint32_t lines, uint32_t length) {
    uint32_t size = ptx_type_size(type);
    if (size == 1)
        spread_as(cells, fragment, 1, 4, lines, length);
    else if (size == 2)
        spread_as(cells, fragment, 2, 2, lines, length);
    else
        spread_as(cells, fragment, 4, 1, lines, length);
}

static void spread_sums(Cells cells, const LaneU32 *fragment, PtxType type, uint32_t rows) {
    if (type == PTX_F16)
        spread_as(cells, fragment, 2, SUM_RUN, rows, COLUMNS);
    else
        spread_as(cells, fragment, 4, SUM_RUN, rows, COLUMNS);
}

static void gather_sums(LaneU32 *fragment, Cells cells, PtxType type, uint32_t rows) {
    for (uint32_t row = 0; row < rows; row += CPU_QUADS) {
        for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
            uint32_t first = cells[lane % CPU_QUAD * SUM_RUN][row + lane / CPU_QUAD];
            uint32_t second = cells[lane % CPU_QUAD * SUM_RUN + 1][row + lane / CPU_QUAD];
            if (type == PTX_F16) {
                fragment[lane] = first | second << 16;
            } else {
                fragment[lane] = first;
                fragment[CPU_WARP_SIZE + lane] = second;
            }
        }
        fragment += type == PTX_F16 ? CPU_WARP_SIZE : SUM_RUN * CPU_WARP_SIZE;
    }
}

/* ---- Integers ---- */

static inline int32_t byte_value(uint32_t cell, PtxType type) {
    uint32_t sign = type == PTX_S8 ? 0x80 : 0;
    return (int32_t)(((cell & 0xff) ^ sign) - sign);
}

static void multiply_bytes(Product *p) {
    for (uint32_t column = 0; column < COLUMNS; column++) {
        int32_t sums[ROWS] = {0};
        for (uint32_t k = 0; k < p->depth; k++) {
            int32_t b = byte_value(p->b[k][column], p->types[PTX_MATRIX_B]);
            CPU_EACH_BELOW(row, ROWS) {
                sums[row] += byte_value(p->a[k][row], p->types[PTX_MATRIX_A]) * b;
            }
        }
        CPU_EACH_BELOW(row, ROWS) {
            int64_t sum = (int64_t)sums[row] + (int32_t)p->c[column][row];
            int64_t at_least_min = sum < INT32_MIN ? INT32_MIN : sum;
            int64_t clamped = at_least_min > INT32_MAX ? INT32_MAX : at_least_min;
            p->c[column][row] = (uint32_t)(p->saturates ? clamped : sum);
        }
    }
}

/* ---- Floats ----
 * An H100 does not round as IEEE 754 says. It multiplies exactly, and shifts each product and C to the greatest of
 * their exponents, keeping 25 bits after the point and dropping the rest. It adds those as integers, and cuts the sum
 * to a float, or rounds it to a half. */

enum { KEPT_BITS = 25, FRACTION_BITS = 23, BIAS = 127, ZERO_EXPONENT = -1000, TF32_MASK = ~0x1fff };

/* Numbers as significand * 2^exponent. A significand is below 2, and below 1 only at its type's least exponent. */
typedef struct {
    float significands[MOST_FLOAT_DEPTH][ROWS];
    int32_t exponents[MOST_FLOAT_DEPTH][ROWS];
} Terms;

/* 0 if it is too small to matter. */
static inline float power_of_two(int32_t exponent) {
    int32_t field = exponent + BIAS;
    return f32_of_bits((uint32_t)(field > 0 ? field : 0) << FRACTION_BITS);
}

static inline float cell_value(uint32_t cell, PtxType type) {
    if (type == PTX_F16)
        return half_to_float(cell);
    if (type == PTX_BF16)
        return bfloat_to_float(cell);
    return f32_of_bits(type == PTX_TF32 ? cell & (uint32_t)TF32_MASK : cell);
}

/* A type has its sign, its exponent and its fraction at the top of the low `bits` of a cell. */
static ALWAYS_INLINE bool split_as(Terms *terms, Cells cells, uint32_t length, int32_t bits, int32_t exponent_bits,
                                   int32_t fraction_bits) {
    const int32_t special_field = (1 << exponent_bits) - 1;
    const int32_t hidden_bit = 1 << fraction_bits;
    int32_t has_special = 0;
    for (uint32_t i = 0; i < length; i++) {
        CPU_EACH_BELOW(line, ROWS) {
            uint32_t cell = cells[i][line] << (32 - bits);
            int32_t field = (int32_t)(cell << 1 >> (32 - exponent_bits));
            int32_t fraction = (int32_t)(cell << (1 + exponent_bits) >> (32 - fraction_bits));
            int32_t digits = field > 0 ? fraction + hidden_bit : fraction;
            int32_t exponent = (field > 0 ? field : 1) - special_field / 2;
            has_special |= field == special_field;
            terms->significands[i][line] =
                f32_of_bits(bits_of_f32((float)digits / (float)hidden_bit) | (cell & F32_SIGN));
            terms->exponents[i][line] = digits == 0 ? ZERO_EXPONENT : exponent;
        }
    }
    return has_special;
}

/* True if there is an infinity or a NaN among them, which here count as large numbers. */
static bool split(Terms *terms, Cells cells, PtxType type, uint32_t length) {
    if (type == PTX_F16)
        return split_as(terms, cells, length, 16, 5, 10);
    if (type == PTX_BF16)
        return split_as(terms, cells, length, 16, 8, 7);
    if (type == PTX_TF32)
        return split_as(terms, cells, length, 32, 8, 10);
    return split_as(terms, cells, length, 32, 8, FRACTION_BITS);
}

static void sum_column(const Terms *a, const Terms *b, const Terms *c, uint32_t depth, uint32_t column, double *sums) {
    int32_t greatest[ROWS];
    int32_t products[ROWS] = {0};
    memcpy(greatest, c->exponents[column], sizeof greatest);
    for (uint32_t k = 0; k < depth; k++) {
        CPU_EACH_BELOW(row, ROWS) {
            int32_t exponent = a->exponents[k][row] + b->exponents[k][column];
            greatest[row] = exponent > greatest[row] ? exponent : greatest[row];
        }
    }
    for (uint32_t k = 0; k < depth; k++) {
        CPU_EACH_BELOW(row, ROWS) {
            int32_t shift = a->exponents[k][row] + b->exponents[k][column] - greatest[row] + KEPT_BITS;
            products[row] += (int32_t)(a->significands[k][row] * b->significands[k][column] * power_of_two(shift));
        }
    }
    CPU_EACH_BELOW(row, ROWS) {
        int32_t shift = c->exponents[column][row] - greatest[row] + KEPT_BITS;
        int32_t addend = (int32_t)(c->significands[column][row] * power_of_two(shift));
        int32_t unit = (greatest[row] > ZERO_EXPONENT / 2 ? greatest[row] : 0) - KEPT_BITS;
        sums[row] = ((double)products[row] + addend) * f64_of_bits((uint64_t)(unit + 1023) << 52);
    }
}

/* Infinities and NaNs spread as they do in any other sum. */
static void add_specials(const Product *p, uint32_t column, double *sums) {
    for (uint32_t row = 0; row < ROWS; row++) {
        double sum = cell_value(p->c[column][row], p->types[PTX_MATRIX_C]);
        for (uint32_t k = 0; k < p->depth; k++)
            sum += (double)cell_value(p->a[k][row], p->types[PTX_MATRIX_A]) *
                   cell_value(p->b[k][column], p->types[PTX_MATRIX_B]);
        if (!isfinite(sum))
            sums[row] = sum;
    }
}

static inline uint32_t cut_to_float(double sum) {
    float nearest = (float)sum;
    bool has_grown = fabs((double)nearest) > fabs(sum) && fabs(sum) < 0x1p128;
    return sum != sum ? F32_NAN : bits_of_f32(nearest) - has_grown;
}

static void multiply_floats(Product *p) {
    _Alignas(64) Terms a, b, c;
    bool has_special = split(&a, p->a, p->types[PTX_MATRIX_A], p->depth);
    has_special |= split(&b, p->b, p->types[PTX_MATRIX_B], p->depth);
    has_special |= split(&c, p->c, p->types[PTX_MATRIX_C], COLUMNS);
    for (uint32_t column = 0; column < COLUMNS; column++) {
        double sums[ROWS];
        sum_column(&a, &b, &c, p->depth, column, sums);
        if (has_special)
            add_specials(p, column, sums);
        if (p->types[PTX_MATRIX_D] == PTX_F16) {
            for (uint32_t row = 0; row < ROWS; row++)
                p->c[column][row] = half_from_float(odd_float_of(sums[row]));
        } else {
            CPU_EACH_BELOW(row, ROWS) {
                p->c[column][row] = cut_to_float(sums[row]);
            }
        }
    }
}

/* An H100 makes two instructions of a wmma of tf32, and so rounds half way too. */
static void multiply_in_two_steps(Product *p) {
    p->depth /= 2;
    multiply_floats(p);
    memcpy(p->a, p->a + p->depth, p->depth * sizeof *p->a);
    memcpy(p->b, p->b + p->depth, p->depth * sizeof *p->b);
    multiply_floats(p);
}

/* ---- Doubles, of which A is 8 by 4: a chain of fused multiply-adds ---- */

static void multiply_doubles(LaneF64 *d, const LaneF64 *a, const LaneF64 *b, const LaneF64 *c) {
    double sums[SUM_RUN][CPU_WARP_SIZE];
    memcpy(sums, c, sizeof sums);
    for (unsigned element = 0; element < SUM_RUN; element++) {
        for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
            unsigned row = lane / CPU_QUAD;
            unsigned column = lane % CPU_QUAD * SUM_RUN + element;
            for (unsigned k = 0; k < CPU_QUAD; k++)
                sums[element][lane] = fma(a[row * CPU_QUAD + k], b[column * CPU_QUAD + k], sums[element][lane]);
        }
    }
    memcpy(d, sums, sizeof sums);
}

/* ---- The handler ---- */

static NEVER_INLINE void multiply(const CpuInstruction *in, unsigned char *rows, const PtxInstruction *instruction) {
    Product p;
    p.rows = in->size;
    p.depth = in->detail;
    p.types = instruction->product->types;
    p.saturates = instruction->flags & PTX_FLAG_SATFINITE;
    memset(p.b, 0, p.depth * sizeof *p.b); // it has only 8 columns
    if (p.rows < ROWS) {
        memset(p.a, 0, sizeof p.a);
        memset(p.c, 0, sizeof p.c);
    }
    spread(p.a, CPU_ROW(LaneU32, 1), p.types[PTX_MATRIX_A], p.rows, p.depth);
    spread(p.b, CPU_ROW(LaneU32, 2), p.types[PTX_MATRIX_B], COLUMNS, p.depth);
    spread_sums(p.c, CPU_ROW(LaneU32, 3), p.types[PTX_MATRIX_C], p.rows);
    if (p.types[PTX_MATRIX_D] == PTX_S32)
        multiply_bytes(&p);
    else if (instruction->product->is_wmma && p.types[PTX_MATRIX_A] == PTX_TF32)
        multiply_in_two_steps(&p);
    else
        multiply_floats(&p);
    gather_sums(CPU_ROW(LaneU32, 0), p.c, p.types[PTX_MATRIX_D], p.rows);
}

CpuLanes CPU_VARIANT(cpu_multiply_matrices)(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    const PtxInstruction *instruction = cpu_instruction_at(warp->launch, in->site);
    if (instruction->type == PTX_F64)
        multiply_doubles(CPU_ROW(LaneF64, 0), CPU_ROW(LaneF64, 1), CPU_ROW(LaneF64, 2), CPU_ROW(LaneF64, 3));
    else
        multiply(in, rows, instruction);
    return cpu_next(in, rows, warp);
}
