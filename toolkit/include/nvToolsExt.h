/* NVTX marks ranges of time for NVIDIA's profilers. With none attached the calls do nothing, as here. */
#ifndef MINICU_NVTOOLSEXT_H
#define MINICU_NVTOOLSEXT_H

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_t;

struct CUstream_st;
struct CUevent_st;
struct CUctx_st;

#define MINICU_IGNORED(Result, name, ...)                                                                              \
    static inline Result name(__VA_ARGS__) {                                                                           \
        return (Result)0;                                                                                              \
    }
#define MINICU_IGNORED_VOID(name, ...)                                                                                 \
    static inline void name(__VA_ARGS__) {                                                                             \
    }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

MINICU_IGNORED(int, nvtxRangePushA, const char *name)
MINICU_IGNORED(int, nvtxRangePushEx, const nvtxEventAttributes_t *event)
MINICU_IGNORED(int, nvtxRangePop, void)
MINICU_IGNORED(nvtxRangeId_t, nvtxRangeStartA, const char *name)
MINICU_IGNORED(nvtxRangeId_t, nvtxRangeStartEx, const nvtxEventAttributes_t *event)
MINICU_IGNORED_VOID(nvtxRangeEnd, nvtxRangeId_t range)
MINICU_IGNORED_VOID(nvtxMarkA, const char *name)
MINICU_IGNORED_VOID(nvtxMarkEx, const nvtxEventAttributes_t *event)

MINICU_IGNORED(nvtxDomainHandle_t, nvtxDomainCreateA, const char *name)
MINICU_IGNORED(nvtxStringHandle_t, nvtxDomainRegisterStringA, nvtxDomainHandle_t domain, const char *text)
MINICU_IGNORED(int, nvtxDomainRangePushEx, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
MINICU_IGNORED(int, nvtxDomainRangePop, nvtxDomainHandle_t domain)
MINICU_IGNORED(nvtxRangeId_t, nvtxDomainRangeStartEx, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
MINICU_IGNORED_VOID(nvtxDomainRangeEnd, nvtxDomainHandle_t domain, nvtxRangeId_t range)
MINICU_IGNORED_VOID(nvtxDomainMarkEx, nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
MINICU_IGNORED_VOID(nvtxDomainNameCategoryA, nvtxDomainHandle_t domain, uint32_t category, const char *name)
MINICU_IGNORED_VOID(nvtxDomainDestroy, nvtxDomainHandle_t domain)

/* NVIDIA's nvtx3.hpp, of which some courses carry a copy, names these wide forms. */
MINICU_IGNORED(nvtxDomainHandle_t, nvtxDomainCreateW, const wchar_t *name)
MINICU_IGNORED(nvtxStringHandle_t, nvtxDomainRegisterStringW, nvtxDomainHandle_t domain, const wchar_t *text)
MINICU_IGNORED_VOID(nvtxDomainNameCategoryW, nvtxDomainHandle_t domain, uint32_t category, const wchar_t *name)

MINICU_IGNORED_VOID(nvtxNameCategoryA, uint32_t category, const char *name)
MINICU_IGNORED_VOID(nvtxNameOsThreadA, uint32_t thread, const char *name)
MINICU_IGNORED_VOID(nvtxNameCudaDeviceA, int device, const char *name)
MINICU_IGNORED_VOID(nvtxNameCudaStreamA, struct CUstream_st *stream, const char *name)
MINICU_IGNORED_VOID(nvtxNameCudaEventA, struct CUevent_st *event, const char *name)
MINICU_IGNORED_VOID(nvtxNameCuContextA, struct CUctx_st *context, const char *name)

#pragma GCC diagnostic pop
#undef MINICU_IGNORED
#undef MINICU_IGNORED_VOID

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
#define nvtxNameCuContext nvtxNameCuContextA

#endif
