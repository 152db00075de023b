minicu_file_tests(sema MODES gpu SLOW_MODES ptxas nvcc nvcc-rejects)
