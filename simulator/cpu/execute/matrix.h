/* The steps of the tensor cores' instructions and of cp.async. decode/lower_matrix.c and lower_async.c put them
 * together; ops/product.c has the arithmetic. The comments give each handler's operands.
 *
 * A step has few operands, so a fragment travels as a *bundle*: four 32-bit rows in a row, or two of 64 bits. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_MATRIX_H
#define MINICU_SIMULATOR_CPU_EXECUTE_MATRIX_H

#include "simulator/cpu/handler.h"

/* Fragments are dealt out by quads: each four neighbouring lanes share a row or a column of an 8 by 8 matrix. */
enum { CPU_QUAD = 4, CPU_QUADS = CPU_WARP_SIZE / CPU_QUAD, CPU_BUNDLE_ROWS = 4 };

/* Bundle, up to four rows of `size` bytes a lane. */
CpuHandler cpu_bundle;

/* To, bundle: copies its 64-bit row `detail`. */
CpuHandler cpu_unbundle64;

/* None. Faults unless all 32 lanes are active. */
CpuHandler cpu_require_whole_warp;

/* Saved, a, b: narrows the active lanes to those where a >= b. Unlike a guard, this nests within one. */
CpuHandler cpu_narrow_lanes;

/* Saved: undoes that. */
CpuHandler cpu_restore_lanes;

/* Address, start, stride, offset: where each lane finds an element of a matrix in memory. The offset is in elements of
 * `size` bytes, which a line of the matrix has `stride` of. `displacement` is the line. The other lanes' elements lie
 * so far from lane 0's: if `element`, a line for each quad and `detail` elements for each lane of it; else `detail`
 * lines for each lane, and an element for each quad. */
CpuHandler cpu_element_address;

/* Address, start, stride: where each lane finds its row of up to four matrices of 16-bit elements. Each has a byte of
 * `displacement` for its first line, and one of `detail` for its offset in that. */
CpuHandler cpu_row_address;

/* To, and the four words of a row that each lane has loaded: the register for matrix `detail` of an ldmatrix. */
CpuHandler cpu_deal_rows;

/* To, and the registers of a stmatrix: word `detail` of the row that each lane stores. */
CpuHandler cpu_collect_rows;

/* To, from: an 8 by 8 matrix of 16-bit elements. */
CpuHandler cpu_transpose;

/* Bundle, bundle, address, count: lanes whose count is below `size` get that many bytes from global memory, and then
 * zeros. The others keep what they have. */
CpuHandler cpu_load_short;

#endif
