// A program of this folder prints each expectation that fails, and so nothing if all is well.
#pragma once
#include <cstdio>

#define EXPECT(...) static_cast<void>((__VA_ARGS__) || std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__))
