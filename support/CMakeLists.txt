find_package(Iconv REQUIRED) # a part of the C library, except on macOS
minicu_library(minicu_support FOLDERS . LINK Threads::Threads Iconv::Iconv)
