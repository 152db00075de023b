minicu_file_tests(kernels MODES gpu check SLOW_MODES opt ptxas nvcc nvcc-gpu nvcc-check)
