# Makes the manual page OUTPUT from TEMPLATE and from PROGRAM's --help, so that the two never disagree.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)

string(FIND "${help}" "\n\n" synopsis_end) # the template has its own synopsis
string(SUBSTRING "${help}" ${synopsis_end} -1 help)
string(REGEX REPLACE "\nExit[^\n]*" "" help "${help}")
string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REPLACE "\n." "\n\\&." help "${help}")
string(REGEX REPLACE "\n([A-Z][A-Za-z ]*):\n" "\n.SS \\1\n" help "${help}")
string(REGEX REPLACE "\n  ([^\n]*[^ \n])   +([^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR\n\\2" help "${help}")
string(REGEX REPLACE "\n  ([^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR" help "${help}")
string(REGEX REPLACE "\n\n+\\." "\n." help "${help}")
string(REGEX REPLACE "\n\n+" "\n.PP\n" help "${help}")
string(STRIP "${help}" HELP)
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
