/* The one table of what minicu refuses by name. To support a feature, delete its row. */
#include "parser/errors/unsupported.h"

#include <string.h>

/* Each list is separated by spaces, and a word that ends in `*` stands for all that start so. */
typedef struct Feature {
    const char *feature; // as in "minicu has no ..."; NULL if host code is not concerned
    const char *names;   // of functions, variables and types
    const char *namespaces;
    const char *attributes;
    const char *advice; // what to write instead

    // For a library of host code that minicu has in part, a name from its header. Where a program lacks that name too,
    // it has only forgotten the #include.
    const char *witness;

    // The names with which most programs start to use it. Where the host's compiler works alone, as on a project's .cpp
    // files, it cannot ask this table. So the build makes each a macro that says the same (toolkit/headers.cmake).
    const char *first_names;

    // Programs often include a header and use nothing of it, so it is the first use that is refused. The build reads
    // these two from this file (toolkit/headers.cmake), and gives each header that text.
    const char *headers;
    const char *stand_in;
} Feature;

static const Feature features[] = {
    // What CUDA itself has removed.
    {.names = "__shfl", .advice = "CUDA has removed it, so write '__shfl_sync(0xffffffff, value, lane)'"},
    {.names = "__shfl_up", .advice = "CUDA has removed it, so write '__shfl_up_sync(0xffffffff, value, delta)'"},
    {.names = "__shfl_down", .advice = "CUDA has removed it, so write '__shfl_down_sync(0xffffffff, value, delta)'"},
    {.names = "__shfl_xor", .advice = "CUDA has removed it, so write '__shfl_xor_sync(0xffffffff, value, lanes)'"},
    {.names = "__ballot", .advice = "CUDA has removed it, so write '__ballot_sync(0xffffffff, predicate)'"},
    {.names = "__any", .advice = "CUDA has removed it, so write '__any_sync(0xffffffff, predicate)'"},
    {.names = "__all", .advice = "CUDA has removed it, so write '__all_sync(0xffffffff, predicate)'"},

    // What only the host has, and kernels often try.
    {.names = "calloc realloc alloca __nv_aligned_device_malloc",
     .advice = "device code allocates with 'malloc' and 'free'"},
    {.names = "cudaDeviceSynchronize",
     .advice = "CUDA lets no kernel wait for its children, so launch what must follow them in 'cudaStreamTailLaunch'"},
    {.names =
         "cudaDevice* cudaGet* cudaMem* cudaStream* cudaEvent* cudaResourceDesc cudaTextureDesc cudaFuncAttributes",
     .advice = "the runtime API is for host code"},
    {.names = "rand srand random drand48 srand48",
     .advice = "it is a host function, so write a small generator or pass in random numbers"},
    {.names = "cout cerr clog endl puts putchar fprintf sprintf snprintf fflush stdout stderr",
     .advice = "it is for host code, and a kernel prints with 'printf'"},
    {.names = "exit abort", .advice = "it is a host function, and a kernel stops with 'return', 'assert' or '__trap'"},
    {.names = "strlen strcmp strncmp strcpy strncpy strcat strchr strstr memcmp memmove atoi atof toupper tolower "
              "isalpha isdigit qsort scanf fopen time sleep usleep",
     .advice = "it is a host function, so write a __device__ one"},
    {.names = "vector string",
     .advice = "the standard library's containers are for host code, so pass a pointer and a length"},

    // Libraries.
    {.names = "curandStateMRG* curandStateMtgp* curandStateSobol* curandStateScrambled* curandDiscrete* "
              "curandDirection* curand_poisson* curand_discrete* curand_mtgp32* "
              "curand_log_normal4* curand_uniform4_double curand_normal4_double skipahead_subsequence",
     .advice = "cuRAND has XORWOW and Philox here, with uniform, normal and log-normal values"},
    {.feature = "cuRAND",
     .names = "curand* CURAND_* mtgp32*",
     .witness = "curandGenerator_t",
     .headers = "curand_mtgp32.h curand_mtgp32_host.h curand_mtgp32_kernel.h curand_mtgp32dc_p_11213.h",
     .stand_in = "#include <curand_kernel.h>"},
    {.feature = "cuBLAS",
     .names = "cublas* CUBLAS_* CUBLASLT_*",
     .witness = "cublasHandle_t",
     .headers = "cublas.h cublas_api.h cublasXt.h",
     .stand_in = "#include <cublas_v2.h>"},
    {.feature = "cuFFT",
     .names = "cufft* CUFFT_*",
     .first_names = "cufftHandle cufftResult cufftResult_t cufftComplex cufftDoubleComplex cufftReal cufftDoubleReal",
     .headers = "cufft.h cufftXt.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "cuSPARSE",
     .names = "cusparse* CUSPARSE_*",
     .first_names = "cusparseHandle_t cusparseStatus_t cusparseMatDescr_t cusparseSpMatDescr_t",
     .headers = "cusparse.h cusparse_v2.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "cuSOLVER",
     .names = "cusolver* CUSOLVER_*",
     .first_names = "cusolverDnHandle_t cusolverSpHandle_t cusolverStatus_t",
     .headers = "cusolverDn.h cusolverSp.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "cuDNN",
     .names = "cudnn* CUDNN_*",
     .first_names = "cudnnHandle_t cudnnStatus_t cudnnTensorDescriptor_t",
     .headers = "cudnn.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "NCCL",
     .names = "nccl* NCCL_*",
     .first_names = "ncclComm_t ncclResult_t ncclUniqueId",
     .headers = "nccl.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "NVML",
     .names = "nvml* NVML_*",
     .first_names = "nvmlInit nvmlDevice_t nvmlReturn_t",
     .headers = "nvml.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "", .names = "CUDA_R_* CUDA_C_* libraryPropertyType", .witness = "cudaDataType"},
    {.feature = "libcu++ beyond its atomics, barriers, pipelines and spans",
     .names = "cuda NV_IF_* NV_DISPATCH_TARGET",
     .namespaces = "cuda",
     .headers = "nv/target cuda/annotated_ptr cuda/functional cuda/latch cuda/ptx cuda/semaphore cuda/std/array "
                "cuda/std/chrono "
                "cuda/std/complex cuda/std/cstdint cuda/std/functional cuda/std/limits cuda/std/span cuda/std/tuple "
                "cuda/std/type_traits cuda/std/utility",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "fp8",
     .names = "__nv_fp8*",
     .advice = "use '__half' or '__nv_bfloat16'",
     .headers = "cuda_fp8.h",
     .stand_in = "#include <cuda_bf16.h>\n#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include "
                 "<string.h>"},

    // Parts of the runtime API and of the Driver API.
    {.feature = "graphics interoperation",
     .names = "cudaGraphics* cuGraphics* CUgraphics* CU_GRAPHICS_* cudaGL* cuGL* cudaEGL* cudaExternal* cuExternal* "
              "CUexternal* CUDA_EXT* CU_EXTERNAL_* cudaImportExternal* cuImportExternal* cudaDestroyExternal* "
              "cuDestroyExternal* cudaSignalExternal* cuSignalExternal* cudaWaitExternal* cuWaitExternal*",
     .first_names = "cudaGraphicsResource_t cudaGraphicsGLRegisterBuffer cudaGraphicsGLRegisterImage "
                    "cudaGraphicsMapResources cudaExternalMemory_t cudaExternalSemaphore_t CUgraphicsResource",
     .headers = "cuda_gl_interop.h cudaGL.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "graphs in the Driver API; the runtime API has them",
     .names = "cuGraph* CUgraph* CU_GRAPH_* CUDA_GRAPH_* cuStreamBeginCapture* cuStreamEndCapture cuStreamIsCapturing "
              "cuStreamGetCaptureInfo CUstreamCapture* CU_STREAM_CAPTURE_*",
     .first_names = "CUgraph CUgraphExec CUgraphNode cuStreamBeginCapture"},
    {.feature = "memory pools in the Driver API; the runtime API has them",
     .names = "cuMemPool* CUmemPool* CUmemoryPool CU_MEMPOOL_* cuDeviceGetDefaultMemPool cuDeviceGetMemPool "
              "cuDeviceSetMemPool cuMemAllocFromPoolAsync",
     .first_names = "CUmemoryPool CUmemPoolProps"},
    {.feature = "user objects",
     .names = "cudaUserObject* cudaGraphRetainUserObject cudaGraphReleaseUserObject "
              "cudaGraphUserObject* cuUserObject* CUuserObject*",
     .first_names = "cudaUserObject_t CUuserObject"},
    {.feature = "",
     .names = "cudaGraphAddExternal* cudaGraphChildGraphNodeOwnership cudaGraphChildGraphOwnership* "
              "cudaGraphDebugDotFlagsConditional* cudaGraphDebugDotFlagsExt* cudaGraphDebugDotFlagsHandles "
              "cudaGraphDebugDotFlagsKernelNodeAttributes cudaGraphDependencyType* cudaGraphDeviceNode_t "
              "cudaGraphExecExternal* cudaGraphExternal* cudaGraphInstantiateConditionalHandleUnused "
              "cudaGraphInstantiateError cudaGraphInstantiateFlagDeviceLaunch cudaGraphInstantiateFlagUpload "
              "cudaGraphInstantiateInvalidStructure cudaGraphInstantiateMultiple* cudaGraphInstantiateNode* "
              "cudaGraphInstantiateParams cudaGraphInstantiateResult cudaGraphInstantiateSuccess "
              "cudaGraphInstantiateWithParams cudaGraphKernelNodeCopyAttributes cudaGraphKernelNodeField* "
              "cudaGraphKernelNodeGetAttribute cudaGraphKernelNodePort* cudaGraphKernelNodeSetAttribute "
              "cudaGraphKernelNodeSetEnabled cudaGraphKernelNodeSetGridDim cudaGraphKernelNodeSetParam "
              "cudaGraphKernelNodeUpdate* cudaGraphNodeTypeCount cudaGraphNodeTypeExt* cudaKernelNodeAttr* "
              "cudaKernelNodeParamsV2 cudaHostNodeParamsV2 cudaMemsetParamsV2 cudaMemAllocNodeParamsV2 "
              "cudaMemAllocationTypeManaged cudaMemAllocationTypeMax cudaMemPoolCreateUsage*"},
    {.feature = "virtual memory management",
     .names = "cuMemAddress* cuMemCreate cuMemRelease cuMemMap* cuMemUnmap cuMemSetAccess cuMemGetAccess "
              "cuMemGetAllocation* CUmemAccess* CUmemAllocation* CUmemGenericAllocationHandle CU_MEM_ACCESS_* "
              "CU_MEM_ALLOC* CU_MEM_HANDLE_*",
     .first_names = "CUmemAllocationProp CUmemAllocationHandleType CUmemGenericAllocationHandle CUmemAccessDesc "
                    "cuMemAddressReserve"},
    {.feature = "memory shared between processes",
     .names = "cudaMemPoolExport* cudaMemPoolImport* cudaMemPoolPtrExportData cudaMemHandleTypeFabric "
              "cudaMemHandleTypePosix* cudaMemHandleTypeWin32* cudaIpc* cuIpc* CUipc* CU_IPC_* cudaEventInterprocess "
              "CU_EVENT_INTERPROCESS",
     .first_names = "cudaIpcMemHandle_t cudaIpcEventHandle_t CUipcMemHandle CUipcEventHandle"},
    {.feature = "surfaces",
     .names = "cudaSurface* cudaCreateSurfaceObject cudaDestroySurfaceObject cudaArraySurfaceLoadStore cudaBoundary* "
              "cuSurf* CUsurf*",
     .first_names = "cudaSurfaceObject_t cudaArraySurfaceLoadStore CUsurfObject",
     .advice = "write to a buffer instead of a surface",
     .headers = "surface_types.h surface_functions.h surface_indirect_functions.h",
     .stand_in = "#include <cuda_runtime.h>\n#include <math.h>\n#include <stdint.h>\n#include <string.h>"},
    {.feature = "3D, layered, cube or mipmapped textures",
     .names = "cudaArrayCubemap cudaArrayLayered cudaArrayTextureGather cudaMipmapped* cudaMallocMipmappedArray "
              "cudaFreeMipmappedArray cudaGetMipmappedArrayLevel cudaResourceTypeMipmappedArray cuMipmapped* "
              "CUmipmapped* cuArray3D* CUDA_ARRAY3D_*",
     .first_names = "cudaArrayCubemap cudaArrayLayered cudaMipmappedArray_t CUDA_ARRAY3D_DESCRIPTOR"},
    {.feature = "texture references, which CUDA has removed; use cudaCreateTextureObject",
     .names =
         "cudaBindTexture* cudaUnbindTexture cudaTextureType* textureReference cuTexRef* CUtexref cuModuleGetTexRef",
     .first_names = "cudaBindTexture cudaBindTextureToArray CUtexref"},
    {.feature = "clusters of blocks", .names = "cudaLaunchAttributeCluster* cudaLaunchAttributePreferredCluster*"},
    {.feature = "",
     .names = "cudaLaunchAttributeDevice* cudaLaunchAttributeLaunch* cudaLaunchAttributeMemSync* "
              "cudaLaunchAttributeNvlink* cudaLaunchAttributeProgrammatic* cudaStreamAttributeMemSync* "
              "cudaStreamCopyAttributes cuLaunchKernelEx CUlaunch* CU_LAUNCH_ATTRIBUTE_* CUstreamAttr* "
              "CU_STREAM_ATTRIBUTE_* CUaccess* CU_ACCESS_*"},
    {.feature = "", .names = "CU_LIMIT_DEV_RUNTIME_*"},
    {.feature = "libraries of modules; use cuModuleLoad",
     .names = "cudaLibrary* cuLibrary* CUlibrary* CU_LIBRARY_* cudaKernel_t cudaGetKernel cuKernel* CUkernel*",
     .first_names = "cudaLibrary_t cudaKernel_t CUlibrary CUkernel"},

    // The rest of the runtime API and NVRTC, of the Driver API, and of its constants.
    {.feature = "",
     .names =
         "NVRTC_ERROR_CANCELLED NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED NVRTC_ERROR_PCH_* NVRTC_ERROR_TIME_* "
         "cudaArrayColorAttachment cudaArrayDeferredMapping cudaArrayGet* cudaArrayMemoryRequirements cudaArraySparse* "
         "cudaAsyncNotification* cudaAtomic* cudaChannelFormatKindNV12 cudaChannelFormatKindSignedBlock* "
         "cudaChannelFormatKindSignedNormalized* cudaChannelFormatKindUnsignedBlock* "
         "cudaChannelFormatKindUnsignedNormalized* cudaCluster* "
         "cudaCreateChannelDescHalf1 cudaCreateChannelDescNV12 cudaDevAttrD3D12CigSupported "
         "cudaDevAttrDeferredMappingCudaArraySupported cudaDevAttrGpuPci* cudaDevAttrHostMemoryPoolsSupported "
         "cudaDevAttrHostNuma* cudaDevAttrIpcEventSupport cudaDevAttrMax cudaDevAttrMemSyncDomainCount "
         "cudaDevAttrMpsEnabled cudaDevAttrNuma* cudaDevAttrOnlyPartialHostNativeAtomicSupported "
         "cudaDevAttrVulkanCigSupported cudaDevP2PAttrOnlyPartialNativeAtomicSupported "
         "cudaDeviceFlushGPUDirectRDMAWrites cudaDeviceGetByPCIBusId "
         "cudaDeviceGetHostAtomicCapabilities cudaDeviceGetNvSciSyncAttributes cudaDeviceGetP2PAtomicCapabilities "
         "cudaDeviceGetTexture1DLinearMaxWidth cudaDeviceNuma* "
         "cudaDeviceRegisterAsyncNotification "
         "cudaDeviceUnregisterAsyncNotification cudaDriverEntry* cudaEmulation* cudaEnableDefault "
         "cudaErrorCdp* cudaErrorContained cudaErrorExternalDevice "
         "cudaErrorInvalidResourceConfiguration cudaErrorInvalidResourceType cudaErrorLossyQuery cudaErrorMps* "
         "cudaErrorTensorMemoryLeak "
         "cudaFlush* cudaFormatMode* cudaFuncAttributeCluster* cudaFuncAttributeMax "
         "cudaFuncAttributeNonPortableClusterSizeAllowed cudaFuncAttributeRequired* cudaFuncGetName "
         "cudaFuncGetParamInfo cudaFunction_t cudaGPUDirect* cudaGetDriver* cudaGetExportTable cudaGetFuncBySymbol "
         "cudaGetSurfaceObjectResourceDesc cudaGetTexture* cudaHostGetFlags cudaHostRegisterIoMemory "
         "cudaInitDevice* cudaJit* cudaJit_* cudaKernelSetAttributeForDevice cudaLaunchMem* "
         "cudaLogLevel* cudaLogs* cudaMemDiscard* cudaMemFabricHandle_t "
         "cudaMemGetDefaultMemPool cudaMemGetMemPool cudaMemLocationTypeNone "
         "cudaMemPrefetchBatchAsync cudaMemRange* cudaMemSetMemPool cudaMemcpy2DArrayToArray "
         "cudaMemcpy2DFromArrayAsync cudaMemcpy2DToArrayAsync cudaMemcpy3DBatch* cudaMemcpy3DOperand* "
         "cudaMemcpy3DPeer* cudaMemcpyArrayToArray cudaMemcpyAttributes cudaMemcpyBatchAsync cudaMemcpyFlag* "
         "cudaMemcpyFlags cudaMemcpyFromArrayAsync cudaMemcpyOperand* cudaMemcpySrc* "
         "cudaMemcpyToArrayAsync cudaNv* cudaOccupancyAvailableDynamicSMemPerBlock cudaOccupancyMaxActiveClusters "
         "cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags cudaOccupancyMaxPotentialBlockSizeWithFlags "
         "cudaOccupancyMaxPotentialClusterSize cudaOffset3D cudaPrefer* cudaResView* cudaResourceViewFormat cudaRound* "
         "cudaSetValidDevices cudaStreamGetId "
         ""
         "nvrtcGetLTOIR nvrtcGetLTOIRSize nvrtcGetOpti* nvrtcGetPCHCreateStatus "
         "nvrtcGetPCHHeap* nvrtcSet*"},
    {.feature = "",
     .names =
         "CUarrayMapInfo CUarraySparseSubresourceType CUarray_cubemap_face CUasync* CUatomic* CUcheckpoint* "
         "CUcigDataType CUclusterSchedulingPolicy CUcoredumpSettings CUctxCigParam CUdevResource* CUdevSm* "
         "CUdeviceNumaConfig CUdevprop CUdriverProcAddress_flags CUevent_record_flags CUevent_sched_flags "
         "CUevent_wait_flags CUexec* CUextent3D CUflush* CUfunctionLoadingState CUgreen* CUjit_cacheMode "
         "CUjit_fallback CUlog* CUlogs* CUmemDecompress* CUmemFabricHandle CUmemHandleType CUmemLocation* "
         "CUmemOperationType CUmemRange* CUmem_advise CUmem_range_attribute CUmemcpy* CUmemcpy3DOperand* "
         "CUmoduleLoadingMode CUmulticast* CUoccupancy_flags CUoffset3D CUprocessState CUresourceViewFormat "
         "CUshared_carveout CUstreamBatch* CUstreamMemoryBarrier_flags CUstreamUpdateCaptureDependencies_flags "
         "CUstreamWaitValue_flags CUstreamWriteValue_flags CUsynchronizationPolicy CUtensor* cuArrayGet* cuCheckpoint* "
         "cuCoredump* cuCtxAttach cuCtxFromGreenCtx cuCtxGetDevResource cuCtxGetExecAffinity cuCtxGetId "
         "cuCtxRecordEvent cuCtxResetPersistingL2Cache cuCtxSetFlags cuCtxWaitEvent cuDevResourceGenerateDesc "
         "cuDevSmResourceSplitByCount cuDeviceGetByPCIBusId cuDeviceGetDevResource cuDeviceGetExecAffinitySupport "
         "cuDeviceGetGraphMemAttribute cuDeviceGetHostAtomicCapabilities cuDeviceGetLuid "
         "cuDeviceGetNvSciSyncAttributes cuDeviceGetP2PAtomicCapabilities cuDeviceGetProperties "
         "cuDeviceGetTexture1DLinearMaxWidth cuDeviceGraphMemTrim cuDeviceRegisterAsyncNotification "
         "cuDeviceSetGraphMemAttribute cuDeviceUnregisterAsyncNotification cuEventRecordWithFlags "
         "cuFlushGPUDirectRDMAWrites cuFuncIsLoaded cuFuncLoad cuFuncSetSharedSize cuGetExportTable cuGreen* cuLaunch "
         "cuLaunchGrid* cuLogs* cuMemAdvise cuMemBatchDecompressAsync cuMemDiscard* cuMemExportToShareableHandle "
         "cuMemGetDefaultMemPool cuMemGetHandleForAddressRange cuMemGetMemPool cuMemHostGetFlags "
         "cuMemImportFromShareableHandle cuMemPrefetch* cuMemRange* cuMemRetainAllocationHandle cuMemSetMemPool "
         "cuMemcpy3DBatchAsync cuMemcpy3DPeer* cuMemcpyAtoA cuMemcpyAtoD cuMemcpyAtoHAsync cuMemcpyBatchAsync "
         "cuMemcpyDtoA cuMemcpyHtoAAsync cuModuleEnumerateFunctions cuModuleGetFunctionCount cuModuleGetLoadingMode "
         "cuModuleGetSurfRef cuMulticast* cuOccupancyAvailableDynamicSMemPerBlock cuOccupancyMaxActiveClusters "
         "cuOccupancyMaxPotentialBlockSizeWithFlags cuOccupancyMaxPotentialClusterSize cuParam* cuPointerGetAttributes "
         "cuPointerSetAttribute cuStreamBatchMemOp cuStreamCopyAttributes cuStreamGetAttribute cuStreamGetCtx "
         "cuStreamGetDevice cuStreamGetGreenCtx cuStreamGetId cuStreamSetAttribute cuStreamUpdateCaptureDependencies "
         "cuStreamWaitValue32 cuStreamWaitValue64 cuStreamWrite* cuTensor* cuTexObjectGet* "
         "cuThreadExchangeStreamCaptureMode"},
    {.feature = "",
     .names =
         "CUDA_ARRAY_MEMORY_REQUIREMENTS CUDA_ARRAY_SPARSE_PROPERTIES CUDA_COOPERATIVE_* CUDA_EMULATION_* "
         "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER CUDA_ERROR_CDP_* CUDA_ERROR_CONTAINED CUDA_ERROR_EXTERNAL_DEVICE "
         "CUDA_ERROR_INVALID_RESOURCE_* CUDA_ERROR_KEY_ROTATION CUDA_ERROR_LOSSY_QUERY CUDA_ERROR_MPS_* "
         "CUDA_ERROR_TENSOR_MEMORY_LEAK CUDA_EVENT_* CUDA_IPC_HANDLE_SIZE CUDA_LAUNCH_PARAMS CUDA_MEMCPY3D_BATCH_OP "
         "CUDA_MEMCPY3D_PEER CUDA_MEM_* CUDA_NVSCISYNC_* CUDA_POINTER_* CU_ARRAY_* "
         "CU_ASYNC_NOTIFICATION_TYPE_OVER_BUDGET CU_ATOMIC_* CU_CLUSTER_* CU_COMPUTE_* CU_COREDUMP_* "
         "CU_CTX_COREDUMP_ENABLE CU_CTX_SYNC_MEMOPS CU_CTX_USER_COREDUMP_ENABLE CU_CUBEMAP_* "
         "CU_DEVICE_ATTRIBUTE_CAN_USE_64_* CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_* "
         "CU_DEVICE_ATTRIBUTE_D3D12_CIG_SUPPORTED CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED "
         "CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED CU_DEVICE_ATTRIBUTE_GPU_PCI_* "
         "CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED "
         "CU_DEVICE_ATTRIBUTE_HOST_MEMORY_POOLS_SUPPORTED CU_DEVICE_ATTRIBUTE_HOST_NUMA_* "
         "CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED "
         "CU_DEVICE_ATTRIBUTE_MAX CU_DEVICE_ATTRIBUTE_MEM_* CU_DEVICE_ATTRIBUTE_MPS_ENABLED "
         "CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED CU_DEVICE_ATTRIBUTE_NUMA_* "
         "CU_DEVICE_ATTRIBUTE_ONLY_PARTIAL_HOST_NATIVE_ATOMIC_SUPPORTED "
         "CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS "
         "CU_DEVICE_ATTRIBUTE_VULKAN_CIG_SUPPORTED CU_DEVICE_NUMA_* CU_DEVICE_P2P_ATTRIBUTE_ACCESS_ACCESS_SUPPORTED "
         "CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED CU_DEV_* CU_EVENT_RECORD_* CU_EVENT_SCHED_* "
         "CU_EVENT_WAIT_EXTERNAL CU_EXEC_* CU_FLUSH_* CU_FUNCTION_* CU_FUNC_ATTRIBUTE_CLUSTER_* CU_FUNC_ATTRIBUTE_MAX "
         "CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED CU_FUNC_ATTRIBUTE_REQUIRED_* "
         "CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM CU_GPU_* CU_GREEN_CTX_DEFAULT_STREAM CU_JIT_CACHE_OPTION_* "
         "CU_JIT_FMA CU_JIT_FTZ CU_JIT_GLOBAL_* CU_JIT_INPUT_NVVM CU_JIT_LTO CU_JIT_MAX_THREADS_PER_BLOCK "
         "CU_JIT_MIN_CTA_PER_SM CU_JIT_NUM_* CU_JIT_OPTIMIZE_UNUSED_DEVICE_VARIABLES CU_JIT_OVERRIDE_DIRECTIVE_VALUES "
         "CU_JIT_POSITION_INDEPENDENT_CODE CU_JIT_PREC_* CU_JIT_REFERENCED_* CU_JIT_SPLIT_COMPILE CU_KERNEL_* "
         "CU_LAUNCH_KERNEL_REQUIRED_BLOCK_DIM CU_LAUNCH_MEM_* CU_LIMIT_CIG_* CU_LIMIT_MAX "
         "CU_LIMIT_MAX_L2_FETCH_GRANULARITY CU_LIMIT_PERSISTING_L2_CACHE_SIZE CU_LIMIT_SHMEM_SIZE CU_LOG_* CU_MEMCPY_* "
         "CU_MEMHOSTREGISTER_IOMEMORY CU_MEMHOSTREGISTER_READ_ONLY CU_MEM_ADVISE_* CU_MEM_CREATE_* CU_MEM_DECOMPRESS_* "
         "CU_MEM_LOCATION_* CU_MEM_OPERATION_* CU_MEM_POOL_CREATE_USAGE_HW_DECOMPRESS CU_MEM_RANGE_* CU_MODULE_* "
         "CU_MULTICAST_* CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE CU_PARAM_TR_DEFAULT CU_POINTER_ATTRIBUTE_ACCESS_* "
         "CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES CU_POINTER_ATTRIBUTE_BUFFER_ID "
         "CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE "
         "CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE CU_POINTER_ATTRIBUTE_MAPPED CU_POINTER_ATTRIBUTE_MAPPING_* "
         "CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE CU_POINTER_ATTRIBUTE_P2P_TOKENS "
         "CU_POINTER_ATTRIBUTE_SYNC_MEMOPS CU_PREFER_* CU_PROCESS_* CU_RESOURCE_TYPE_MIPMAPPED_ARRAY CU_RES_* "
         "CU_SHAREDMEM_* CU_STREAM_ADD_CAPTURE_DEPENDENCIES CU_STREAM_MEMORY_* CU_STREAM_MEM_* "
         "CU_STREAM_SET_CAPTURE_DEPENDENCIES CU_STREAM_WAIT_* CU_STREAM_WRITE_* CU_SYNC_* CU_TARGET_COMPUTE_100A "
         "CU_TARGET_COMPUTE_100F CU_TARGET_COMPUTE_103A CU_TARGET_COMPUTE_103F CU_TARGET_COMPUTE_110A "
         "CU_TARGET_COMPUTE_110F CU_TARGET_COMPUTE_120A CU_TARGET_COMPUTE_120F CU_TARGET_COMPUTE_121A "
         "CU_TARGET_COMPUTE_121F CU_TARGET_COMPUTE_30 CU_TARGET_COMPUTE_32 CU_TARGET_COMPUTE_35 CU_TARGET_COMPUTE_37 "
         "CU_TARGET_COMPUTE_90A CU_TENSOR_* CU_TRSA_OVERRIDE_FORMAT CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION "
         "CU_TRSF_SEAMLESS_CUBEMAP CU_USER_OBJECT_NO_DESTRUCTOR_SYNC"},

    // Built-in functions.
    {.names = "tex3D* tex1DL* tex2DL* tex1DGrad tex2DGrad tex2Dgather texCubemap*",
     .advice = "textures are read with 'tex1Dfetch', 'tex1D' and 'tex2D'"},
    {.names = "surf1D* surf2D* surf3D* surfCubemap*", .advice = "write to a buffer instead of a surface"},
    {.names = "__pipeline_* memcpy_async", .advice = "copy with plain loads and stores"},
    {.names = "j0 j0f j1 j1f jn jnf y0f y1f yn ynf cyl_bessel_i*",
     .advice = "the math library has no Bessel functions"},
    {.names = "isgreater isgreaterequal isless islessequal islessgreater isunordered fpclassify",
     .advice = "compare with operators, 'isnan' and 'isinf'"},
    {.names = "__cpp_*", .advice = "test it with '#if'"},
    {.names = "div_t ldiv_t lldiv_t", .advice = "use '/' and '%'"},
    {.names = "__fmaf_ieee_*", .advice = "use '__fmaf_rn' and its kin"},
    {.names = "__builtin_popcount*", .advice = "use '__popc' or '__popcll'"},
    {.names = "__builtin_clz*", .advice = "use '__clz' or '__clzll'"},
    {.names = "__builtin_ctz* __builtin_ffs*", .advice = "use '__ffs' or '__ffsll', which count from 1"},
    {.names = "__builtin_*"},
    {.names = "normf rnorm rnormf __fns __dp2a* __vabs* __vadd* __vavg* __vcmp* __vhadd* "
              "__vmax* __vmin* __vneg* __vsad* __vset* __vsub* __vib* __vim* __via* "
              "__nv_atomic_* __cvta_* __isGridConstant __cluster* __brkpt "
              "__prof_trigger __barrier_sync*"},

    {.attributes = "aligned packed vector_size ext_vector_type mode cleanup alias constructor destructor address_space "
                   "no_unique_address transparent_union device global host shared constant"},
};

static bool is_listed(const char *list, const char *name) {
    while (list && *list) {
        size_t length = strcspn(list, " *");
        bool is_prefix = list[length] == '*';
        if (strncmp(list, name, length) == 0 && (is_prefix || name[length] == '\0'))
            return true;
        list += length;
        list += strspn(list, " *");
    }
    return false;
}

static const char *describe_lack(Arena *arena, const char *name, const Feature *feature) {
    if (!feature->feature || !*feature->feature)
        return arena_printf(arena, "'%s' is not supported", name);
    const char *amount = feature->witness ? "only a part of" : "no";
    return arena_printf(arena, "'%s' is not supported: minicu has %s %s", name, amount, feature->feature);
}

const char *unsupported_name(Arena *arena, const char *name) {
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        const Feature *feature = &features[i];
        if (feature->witness || !is_listed(feature->names, name))
            continue;
        if (!feature->advice)
            return describe_lack(arena, name, feature);
        return arena_printf(arena, "'%s' is not supported; %s", name, feature->advice);
    }
    return NULL;
}

static const Feature *host_feature(const char *name) {
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].feature && is_listed(features[i].names, name))
            return &features[i];
    return NULL;
}

const char *unsupported_host_name(Arena *arena, const char *name, const char *written) {
    const Feature *feature = host_feature(name);
    return feature ? describe_lack(arena, written, feature) : NULL;
}

const char *unsupported_witness(const char *name) {
    const Feature *feature = host_feature(name);
    return feature ? feature->witness : NULL;
}

bool unsupported_is_namespace(const char *name) {
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (is_listed(features[i].namespaces, name))
            return true;
    return false;
}

bool unsupported_may_be_typedef(const char *name, bool is_in_std) {
    if (!is_in_std)
        return !is_listed("FILE tm timespec timeval string wstring string_view istream ostream ifstream ofstream "
                          "stringstream istringstream ostringstream",
                          name);
    const char *suffix = strrchr(name, '_');
    return is_listed("streamoff streamsize rep", name) || (suffix && is_listed("_t _type", suffix));
}

bool unsupported_is_attribute(const char *name) {
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (is_listed(features[i].attributes, name))
            return true;
    return false;
}
