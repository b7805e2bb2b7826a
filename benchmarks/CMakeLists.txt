add_executable(ask matrix/ask.cpp)
target_link_libraries(ask PRIVATE cosmos::cosmos)
cosmos_configure(ask)
