cmake_minimum_required(VERSION 3.16)
project(user CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(tilekey 1.0 REQUIRED)
set_source_files_properties(../add.c PROPERTIES LANGUAGE CXX)

add_executable(add-shared ../add.c)
target_link_libraries(add-shared tilekey::tilekey)
add_executable(add-static ../add.c)
target_link_libraries(add-static tilekey::static)
