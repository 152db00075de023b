# The starter is no part of this build: it has a CMakeLists.txt of its own, for a student's copy.

minicu_library(minicu_levels FOLDERS levels LINK minicu_sema)

minicu_sources(sources grader)
minicu_program(minicugrade SOURCES ${sources} LINK minicu_support Jansson::Static Threads::Threads)
add_executable(minicu::minicugrade ALIAS minicugrade)

# The grader looks for the tests where an installation has them.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/minicu)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/minicu/course SYMBOLIC)
