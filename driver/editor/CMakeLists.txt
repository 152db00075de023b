# What minicu_editor.h includes: device code's built-in functions, from the compiler's own table and prelude.
set(folder ${PROJECT_BINARY_DIR}/include/minicu/editor)
file(MAKE_DIRECTORY ${folder})

minicu_program(declare_builtins SOURCES declare_builtins.c LINK minicu_sema)
set_target_properties(declare_builtins PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT ${folder}/builtins.h COMMAND declare_builtins ${folder}/builtins.h DEPENDS declare_builtins VERBATIM)

# minicu_expand_prelude(NAME file...) writes NAME.h with the macros expanded, so that none reaches a program.
function(minicu_expand_prelude name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/sema/prelude/ OUTPUT_VARIABLE files)
  list(TRANSFORM files REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT ${name}.mcu CONTENT "${includes}" @ONLY)
  add_custom_command(OUTPUT ${folder}/${name}.h COMMAND $<TARGET_FILE:minicuc> -w -E ${name}.mcu -o ${folder}/${name}.h
                     DEPENDS ${files} VERBATIM)
endfunction()

minicu_expand_prelude(half half.cuh)
minicu_expand_prelude(functions atomics.cuh intrinsics.cuh math.cuh math_exact.cuh math_float.cuh math_double.cuh
                      math_float_special.cuh math_double_special.cuh texture.cuh warp.cuh)
add_custom_target(minicu_editor_headers ALL DEPENDS ${folder}/builtins.h ${folder}/half.h ${folder}/functions.h)
add_dependencies(minicu_editor_headers minicuc)
