# A project as the vendor's toolkit takes it. docs/programs.md says how to build it with tilekey.
cmake_minimum_required(VERSION 3.19)
find_package(ASC REQUIRED)
project(programs LANGUAGES ASC CXX)

add_executable(add add.asc)
target_compile_options(add PRIVATE --npu-arch=dav-2201)

add_library(addn_kernel STATIC addn_kernel.cpp)
set_source_files_properties(addn_kernel.cpp PROPERTIES LANGUAGE ASC)
add_executable(addn_launch addn_launch.cpp)
target_link_libraries(addn_launch PRIVATE addn_kernel ascendcl)
