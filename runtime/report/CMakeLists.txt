include(profile.cmake)
minicu_library(minicu_report
  SOURCES findings.c json.c sources.c status.c ${PROFILE_SOURCES}
  GENERATED ${PROFILE_GENERATED}
  LINK minicu_core minicu_check minicu_support Jansson::Static)
