list(APPEND MINICU_WARNINGS -Wswitch-enum)

# A program links this, and one definition of core/simulator.h: minicu_simulator's, or that of without_simulator.c.
minicu_library(minicu_runtime FOLDERS core core/memory core/module gpu
               LINK minicu_ptx minicu_support Jansson::Static Threads::Threads ${CMAKE_DL_LIBS})

# libminicu_gpu.a: minicu.h, with only the GPU behind it.
minicu_library(minicu_without_simulator SOURCES without_simulator.c)
minicu_sealed_library(minicu_gpu STAGES minicu_without_simulator EXPORTS minicu_*)

foreach(header minicu.h minicu_profile.h minicu_estimate.h minicu_trace.h)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
