# cuRAND, cuBLAS, Thrust and CUB, against what NVIDIA's libraries printed on a GPU; and the mistakes that are made with them.
# The results in rules/ are derived by hand, or from plain loops.
set(compare ${MINICU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/programs/compare.py)
file(GLOB linked CONFIGURE_DEPENDS programs/cublas.cu programs/curand.cu)
file(GLOB templates CONFIGURE_DEPENDS programs/cub.cu programs/rarely_used.cu programs/thrust_*.cu)
minicu_test(libraries.linked COMMAND ${compare} ${linked})
minicu_test(libraries.templates SLOW COMMAND ${compare} ${templates})
minicu_test(libraries.gpu COMMAND ${compare} --device gpu ${linked} ${templates})
minicu_test(libraries.rules SLOW COMMAND ${MINICU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/harness/run.py
            ${CMAKE_CURRENT_SOURCE_DIR}/rules)
minicu_file_tests(libraries.places PATHS mistakes/reported_at_the_call.cu)
minicu_test(libraries.mistakes SLOW COMMAND ${MINICU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/harness/run.py
            ${CMAKE_CURRENT_SOURCE_DIR}/mistakes)
