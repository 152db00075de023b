minicu_library(minicu_minicuc SOURCES architecture.c device.c flags.c options.c session.c LINK minicu_codegen)
minicu_program(minicuc SOURCES main.c LINK minicu_minicuc)
