/* Looking at a host unit's tokens by their indices, editing them, and printing the result. */
#ifndef MINICU_DRIVER_MINICUC_HOST_TOKENS_H
#define MINICU_DRIVER_MINICUC_HOST_TOKENS_H

#include "driver/minicuc/host/scan.h"

#define CUDA_QUALIFIERS "__global__ __device__ __host__ __shared__ __constant__ __managed__ __noinline__"

/* The token at `index`, or a HOST_END one for any index outside the unit. */
HostToken *tokens_at(const HostUnit *unit, size_t index);
bool tokens_is(const HostUnit *unit, size_t index, const char *spelling);
bool tokens_is_name(const HostUnit *unit, size_t index);
bool tokens_is_end(const HostUnit *unit, size_t index);

/* `spellings` are separated by single spaces. */
bool tokens_is_one_of(const HostUnit *unit, size_t index, const char *spellings);

/* The index after the token, or after the whole group if it opens a bracket. */
size_t tokens_skip(const HostUnit *unit, size_t index);

/* The tokens from `begin` up to `end` as one line of source. */
const char *tokens_spell(const HostUnit *unit, size_t begin, size_t end);

void tokens_insert_before(HostUnit *unit, size_t index, const char *text);
void tokens_insert_after(HostUnit *unit, size_t index, const char *text);
void tokens_remove(HostUnit *unit, size_t begin, size_t end);

/* Adds the unit's text with its edits. Every token stays on its line. */
void tokens_print(const HostUnit *unit, Text *out);

#endif
