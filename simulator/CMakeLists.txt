add_subdirectory(cpu)
minicu_library(minicu_check FOLDERS check check/screen check/streams check/values trace LINK minicu_cpu minicu_support)
target_compile_options(minicu_check PRIVATE -Wswitch-enum)
minicu_library(minicu_profile FOLDERS profile timing timing/assembler LINK minicu_cpu minicu_support m)
# Fusing, where a processor can, would make an estimate differ from one host to another.
target_compile_options(minicu_profile PRIVATE -ffp-contract=off)

# What a program links to have both devices. Only the runtime needs simulator.c, and it comes later on the linker's
# line, so that file is handed over as an object, which no linker leaves out.
add_library(minicu_simulator_door OBJECT simulator.c)
minicu_configure(minicu_simulator_door simulator.c)
add_library(minicu_simulator INTERFACE)
target_link_libraries(minicu_simulator INTERFACE $<TARGET_OBJECTS:minicu_simulator_door> minicu_cpu)
add_dependencies(minicu_simulator minicu_simulator_door)

# libminicu.a: minicu.h, with both devices behind it.
minicu_sealed_library(minicu WITH_SIMULATOR EXPORTS minicu_*)
