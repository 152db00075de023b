minicu_library(minicu_check
  SOURCES checker.c launch.c usage.c clock.c order.c shadow.c race.c race_report.c uninit.c absent.c # --check
          profiler.c tally.c cost.c totals.c advice.c occupancy.c                                    # --profile
  LINK minicu_cpu minicu_support)
