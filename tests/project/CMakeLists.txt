# Tests of the project as a whole: how its folders depend on one another, and how it installs.
minicu_test(project.layers COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/layers.py)
minicu_test(project.reading_path SLOW COMMAND ${MINICU_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/reading_path.py)
minicu_test(project.exercises_apply COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/exercises.sh apply)
minicu_test(project.exercises SLOW COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/exercises.sh build)

if(NOT MINICU_SANITIZE AND MINICU_INSTALL)
  set(install_test bash ${CMAKE_CURRENT_SOURCE_DIR}/install.sh ${PROJECT_BINARY_DIR})
  minicu_test(project.install COMMAND ${install_test} tree)
  minicu_test(project.packages SLOW COMMAND ${install_test} packages)
  minicu_test(project.fetch SLOW COMMAND ${install_test} fetch)
endif()
