# The compiler's flags, apart from the compiler, so that minicurun can read them without LLVM.
minicu_library(minicu_flags FOLDERS . LINK minicu_support)
