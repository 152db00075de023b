# The CUDA runtime API, and libminicudart.a, which minicuc links into whole programs.
minicu_library(minicu_cudart
  SOURCES arguments.c copy.c devices.c ending.c errors.c faults.c handles.c images.c launch.c memory.c min_max.c
          properties.c runtime.c streams.c textures.c
  LINK minicu_report minicu_core)
minicu_sealed_library(minicudart STAGES minicu_cudart minicu_report EXPORTS cuda* __minicu_* _Z3min* _Z3max*)
include(headers.cmake)
