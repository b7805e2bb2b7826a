find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
find_library(COSMOS_LIBEDIT edit REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(cosmos ${sources})
cosmos_configure(cosmos)
target_include_directories(cosmos PRIVATE ..)
target_compile_definitions(cosmos PRIVATE COSMOS_VERSION="${PROJECT_VERSION}")
target_link_libraries(cosmos PRIVATE cosmos_api cosmos_lha CLI11::CLI11 Threads::Threads
                      ${COSMOS_LIBEDIT})
set_target_properties(cosmos PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The module for MPI is loaded from here once it is installed.
file(RELATIVE_PATH module_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/cosmos)
target_compile_definitions(cosmos PRIVATE COSMOS_MODULE_FOLDER="${module_folder}")
target_link_libraries(cosmos PRIVATE ${CMAKE_DL_LIBS})

# Under this name the program prints and saves what COSMOS does.
add_custom_command(TARGET cosmos POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink cosmos ${PROJECT_BINARY_DIR}/Cosmos)
