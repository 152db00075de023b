include(${PROJECT_SOURCE_DIR}/cmake/LLVM.cmake)

set(codegen_sources
    codegen.c build.c target.c lines.c
    function.c variable.c statement.c expression.c operator.c place.c aggregate.c copy.c call.c
    checks.c inlining.c passes.c access.c twin.c subscript.c loop.c skip.c stream.c unroll.c metadata.c)
set(codegen_generated "")
include(mathlib.cmake)

minicu_library(minicu_codegen SOURCES ${codegen_sources} GENERATED ${codegen_generated} LINK minicu_sema)
target_link_libraries(minicu_codegen PRIVATE minicu_llvm)
set(MINICU_LLVM_MAJOR ${MINICU_LLVM_MAJOR} PARENT_SCOPE) # the package names its licence
