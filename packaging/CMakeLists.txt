# The installed tree, which can be moved, and the packages made of it.
#
# The programs look for their files in ../lib and ../include, so those folders keep these names on every system.

include(CMakePackageConfigHelpers)

install(TARGETS minicuc minicurun minicugrade minicu EXPORT minicu RUNTIME DESTINATION bin ARCHIVE DESTINATION lib)
install(TARGETS minicudart ARCHIVE DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/ DESTINATION include)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/minicu DESTINATION lib USE_SOURCE_PERMISSIONS)
install(DIRECTORY ../course/tests ../course/starter DESTINATION share/minicu/course PATTERN build EXCLUDE)

# ---- For other builds ----

write_basic_package_version_file(minicu-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT minicu NAMESPACE minicu:: FILE minicu-targets.cmake DESTINATION lib/cmake/minicu)
install(FILES minicu-config.cmake minicu-ptx.cmake ${CMAKE_CURRENT_BINARY_DIR}/minicu-config-version.cmake
        DESTINATION lib/cmake/minicu)

get_target_property(libraries minicu INTERFACE_LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX "::")
list(TRANSFORM libraries PREPEND -l)
list(JOIN libraries " " libraries)
configure_file(minicu.pc.in minicu.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/minicu.pc DESTINATION lib/pkgconfig)

# ---- For people ----

foreach(program minicuc minicurun minicugrade)
  add_custom_command(OUTPUT ${program}.1 DEPENDS ${program} ${program}.1.in manual.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${program}> -DVERSION=${PROJECT_VERSION}
            -DTEMPLATE=${CMAKE_CURRENT_SOURCE_DIR}/${program}.1.in -DOUTPUT=${program}.1
            -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 DESTINATION share/man/man1)
  install(FILES completion.bash RENAME ${program} DESTINATION share/bash-completion/completions)
endforeach()
add_custom_target(minicu_manuals ALL DEPENDS minicuc.1 minicurun.1 minicugrade.1)
install(FILES completion.zsh RENAME _minicu DESTINATION share/zsh/site-functions)

set(doc_folder share/doc/minicu)
install(FILES ../README.md ../LICENSE ../NOTICE.md DESTINATION ${doc_folder})
install(DIRECTORY ../docs ../samples DESTINATION ${doc_folder} USE_SOURCE_PERMISSIONS)
install(DIRECTORY ../course DESTINATION ${doc_folder} REGEX "/course/(grader|levels|CMakeLists.txt|starter/build)$" EXCLUDE)

# The licences of what is linked in, as this system's packages of those libraries give them.
foreach(package llvm-${MINICU_LLVM_MAJOR}-dev libclc-${MINICU_LLVM_MAJOR} libjansson-dev libpng-dev zlib1g-dev libzstd-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES ${licence} RENAME ${package}.txt DESTINATION ${doc_folder}/licences OPTIONAL)
endforeach()
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${doc_folder}/licences OPTIONAL)

# ---- Packages: cpack --config build/CPackConfig.cmake ----

set(CPACK_GENERATOR TGZ)
find_program(MINICU_DPKG dpkg)
if(MINICU_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The minicu authors")
set(CPACK_PACKAGE_DESCRIPTION "Compiles CUDA C in milliseconds and runs it on an NVIDIA GPU or on any CPU,
with reports of races, bad accesses and slow memory use by source line.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_FILE_NAME minicu-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | clang") # for whole programs
include(CPack)
