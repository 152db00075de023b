include(ops/sources.cmake)

# A lane loop that Clang cannot vectorise is only slower.
add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)

minicu_library(minicu_cpu
  SOURCES
    # Between launches
    device.c module.c space.c vector/choose.c
    decode/decode.c decode/lower.c decode/lower_control.c decode/lower_memory.c decode/operands.c decode/variables.c
    decode/order.c decode/simplify.c decode/rows.c decode/emit.c
    # Scheduling
    launch.c worker.c block.c barrier.c warp.c warp_state.c collective.c call.c
    # Instructions
    access.c observe.c atomic.c counting.c texture.c special.c printf.c ${OPS_SCALAR_SOURCES}
    # Findings
    fault.c bad_access.c failure.c stuck.c describe.c
  LINK minicu_core minicu_check minicu_ptx minicu_support Threads::Threads m)

# A vector load of fields that were just stored one by one stalls, and the scheduler is full of such fields.
set_property(SOURCE warp.c warp_state.c block.c barrier.c observe.c
             APPEND PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)

# The hot handlers are compiled once for each instruction set, and vector/choose.c picks one at run time.
function(minicu_cpu_variant isa)
  set(sources vector/rows.c vector/resolve.c vector/memory.c vector/together.c ${OPS_VECTOR_SOURCES})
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
