# Core makes each device, and each device calls core: CMake repeats static libraries that form such a cycle.
minicu_library(minicu_core
  SOURCES allocations.c context.c demangle.c devices.c findings.c launch.c memory.c metadata.c module.c names.c
          options.c queues.c textures.c twin.c types.c uses.c
  LINK minicu_cpu minicu_gpu minicu_ptx minicu_support Jansson::Static)
set_property(TARGET minicu_core PROPERTY LINK_INTERFACE_MULTIPLICITY 3)
