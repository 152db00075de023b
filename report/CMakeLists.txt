minicu_embed(html_assets.c report/html.h html_style page.css html_script page.js
             html_stepper_style stepper.css html_stepper_script stepper.js)
minicu_embed(chart_assets.c report/charts/charts.h charts_style charts/charts.css charts_timeline_script charts/timeline.js)

minicu_library(minicu_report FOLDERS . charts
               GENERATED ${CMAKE_CURRENT_BINARY_DIR}/html_assets.c ${CMAKE_CURRENT_BINARY_DIR}/chart_assets.c
               LINK minicu_runtime minicu_support Jansson::Static)
