# The value instructions. The first list is compiled once for each instruction set.
set(OPS_VECTOR_SOURCES ops/approximate.c ops/compare.c ops/convert.c ops/float.c ops/half.c ops/integer.c ops/select.c)
set(OPS_SCALAR_SOURCES ops/scalar.c ops/scalar_float.c ops/scalar_integer.c ops/scalar_mixed.c ops/scalar_real.c)

# These run under the instruction's rounding mode, so the C compiler must not assume the default one.
set_property(SOURCE ${OPS_SCALAR_SOURCES} APPEND PROPERTY COMPILE_OPTIONS -frounding-math -ffp-contract=off)
