# The benchmarks are run by hand; docs/performance.md has the commands.
minicu_program(time_kernel SOURCES kernels/time_kernel.c LINK minicu minicu_support)
