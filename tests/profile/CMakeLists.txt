minicu_file_tests(profile)
minicu_test(profile.nsight COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/nsight.py)
minicu_test(profile.page COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/page.py)

# The toolkit's cuda_occupancy.h is the oracle, where there is a toolkit.
minicu_program(occupancy_oracle SOURCES occupancy_oracle.c LINK minicu)
set_target_properties(occupancy_oracle PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
find_path(CUDA_OCCUPANCY_DIR cuda_occupancy.h PATHS /usr/local/cuda ENV CUDA_HOME PATH_SUFFIXES include)
if(CUDA_OCCUPANCY_DIR)
  target_include_directories(occupancy_oracle SYSTEM PRIVATE ${CUDA_OCCUPANCY_DIR})
endif()
minicu_test(profile.occupancy COMMAND occupancy_oracle)
