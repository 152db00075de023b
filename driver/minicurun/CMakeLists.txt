minicu_import_library(PNG::Static png.h png16 png)
minicu_import_library(ZLIB::Static zlib.h z)

# Arguments and data files are a library of their own, for the fuzzers.
minicu_library(minicu_arguments FOLDERS arguments formats
               LINK minicu_simulator PNG::Static ZLIB::Static m)

minicu_library(minicu_runner FOLDERS . launch EXCEPT main.c LINK minicu_arguments minicu_flags minicu_report)

minicu_program(minicurun SOURCES main.c LINK minicu_runner)
