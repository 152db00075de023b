minicu_library(minicu_check
  SOURCES occupancy.c
  LINK minicu_support)
