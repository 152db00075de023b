/* What the tensor cores' instructions work on. A warp computes D = A * B + C together, and each lane holds a few
 * elements of each matrix in its registers: its *fragment* (PTX ISA, "Warp Level Matrix Multiply-Accumulate"). */
#ifndef MINICU_PTX_MATRIX_H
#define MINICU_PTX_MATRIX_H

#include "ptx/instruction.h"

typedef enum { PTX_MATRIX_A, PTX_MATRIX_B, PTX_MATRIX_C, PTX_MATRIX_D, PTX_MATRIX_COUNT } PtxMatrix;

struct PtxProduct {
    uint32_t m, n, k;                // A is m by k, B is k by n, and C and D are m by n
    PtxType types[PTX_MATRIX_COUNT]; // of the elements; wmma.load and wmma.store know only that of their own
    bool is_wmma;
    PtxMatrix moved;      // by wmma.load or wmma.store
    bool is_column_major; // is that matrix in memory
};

/* The registers in which each lane's share of the matrix fits. */
uint32_t ptx_fragment_registers(const PtxProduct *product, PtxMatrix matrix);

#endif
