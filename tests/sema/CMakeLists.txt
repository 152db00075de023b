minicu_file_tests(sema MODES gpu SLOW_MODES check ptxas nvcc nvcc-rejects)
