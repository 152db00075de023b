minicu_library(minicu_minicuc SOURCES architecture.c device.c flags.c options.c session.c LINK minicu_codegen)
add_subdirectory(host)
minicu_program(minicuc SOURCES main.c LINK minicu_host minicu_minicuc)
