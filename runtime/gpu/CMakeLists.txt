minicu_library(minicu_gpu
  SOURCES device.c driver.c memory.c queue.c
  LINK minicu_core ${CMAKE_DL_LIBS})
