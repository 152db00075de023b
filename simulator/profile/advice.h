/* Why a line is slow, in the source's terms, and what would help. Texts are made in `arena`. */
#ifndef MINICU_SIMULATOR_PROFILE_ADVICE_H
#define MINICU_SIMULATOR_PROFILE_ADVICE_H

#include "simulator/profile/cost.h"

/* What is known of the variable or buffer that a request touches. */
typedef struct Layout {
    const MinicuType *type; // of a variable; NULL for a buffer, and where the PTX does not say
    uint64_t element_size;  // 0 if unknown
    uint64_t start;         // where it begins, in the terms of the request's offsets
} Layout;

/* Explains the waste of a request to global, shared or constant memory. */
const char *advice_explain_request(Arena *arena, const MinicuRequest *request, Layout layout);

/* The same for a wmma fragment, whose lanes the program does not choose. */
const char *advice_explain_fragment(Arena *arena, const MinicuRequest *request);

/* The word for advice on that memory. */
const char *advice_topic(MinicuTrafficKind memory);

/* Whether enough of an access's traffic is wasted to speak of. */
bool advice_is_due(const MinicuTraffic *traffic);

enum { MAX_ADVICE_ON_COUNTS = 3 };

/* Advice that a line's counts give by themselves: on divergence, atomics and local memory. Returns how much. */
size_t advice_on_counts(Arena *arena, const MinicuCounts *counts, MinicuAdvice advice[MAX_ADVICE_ON_COUNTS]);

#endif
