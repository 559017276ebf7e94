# find_package(ASC), as in a project for the vendor's toolkit. It gives the language ASC, whose compiler is
# `tilekey c++`. If C++ has no compiler yet it gets that one too, and with it the headers of ACL.
find_program(TILEKEY_COMMAND tilekey HINTS "${CMAKE_CURRENT_LIST_DIR}/../../../../bin"
             "${CMAKE_CURRENT_LIST_DIR}/../../../../../bin" REQUIRED)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
if(NOT CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER "${TILEKEY_COMMAND};c++")
endif()
