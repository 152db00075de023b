find_package(Threads REQUIRED)
minicu_library(minicu_support
  SOURCES arena.c diag.c encoding.c excerpt.c file.c json.c map.c quantity.c source.c stopwatch.c text.c vec.c
  LINK Threads::Threads)
