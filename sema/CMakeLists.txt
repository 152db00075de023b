minicu_library(minicu_sema
  SOURCES
    sema.c state.c scope.c lookup.c type.c node.c visit.c print.c
    # C
    decl.c specifiers.c declarator.c variable.c function.c body.c record.c enum.c init.c
    stmt.c expr.c operator.c assign.c member.c call.c convert.c cast.c
    constant.c evaluate.c machine.c arithmetic.c
    # CUDA
    builtins.c refusals.c intrinsic.c reach.c mangle.c
    # Warnings
    lint.c divergence.c unset.c format.c
    # C++
    overload.c class.c template.c deduce.c traits.c
  LINK minicu_parser m)
