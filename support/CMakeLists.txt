find_package(Threads REQUIRED)
minicu_library(minicu_support SOURCES arena.c file.c map.c text.c vec.c LINK Threads::Threads)
