include(${PROJECT_SOURCE_DIR}/cmake/LLVM.cmake)

set(codegen_sources
    codegen.c build.c target.c
    # From the typed tree to LLVM IR
    function.c variable.c statement.c expression.c operator.c place.c aggregate.c copy.c call.c lines.c checks.c
    spaces.c
    # What the PTX says about itself
    access.c metadata.c
    # Speed
    optimizer/passes.c optimizer/block_size.c optimizer/inlining.c optimizer/twin.c optimizer/subscript.c
    optimizer/induction.c optimizer/loop.c optimizer/skip.c optimizer/stream.c optimizer/unroll.c)
set(codegen_generated "")
include(mathlib.cmake)

minicu_library(minicu_codegen SOURCES ${codegen_sources} GENERATED ${codegen_generated} LINK minicu_sema)
target_link_libraries(minicu_codegen PRIVATE minicu_llvm)
set(MINICU_LLVM_MAJOR ${MINICU_LLVM_MAJOR} PARENT_SCOPE) # the package names its licence
