/* NVTX marks ranges of time for NVIDIA's profilers. With none attached the calls do nothing, as here. */
#ifndef MINICU_NVTOOLSEXT_H
#define MINICU_NVTOOLSEXT_H

typedef unsigned long long nvtxRangeId_t;

static inline int nvtxRangePushA(const char *name) {
    return (void)name, 0;
}
static inline int nvtxRangePop(void) {
    return 0;
}
static inline nvtxRangeId_t nvtxRangeStartA(const char *name) {
    return (void)name, 0;
}
static inline void nvtxRangeEnd(nvtxRangeId_t range) {
    (void)range;
}
static inline void nvtxMarkA(const char *name) {
    (void)name;
}

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA

#endif
