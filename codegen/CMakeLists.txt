include(${PROJECT_SOURCE_DIR}/cmake/LLVM.cmake)
include(mathlib/mathlib.cmake)

minicu_library(minicu_codegen FOLDERS . input lower mathlib optimizer optimizer/loops ptx
               GENERATED ${mathlib_output} LINK minicu_sema minicu_ptx)
target_link_libraries(minicu_codegen PRIVATE minicu_llvm)
set(MINICU_LLVM_MAJOR ${MINICU_LLVM_MAJOR} PARENT_SCOPE) # the package names its licence
