include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

# Settings that every target of ours shares.
function(cosmos_configure target)
  # No implicit fused multiply-add: one seed must give one answer on every CPU.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers -ffp-contract=off)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})
endfunction()

# cosmos_library(NAME [PUBLIC libs...] [PRIVATE libs...]) builds the current folder as cosmos_NAME.
# Its headers are reached as "NAME/file.hpp" through a link that only its users see, so an include
# against the layering fails to build. It is installed, along with where to find what it links.
function(cosmos_library name)
  cmake_parse_arguments(arg "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(cosmos_${name} STATIC ${sources})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  target_include_directories(cosmos_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  target_link_libraries(cosmos_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  cosmos_configure(cosmos_${name})
  if(PROJECT_IS_TOP_LEVEL)
    set_target_properties(cosmos_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS cosmos_${name} EXPORT cosmos COMPONENT library
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cosmos INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    # At the end of the folder's CMakeLists.txt, which may link more.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL cosmos_export_links cosmos_${name})")
  endif()
endfunction()

# Once installed, TARGET names others' libraries by their files. Its users then need neither their
# headers nor their CMake packages.
function(cosmos_export_links target)
  get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  set(exported "")
  foreach(link IN LISTS links)
    if(link MATCHES "^(\\$<LINK_ONLY:)?cosmos_")
      list(APPEND exported ${link})
      continue()
    endif()
    set(files "")
    cosmos_add_linked_files(files ${link})
    list(TRANSFORM files REPLACE ".+" "$<INSTALL_INTERFACE:\\0>")
    list(APPEND exported $<BUILD_INTERFACE:${link}> ${files})
  endforeach()
  set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${exported})
endfunction()

# Appends to the list RESULT the files and flags that linking LINK stands for.
function(cosmos_add_linked_files result link)
  string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" link ${link})
  if(TARGET ${link})
    get_property(type TARGET ${link} PROPERTY TYPE)
    set(parts "")
    if(NOT type STREQUAL INTERFACE_LIBRARY)
      get_property(parts TARGET ${link} PROPERTY LOCATION)
    endif()
    get_property(more TARGET ${link} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(part IN LISTS parts more)
      cosmos_add_linked_files(${result} ${part})
    endforeach()
  elseif(IS_ABSOLUTE ${link})
    # The link from libx.so belongs to the package of headers.
    file(REAL_PATH ${link} file)
    list(APPEND ${result} ${file})
  else()
    list(APPEND ${result} ${link})
  endif()
  return(PROPAGATE ${result})
endfunction()

# cosmos_embed(TARGET FILE...) lets TARGET include "FILE.inc", a string literal with the file's text.
function(cosmos_embed target)
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    file(READ ${path} text)
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# cosmos_test(NAME libs... [NEEDS things...]) builds the current folder as the doctest suite
# test_NAME. The cases of `doctest::test_suite("needs THING")` are the test NAME-THING, which CTest
# reports as skipped if doctest skipped them.
function(cosmos_test name)
  cmake_parse_arguments(arg "" "" NEEDS ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE cosmos_test_main ${arg_UNPARSED_ARGUMENTS})
  cosmos_configure(test_${name})
  set(apart "")
  foreach(thing IN LISTS arg_NEEDS)
    add_test(NAME ${name}-${thing} COMMAND test_${name} "--test-suite=needs ${thing}")
    set_tests_properties(${name}-${thing} PROPERTIES SKIP_REGULAR_EXPRESSION "test cases: +0 ")
    set(apart "--test-suite-exclude=needs *")
  endforeach()
  add_test(NAME ${name} COMMAND test_${name} ${apart})
endfunction()
