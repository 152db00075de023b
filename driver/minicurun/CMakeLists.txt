minicu_import_library(PNG::Static png.h png16 png)
minicu_import_library(ZLIB::Static zlib.h z)

# Arguments and data files are a library of their own, for the fuzzers.
minicu_library(minicu_arguments
  SOURCES arguments.c contents.c data.c defaults.c image.c npy.c rows.c scalar.c session.c spec.c table.c
          values.c
  LINK minicu_core minicu_support PNG::Static ZLIB::Static m)

minicu_library(minicu_runner
  SOURCES child.c command.c compare.c input.c launch.c list.c program.c results.c retry.c run.c
          terminal.c
  LINK minicu_arguments minicu_report)

minicu_program(minicurun SOURCES main.c LINK minicu_runner)
