# Cooperative groups, tensor cores, and our part of libcu++.
minicu_file_tests(groups PATHS kernels MODES gpu check SLOW_MODES ptxas nvcc-gpu)

# What each program prints is what nvcc's build printed on a GPU: compare.py --record.
file(GLOB programs CONFIGURE_DEPENDS programs/*.cu)
set(compare ${MINICU_PYTHON} ${PROJECT_SOURCE_DIR}/tests/programs/compare.py ${programs})
minicu_test(groups.programs COMMAND ${compare})
minicu_test(groups.programs.gpu COMMAND ${compare} --device gpu)
