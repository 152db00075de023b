# Files as a release wrote them, in a folder named for it. They must open for ever.
minicu_file_tests(stored PATHS release_0.1.test)
