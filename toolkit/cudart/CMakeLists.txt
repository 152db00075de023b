# The CUDA runtime API.
minicu_library(minicu_cudart FOLDERS . core device graph memory launch LINK minicu_report minicu_runtime)
