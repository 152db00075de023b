include(headers.cmake)
include(entries/entries.cmake)
add_subdirectory(cudart)
minicu_library(minicu_driver_api FOLDERS driver LINK minicu_cudart)

# libminicudart.a, which minicuc links into whole programs: a copy of the runtime, and the entries to both APIs.
minicu_library(minicu_election FOLDERS entries GENERATED ${CMAKE_CURRENT_BINARY_DIR}/entry_table.c)
minicu_sealed_library(minicudart WITH_SIMULATOR STAGES minicu_election minicu_driver_api minicu_cudart minicu_report
                      EXPORTS __minicu_copy_* __minicu_host_* _Z3min* _Z3max*)
foreach(api runtime driver)
  add_library(minicu_${api}_entries OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${api}_entries.c)
  minicu_configure(minicu_${api}_entries "")
  target_sources(minicudart PRIVATE $<TARGET_OBJECTS:minicu_${api}_entries>)
endforeach()

include(layout.cmake)
include(libraries.cmake)
