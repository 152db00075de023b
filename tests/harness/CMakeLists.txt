minicu_program(minicurun-batch SOURCES batch.c LINK minicu_runner)

minicu_file_tests(harness PATHS self.test)
