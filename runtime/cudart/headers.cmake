# The headers of whole programs, gathered in include/minicu, where minicuc looks for them.

set(folder ${PROJECT_BINARY_DIR}/include/minicu)

foreach(header cuda.h cuda_fp16.h cuda_runtime.h cuda_runtime_api.h cuda_stubs.h device_launch_parameters.h
               driver_types.h host_defines.h math_constants.h math_functions.h nvToolsExt.h texture_types.h
               vector_types.h)
  configure_file(${PROJECT_SOURCE_DIR}/runtime/include/${header} ${folder}/${header} COPYONLY)
endforeach()

# minicu_headers(TEXT header...) gives each header that one line.
function(minicu_headers text)
  foreach(header ${ARGN})
    file(CONFIGURE OUTPUT ${folder}/${header} CONTENT "${text}\n" @ONLY)
  endforeach()
endfunction()

# Parts of NVIDIA's cuda_runtime.h that programs include by name.
minicu_headers("#include <cuda_runtime.h>"
  builtin_types.h channel_descriptor.h common_functions.h crt/host_defines.h cuda_device_runtime_api.h
  cuda_profiler_api.h cuda_texture_types.h device_atomic_functions.h device_functions.h device_types.h
  driver_functions.h sm_20_atomic_functions.h sm_30_intrinsics.h sm_32_atomic_functions.h sm_35_atomic_functions.h
  sm_60_atomic_functions.h texture_fetch_functions.h texture_indirect_functions.h vector_functions.h)
minicu_headers("#include <nvToolsExt.h>" nvtx3/nvToolsExt.h)

# What minicu lacks. Programs often include these and use nothing of them, so it is the first use that is refused:
# by the device half for the namespaces, and by minicuc's rewriter for each library's prefix.
minicu_headers("namespace cooperative_groups {}" cooperative_groups.h cooperative_groups/reduce.h)
minicu_headers("#include <cuda_fp16.h>\nnamespace nvcuda { namespace wmma {} }" mma.h)
minicu_headers("#pragma minicu unsupported __nv bfloat16" cuda_bf16.h)
minicu_headers("#pragma minicu unsupported cublas cuBLAS" cublas.h cublas_v2.h cublasLt.h cublasXt.h)
minicu_headers("#pragma minicu unsupported cu complex types\n#pragma minicu unsupported make_cu complex types" cuComplex.h)
minicu_headers("#pragma minicu unsupported cub CUB" cub/cub.cuh)
minicu_headers("#pragma minicu unsupported cudnn cuDNN" cudnn.h)
minicu_headers("#pragma minicu unsupported cufft cuFFT" cufft.h cufftXt.h)
minicu_headers("#pragma minicu unsupported curand cuRAND" curand.h curand_kernel.h)
minicu_headers("#pragma minicu unsupported cusolver cuSOLVER" cusolverDn.h cusolverSp.h)
minicu_headers("#pragma minicu unsupported cusparse cuSPARSE" cusparse.h cusparse_v2.h)
foreach(name binary_search complex copy count device_free device_malloc device_ptr device_vector execution_policy extrema
             fill find for_each functional gather generate host_vector inner_product iterator/constant_iterator
             iterator/counting_iterator iterator/transform_iterator iterator/zip_iterator pair partition random reduce
             remove replace scan scatter sequence sort transform transform_reduce tuple unique universal_vector version)
  minicu_headers("#pragma minicu unsupported thrust Thrust" thrust/${name}.h)
endforeach()
