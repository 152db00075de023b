minicu_file_tests(codegen MODES gpu SLOW_MODES ptxas nvcc)
