# It rests on the system's C++ compiler, and says so itself if that is missing.
set(CMAKE_ASC_COMPILER_WORKS 1 CACHE INTERNAL "")
