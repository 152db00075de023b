# The profile's and the HTML page's part of minicu_report. The page's style and script become arrays of bytes.
set(assets "#include \"runtime/report/html.h\"\n")
foreach(asset "html_style;page.css" "html_script;page.js")
  list(GET asset 0 name)
  list(GET asset 1 file)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND assets "const unsigned char ${name}[] = {${bytes}0};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${file})
endforeach()
file(CONFIGURE OUTPUT html_assets.c CONTENT "${assets}" @ONLY)

set(PROFILE_SOURCES counts.c profile_text.c profile_json.c html.c html_source.c)
set(PROFILE_GENERATED ${CMAKE_CURRENT_BINARY_DIR}/html_assets.c)
