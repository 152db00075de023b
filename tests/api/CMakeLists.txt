# The test links the library that users get, and sees only its header.
minicu_program(api_test SOURCES api_test.c LINK minicu)
set_target_properties(api_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
minicu_test(api COMMAND api_test ${CMAKE_CURRENT_SOURCE_DIR}/kernels.ptx cpu)
minicu_test(api.gpu COMMAND api_test ${CMAKE_CURRENT_SOURCE_DIR}/kernels.ptx gpu)
