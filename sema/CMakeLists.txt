minicu_library(minicu_sema
  FOLDERS . names decl expr stmt constant cuda cxx/class cxx/lambda cxx/object cxx/overload cxx/template cxx warnings
  LINK minicu_parser m)
