/* Why a line is slow, in the source's terms, and what would help. */
#include "simulator/profile/advice.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Less than one part in this many is not worth a learner's time. */
enum { NOTABLE_SHARE = 5 };

enum { MAX_PADDING = 4 };

bool advice_is_due(const MinicuTraffic *traffic) {
    uint64_t waste = traffic->transactions - traffic->ideal_transactions;
    return waste > 0 && waste * NOTABLE_SHARE >= traffic->transactions;
}

const char *advice_topic(MinicuTrafficKind memory) {
    switch (memory) {
    case MINICU_TRAFFIC_GLOBAL: return "coalescing";
    case MINICU_TRAFFIC_SHARED: return "bank-conflict";
    case MINICU_TRAFFIC_CONSTANT: return "constant";
    case MINICU_TRAFFIC_TEXTURE:
    case MINICU_TRAFFIC_LOCAL: // their requests are not kept, and so get no advice
    case MINICU_TRAFFIC_COUNT: break;
    }
    UNREACHABLE();
}

/* The distance in bytes from most lanes to the next, or 0 if they keep no step. In a 2D block, the step changes where
 * a row of threads ends. */
static uint64_t common_stride(const MinicuRequest *request) {
    int64_t steps[MINICU_WARP_SIZE];
    unsigned count = 0;
    CpuLanes rest = request->lanes;
    for (unsigned before = lanes_take(&rest); rest; count++) {
        unsigned lane = lanes_take(&rest);
        steps[count] = (int64_t)(request->offsets[lane] - request->offsets[before]);
        before = lane;
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned alike = 0;
        for (unsigned j = 0; j < count; j++)
            alike += steps[j] == steps[i];
        if (alike * 2 > count)
            return (uint64_t)llabs(steps[i]);
    }
    return 0;
}

static const MinicuType *innermost_element(const MinicuType *type) {
    while (type && type->kind == MINICU_TYPE_ARRAY)
        type = type->element;
    return type;
}

static uint64_t element_size(const MinicuRequest *request, Layout layout) {
    const MinicuType *element = innermost_element(layout.type);
    return element ? element->size : layout.element_size ? layout.element_size : request->size;
}

/* "32 floats", "32 elements" or "6 bytes". */
static const char *name_distance(Arena *arena, const MinicuRequest *request, Layout layout, uint64_t bytes) {
    const MinicuType *element = innermost_element(layout.type);
    uint64_t size = element_size(request, layout);
    if (size == 0 || bytes % size != 0)
        return arena_printf(arena, "%" PRIu64 " bytes", bytes);
    const char *noun = "element";
    if (element &&
        (element->kind == MINICU_TYPE_F32 || element->kind == MINICU_TYPE_F64 || element->kind == MINICU_TYPE_I32))
        noun = element->kind == MINICU_TYPE_F32 ? "float" : element->kind == MINICU_TYPE_F64 ? "double" : "int";
    return arena_printf(arena, "%" PRIu64 " %s%s", bytes / size, noun, bytes == size ? "" : "s");
}

static bool takes_fields(const MinicuRequest *request, Layout layout, uint64_t stride) {
    return stride > request->size && stride == element_size(request, layout);
}

/* ---- Global memory ---- */

static const char *explain_sectors(Arena *arena, const MinicuRequest *request, Layout layout) {
    Text text = {.arena = arena};
    text_printf(&text, "a warp's %s of %s takes %u sectors where %u would do, as ",
                request->kind == MINICU_REQUEST_READ    ? "read"
                : request->kind == MINICU_REQUEST_WRITE ? "write"
                                                        : "update",
                request->variable, request->transactions, request->ideal_transactions);
    uint64_t stride = common_stride(request),
             into = request->offsets[lanes_first(request->lanes)] % MINICU_SECTOR_BYTES;
    if (takes_fields(request, layout, stride))
        text_printf(&text,
                    "each lane takes %u bytes of a %" PRIu64 "-byte struct; keep each field in an array of its own",
                    request->size, stride);
    else if (stride > request->size)
        text_printf(&text,
                    "neighbouring lanes are %s apart; let threadIdx.x step through consecutive elements, by way "
                    "of shared memory if need be",
                    name_distance(arena, request, layout, stride));
    else if (stride == request->size && into != 0)
        text_printf(&text, "it starts %" PRIu64 " bytes into a sector; start rows at multiples of %d bytes", into,
                    MINICU_SECTOR_BYTES);
    else if (stride == request->size)
        text_add(&text, "its lanes cover several short runs; make blockDim.x a multiple of 32");
    else
        text_add(&text,
                 "its lanes are scattered; order the data so that neighbouring threads use neighbouring elements");
    return text_string(&text);
}

/* ---- Shared memory ---- */

static void describe_conflict(Text *text, const MinicuRequest *request) {
    uint32_t banks = 0;
    for (CpuLanes rest = request->lanes; rest;)
        banks |= 1U << (request->offsets[lanes_take(&rest)] / MINICU_BANK_BYTES % MINICU_BANKS);
    if (lanes_count(banks) == 1)
        text_printf(text, "the %u lanes all hit bank %u", lanes_count(request->lanes), lanes_first(banks));
    else
        text_printf(text, "lanes meet in the same banks, and take %u wavefronts where %u would do",
                    request->transactions, request->ideal_transactions);
}

/* The type of a row of an array of two or more dimensions, or NULL. */
static const MinicuType *row_of(const MinicuType *type) {
    const MinicuType *row = NULL;
    for (; type && type->kind == MINICU_TYPE_ARRAY && type->element->kind == MINICU_TYPE_ARRAY; type = type->element)
        row = type->element;
    return row && row->size > 0 ? row : NULL;
}

/* The fewest elements that, added to each row, would halve the request's wavefronts; 0 if none would. */
static uint64_t find_padding(const MinicuRequest *request, Layout layout, const MinicuType *row) {
    uint64_t step = request->size > MINICU_BANK_BYTES ? request->size : MINICU_BANK_BYTES;
    step = (step + row->element->size - 1) / row->element->size;
    for (uint64_t padding = step; padding <= MAX_PADDING * step; padding += step) {
        MinicuRequest padded = *request;
        for (unsigned lane = 0; lane < MINICU_WARP_SIZE; lane++)
            padded.offsets[lane] += (request->offsets[lane] - layout.start) / row->size * padding * row->element->size;
        if (cost_of(&padded).transactions * 2 <= request->transactions)
            return padding;
    }
    return 0;
}

static const char *explain_wavefronts(Arena *arena, const MinicuRequest *request, Layout layout) {
    Text text = {.arena = arena};
    describe_conflict(&text, request);
    const MinicuType *row = row_of(layout.type);
    uint64_t padding = row ? find_padding(request, layout, row) : 0, stride = common_stride(request);
    if (padding) {
        text_printf(&text, ", as rows of %s are %s apart; declare it ", request->variable,
                    name_distance(arena, request, layout, row->size));
        for (const MinicuType *type = layout.type; type->kind == MINICU_TYPE_ARRAY; type = type->element)
            text_printf(&text, "[%" PRIu64 "]", type->length + (type == row ? padding : 0));
    } else if (takes_fields(request, layout, stride)) {
        text_printf(&text, ", as the structs in %s are %" PRIu64 " bytes apart; keep each field in an array of its own",
                    request->variable, stride);
    } else if (stride > request->size) {
        text_printf(&text,
                    ", as neighbouring lanes are %s apart in %s; let them take consecutive elements, or pad the "
                    "array so that the distance is odd",
                    name_distance(arena, request, layout, stride), request->variable);
    } else {
        text_printf(&text, ", as they take different words of %s that lie a multiple of %d bytes apart",
                    request->variable, MINICU_BANKS * MINICU_BANK_BYTES);
    }
    return text_string(&text);
}

const char *advice_explain_request(Arena *arena, const MinicuRequest *request, Layout layout) {
    if (request->memory == MINICU_TRAFFIC_GLOBAL)
        return explain_sectors(arena, request, layout);
    if (request->memory == MINICU_TRAFFIC_SHARED)
        return explain_wavefronts(arena, request, layout);
    return arena_printf(arena,
                        "the lanes read %u different addresses of %s, which constant memory serves one at a "
                        "time; keep it in shared or global memory",
                        request->transactions, request->variable);
}

const char *advice_explain_fragment(Arena *arena, const MinicuRequest *request) {
    if (request->memory == MINICU_TRAFFIC_SHARED)
        return arena_printf(arena,
                            "the rows of a fragment of %s meet in the same banks, and take %u wavefronts where %u "
                            "would do; add 16 bytes to their stride, or 32 for an accumulator",
                            request->variable, request->transactions, request->ideal_transactions);
    return arena_printf(arena,
                        "a fragment takes a few bytes from each of several rows of %s, and so %u sectors where %u "
                        "would do; copy whole tiles through shared memory",
                        request->variable, request->transactions, request->ideal_transactions);
}

/* ---- Whole lines ---- */

size_t advice_on_counts(Arena *arena, const MinicuCounts *counts, MinicuAdvice advice[MAX_ADVICE_ON_COUNTS]) {
    size_t count = 0;
    if (counts->divergent_branches > 0 && counts->divergent_branches * NOTABLE_SHARE >= counts->branches)
        advice[count++] = (MinicuAdvice){
            .topic = "divergence",
            .message = arena_printf(arena,
                                    "in %" PRIu64 " of %" PRIu64 " branches the lanes of a warp go different "
                                    "ways, and each side waits for the other; let whole warps take one side",
                                    counts->divergent_branches, counts->branches),
            .waste = counts->divergent_branches,
        };
    if (counts->contended_atomics > 0 && counts->contended_atomics * NOTABLE_SHARE >= counts->atomics)
        advice[count++] = (MinicuAdvice){
            .topic = "atomics",
            .message = arena_printf(arena,
                                    "%" PRIu64 " of %" PRIu64 " atomics wait for another lane of their warp at "
                                    "the same address; combine the values first, by shuffles or in a register",
                                    counts->contended_atomics, counts->atomics),
            .waste = counts->contended_atomics,
        };
    const MinicuTraffic *local = &counts->traffic[MINICU_TRAFFIC_LOCAL];
    if (local->requests > 0)
        advice[count++] = (MinicuAdvice){
            .topic = "local-memory",
            .message = "this uses local memory, which is as slow as global: an array stays in registers only if all of "
                       "its indices are constants once loops are unrolled",
            .waste = local->transactions,
        };
    return count;
}
