# A script: writes to OUTPUT, as a C array, the bitcode of those functions of LIBCLC that the builtin TABLE names.

file(READ ${TABLE} table)
string(REGEX MATCHALL "_Z[0-9]+[a-z0-9_]+" names "${table}")
list(TRANSFORM names PREPEND --func= OUTPUT_VARIABLE wanted)
list(JOIN names "," names)
execute_process(COMMAND ${EXTRACT} --recursive --keep-const-init ${wanted} ${LIBCLC}
                COMMAND ${OPT} -passes=internalize,globaldce -internalize-public-api-list=${names} -S
                OUTPUT_VARIABLE module COMMAND_ERROR_IS_FATAL ANY)

# Tables go to global memory: in constant memory they would count against the program's 64 KiB, and lanes that read
# different entries would take turns.
string(REPLACE "addrspace(4)" "addrspace(1)" module "${module}")
# libclc 19 reads its 158 bytes of 2/pi as ten aligned vectors of 16.
string(REGEX REPLACE "(\n@PIBITS_TBL = [^[]*)\\[158 x i8\\] (c\"[^\"]*)\", align 1" "\\1[160 x i8] \\2\\\\00\\\\00\", align 16"
       module "${module}")
# The linker copies a function of this linkage only if it is called.
string(REGEX REPLACE "\ndefine (dso_local |hidden |weak_odr )*" "\ndefine linkonce_odr " module "${module}")
string(REPLACE "define linkonce_odr internal" "define internal" module "${module}")
# The target and the module's flags are the program's to choose.
string(REGEX REPLACE " \"(target-cpu|target-features|frame-pointer)\"=\"[^\"]*\"" "" module "${module}")
string(REGEX REPLACE "\n![a-z][a-z.]* = [^\n]*" "" module "${module}")

file(WRITE ${OUTPUT}.ll "${module}")
execute_process(COMMAND ${OPT} ${OUTPUT}.ll -o ${OUTPUT}.bc COMMAND_ERROR_IS_FATAL ANY)
file(READ ${OUTPUT}.bc bytes HEX)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include <stddef.h>\n_Alignas(4) const unsigned char mathlib_bitcode[] = {\n${bytes}};\n"
                     "const size_t mathlib_bitcode_size = sizeof mathlib_bitcode;\n")
