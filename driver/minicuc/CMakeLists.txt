minicu_embed(view_assets.c driver/minicuc/view/view.h
             view_body view/page.html view_style view/page.css view_script view/page.js)
minicu_library(minicu_minicuc FOLDERS . options view EXCEPT main.c GENERATED ${CMAKE_CURRENT_BINARY_DIR}/view_assets.c
               LINK minicu_codegen minicu_flags minicu_levels)
add_subdirectory(host)
minicu_program(minicuc SOURCES main.c LINK minicu_host minicu_minicuc)
