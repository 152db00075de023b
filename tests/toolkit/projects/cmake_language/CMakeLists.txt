cmake_minimum_required(VERSION 3.20)
project(lab LANGUAGES CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(kernels STATIC kernels.cu square.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON
                                         CUDA_ARCHITECTURES "75;90" CUDA_STANDARD 17)
target_compile_definitions(kernels PRIVATE "GREETING=\"squares of\"")
target_compile_options(kernels PRIVATE -Wall -fno-strict-aliasing)

add_executable(lab main.cpp)
target_link_libraries(lab PRIVATE kernels CUDA::cudart_static CUDA::cublas)
