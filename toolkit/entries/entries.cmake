# Writes the entries that entries.h describes, from the prototypes in the toolkit's headers.

# Sets `result` to the prototypes of `header`, each as "type name(parameters)" on one line.
function(minicu_read_prototypes result header)
  file(READ ${PROJECT_SOURCE_DIR}/toolkit/include/${header} text)
  string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
  string(REGEX REPLACE " MINICU_DEFAULT\\([^)]*\\)| = 0" "" text "${text}")
  string(REPLACE ";" "|" text "${text}") # which would part CMake's lists
  string(REGEX MATCHALL "\n[A-Za-z][A-Za-z_ ]*[ *](cu|__minicu_)[A-Za-z0-9_]*\\([^|{]*\\)\\|" prototypes "${text}")
  list(TRANSFORM prototypes REPLACE "[ \n]+" " ")
  list(TRANSFORM prototypes REPLACE "^ (.*)\\|$" "\\1")
  list(REMOVE_DUPLICATES prototypes)
  set(${result} "${prototypes}" PARENT_SCOPE)
endfunction()

# minicu_write_entries(FILE header...) writes that C file. It also adds to `entry_rows` and `per_thread_names`.
function(minicu_write_entries file)
  set(code "${entry_includes}")
  foreach(header ${ARGN})
    minicu_read_prototypes(prototypes ${header})
    foreach(prototype IN LISTS prototypes)
      string(REGEX MATCH "^(.*[ *])([A-Za-z0-9_]+)\\((.*)\\)$" prototype "${prototype}")
      set(type "${CMAKE_MATCH_1}")
      set(name "${CMAKE_MATCH_2}")
      set(parameters "${CMAKE_MATCH_3}")
      string(REGEX REPLACE "[^,]*[ *]([A-Za-z0-9_]+)" "\\1" arguments "${parameters}")
      string(REGEX REPLACE "^void$" "" arguments "${arguments}")
      set(keep "${type}entry_result =")
      set(give "return entry_result;")
      if(type STREQUAL "void ")
        set(keep "")
        set(give "")
      endif()

      string(APPEND entry_rows "    {\"${name}\", (EntryFunction)${name}},\n")
      string(APPEND code "${prototype} {\n    static EntrySlot slot;\n"
                         "    ${keep} ENTRY_TARGET(${name}, slot)(${arguments});\n    ${give}\n}\n")

      # Under --default-stream per-thread, a function that may use the default stream is linked by another name.
      if(name MATCHES "^cu(da)?(Memcpy|Memset|LaunchKernel)" OR parameters MATCHES "(cudaStream_t|CUstream) [a-z]")
        string(APPEND per_thread_names "#pragma redefine_extname ${name} ${name}_ptsz\n")
        string(APPEND code "${type}${name}_ptsz(${parameters}) {\n    int earlier = __minicu_use_thread_stream(1);\n"
                           "    ${keep} ${name}(${arguments});\n    __minicu_use_thread_stream(earlier);\n    ${give}\n}\n")
      endif()
    endforeach()
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "${code}" @ONLY)
  set(entry_rows "${entry_rows}" PARENT_SCOPE)
  set(per_thread_names "${per_thread_names}" PARENT_SCOPE)
endfunction()

set(entry_includes "")
foreach(header entries/entries.h include/cuda.h include/cuda_runtime_api.h include/cuda_stubs.h)
  string(APPEND entry_includes "#include \"toolkit/${header}\"\n")
endforeach()

minicu_write_entries(runtime_entries.c cuda_place.h cuda_graph_api.h cuda_runtime_api.h cuda_stubs.h)
minicu_write_entries(driver_entries.c cuda.h)
file(CONFIGURE OUTPUT entry_table.c @ONLY
     CONTENT "${entry_includes}const EntryRow entry_table[] = {\n${entry_rows}    {0, 0},\n};\n")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/minicu/cuda_per_thread.h @ONLY
     CONTENT "/* For --default-stream per-thread. */\n#pragma once\n${per_thread_names}")
