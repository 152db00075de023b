find_package(Threads REQUIRED)
minicu_library(minicu_support SOURCES arena.c file.c json.c map.c stopwatch.c text.c vec.c
               LINK Threads::Threads)
