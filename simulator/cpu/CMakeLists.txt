list(APPEND MINICU_WARNINGS -Wswitch-enum)

# These run under the instruction's rounding mode, so the C compiler must not assume the default one.
set(scalar_sources ops/scalar.c ops/scalar_float.c ops/scalar_integer.c ops/scalar_mixed.c ops/scalar_real.c)
set_property(SOURCE ${scalar_sources} APPEND PROPERTY COMPILE_OPTIONS -frounding-math -ffp-contract=off)

# A lane loop that Clang cannot vectorise is only slower.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)

minicu_library(minicu_cpu
  FOLDERS . decode execute faults heap SOURCES vector/choose.c ${scalar_sources}
  LINK minicu_check minicu_profile minicu_runtime m)

# A vector load of fields that were just stored one by one stalls, and these files are full of such fields.
set_property(SOURCE warp.c warp_state.c block.c barrier.c execute/observe.c gang/linear.c gang/plan.c
             APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)

# The hot handlers are compiled once for each instruction set, and vector/choose.c picks one at run time.
function(minicu_cpu_variant isa)
  minicu_sources(sources ops vector gang)
  list(REMOVE_ITEM sources vector/choose.c ${scalar_sources})
  add_library(minicu_cpu_${isa} OBJECT ${sources})
  minicu_configure(minicu_cpu_${isa} "${sources}")
  target_compile_definitions(minicu_cpu_${isa} PRIVATE CPU_ISA=${isa})
  # Fusing a multiply and an add, unasked, would change results.
  target_compile_options(minicu_cpu_${isa} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math ${ARGN})
  if(NOT MINICU_SANITIZE)
    target_compile_options(minicu_cpu_${isa} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-stack-protector)
  endif()
  target_sources(minicu_cpu PRIVATE $<TARGET_OBJECTS:minicu_cpu_${isa}>)
  target_compile_definitions(minicu_cpu PRIVATE CPU_HAS_${isa})
endfunction()

minicu_cpu_variant(portable)
# Sanitizers cannot see into a masked load or a gather, so they get only the portable handlers, which they can check.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT MINICU_SANITIZE)
  set(avx2 -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt)
  minicu_cpu_variant(avx2 ${avx2})
  minicu_cpu_variant(avx512 ${avx2} -mavx512f -mavx512vl -mavx512bw -mavx512dq -mavx512cd -mprefer-vector-width=512)
endif()
