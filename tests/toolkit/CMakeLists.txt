# Projects that know only CUDA's toolkit, built against minicu's stand-in for it.
set(projects ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/projects.py)
minicu_test(toolkit.projects COMMAND ${projects})
minicu_test(toolkit.projects.gpu COMMAND ${projects} --device gpu)
minicu_test(toolkit.projects.more SLOW COMMAND ${projects} --slow)
minicu_file_tests(toolkit PATHS commands)
