/* What libcuda.so.1 has besides its entries. */
#include "toolkit/include/cuda.h"
#include "toolkit/include/cuda_stubs.h"

/* By this, the GPU device knows that the library is not a driver. */
extern const char minicu_stands_in_for_driver;
const char minicu_stands_in_for_driver = 1;

/* A program that finds functions with dlsym or ctypes may ask for the names from before `_v2`. These take the same
 * parameters under either name. Most others took sizes and addresses of 32 bits. */
#undef cuCtxDestroy
#undef cuCtxPushCurrent
#undef cuCtxPopCurrent
#undef cuStreamDestroy
#undef cuEventDestroy
#undef cuMemHostRegister

#define OLDER_NAME(name, parameters, arguments)                                                                        \
    CUresult name parameters;                                                                                          \
    CUresult name parameters {                                                                                         \
        return name##_v2 arguments;                                                                                    \
    }

OLDER_NAME(cuCtxDestroy, (CUcontext context), (context))
OLDER_NAME(cuCtxPushCurrent, (CUcontext context), (context))
OLDER_NAME(cuCtxPopCurrent, (CUcontext * context), (context))
OLDER_NAME(cuStreamDestroy, (CUstream stream), (stream))
OLDER_NAME(cuEventDestroy, (CUevent event), (event))
OLDER_NAME(cuMemHostRegister, (void *pointer, size_t bytes, unsigned flags), (pointer, bytes, flags))

/* A program such as PyCUDA does not load unless each function that it may call exists. These say, when they are called,
 * that they are not supported. They look at no argument, so one signature serves for all. */
#define ABSENT(name)                                                                                                   \
    int name(void);                                                                                                    \
    int name(void) {                                                                                                   \
        return __minicu_refuse(#name);                                                                                 \
    }

#undef cuMemcpyDtoDAsync // its form of 32 bits

ABSENT(cuArray3DCreate_v2)
ABSENT(cuArray3DGetDescriptor_v2)
ABSENT(cuArrayGetDescriptor_v2)
ABSENT(cuCtxAttach)
ABSENT(cuDeviceGetByPCIBusId)
ABSENT(cuDeviceGetProperties)
ABSENT(cuFuncSetSharedSize)
ABSENT(cuGetExportTable)
ABSENT(cuGraphicsGLRegisterBuffer)
ABSENT(cuGraphicsGLRegisterImage)
ABSENT(cuGraphicsMapResources)
ABSENT(cuGraphicsResourceGetMappedPointer_v2)
ABSENT(cuGraphicsResourceSetMapFlags)
ABSENT(cuGraphicsSubResourceGetMappedArray)
ABSENT(cuGraphicsUnmapResources)
ABSENT(cuGraphicsUnregisterResource)
ABSENT(cuIpcCloseMemHandle)
ABSENT(cuIpcGetEventHandle)
ABSENT(cuIpcGetMemHandle)
ABSENT(cuIpcOpenEventHandle)
ABSENT(cuIpcOpenMemHandle)
ABSENT(cuIpcOpenMemHandle_v2)
ABSENT(cuLaunch)
ABSENT(cuLaunchGrid)
ABSENT(cuLaunchGridAsync)
ABSENT(cuMemHostGetFlags)
ABSENT(cuMemcpy3DPeer)
ABSENT(cuMemcpy3DPeerAsync)
ABSENT(cuMemcpyAtoA_v2)
ABSENT(cuMemcpyAtoD_v2)
ABSENT(cuMemcpyAtoHAsync_v2)
ABSENT(cuMemcpyDtoA_v2)
ABSENT(cuMemcpyDtoDAsync)
ABSENT(cuMemcpyHtoAAsync_v2)
ABSENT(cuMipmappedArrayCreate)
ABSENT(cuMipmappedArrayDestroy)
ABSENT(cuMipmappedArrayGetLevel)
ABSENT(cuModuleGetSurfRef)
ABSENT(cuModuleGetTexRef)
ABSENT(cuParamSetSize)
ABSENT(cuParamSetTexRef)
ABSENT(cuParamSetf)
ABSENT(cuParamSeti)
ABSENT(cuParamSetv)
ABSENT(cuProfilerInitialize)
ABSENT(cuSurfRefGetArray)
ABSENT(cuSurfRefSetArray)
ABSENT(cuTexRefCreate)
ABSENT(cuTexRefDestroy)
ABSENT(cuTexRefGetAddressMode)
ABSENT(cuTexRefGetAddress_v2)
ABSENT(cuTexRefGetArray)
ABSENT(cuTexRefGetFilterMode)
ABSENT(cuTexRefGetFlags)
ABSENT(cuTexRefGetFormat)
ABSENT(cuTexRefSetAddress2D_v3)
ABSENT(cuTexRefSetAddressMode)
ABSENT(cuTexRefSetAddress_v2)
ABSENT(cuTexRefSetArray)
ABSENT(cuTexRefSetFilterMode)
ABSENT(cuTexRefSetFlags)
ABSENT(cuTexRefSetFormat)
