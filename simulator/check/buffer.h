/* What the checker keeps of an allocation from one launch to the next, and how it names one outside a launch. */
#ifndef MINICU_SIMULATOR_CHECK_BUFFER_H
#define MINICU_SIMULATOR_CHECK_BUFFER_H

#include "simulator/cpu/events.h"

struct AllocationShadow {
    uint32_t *written;    // a bit for each byte; NULL if all of them are
    struct Shadow *races; // in the arena of launch number `races_launch`
    uint64_t races_launch;
    size_t touched_at; // in that launch's list

    /* From the latest launch that touched it. */
    CpuNaming naming;
    const char *kernel;
    uint64_t thread_count;

    /* For streams/. */
    struct Trail *trails;
    struct Pages *pages;
    bool is_contested; // the running launch does not come after all that is in flight here
    bool is_changed;   // by that launch
};

/* At the end of a launch that touched the allocation. */
void buffer_remember_launch(Allocation *allocation, const CpuLaunchEvent *launch);

/* The size of its elements; 0 if nothing has told. */
uint64_t buffer_element_size(const Allocation *allocation);

/* Adds "c", or "the 4000-byte buffer allocated at add.cu:12". */
void buffer_describe(Text *out, const Allocation *allocation);

/* Adds "c[17]", or "byte 68 of" that buffer. */
void buffer_describe_element(Text *out, const Allocation *allocation, uint64_t offset);

#endif
