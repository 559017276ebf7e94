// What the vendor's compiler gives a whole program that has kernels: their API, and the ways to launch them.
// It is precompiled and put before each such source.
#ifndef TILEKEY_ASCENDC_LAUNCH_H
#define TILEKEY_ASCENDC_LAUNCH_H

// Nearly every program includes these, and the vendor's headers leak them.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include <unistd.h>

#include <tilekey/ascendc/kernel/entry.h>
#include <tilekey/ascendc/launch/buffers.h>
#include <tilekey/ascendc/launch/chevrons.h>
#include <tilekey/ascendc/launch/entry.h>

// Programs commonly have an enumerator of this name, and no kernel compares a dtype with it.
#undef DT_UNDEFINED

// No key is known while compiling, so GET_TILING_DATA reads the default struct.
#undef REGISTER_TILING_DEFAULT
#define REGISTER_TILING_DEFAULT(...) using TkDefaultTiling [[maybe_unused]] = __VA_ARGS__;
#define TK_TILING_STRUCT TkDefaultTiling

#endif
