// What nearly every operator's host code needs. It is precompiled and put before each source, and most of the
// vendor's header paths lead here, so a source sees the same names whichever of them it includes.
//
// Helpers whose names operators also use for their own, such as CeilDiv, stay in headers that must be asked
// for. So do <climits>, <cfloat> and <cmath>, since operators declare constants named like their macros.
#ifndef TILEKEY_ASCENDC_HOST_H
#define TILEKEY_ASCENDC_HOST_H

// Operators count on these without including them.
#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <unistd.h>

#include <tilekey/ascendc/host/log_invalid.h>
#include <tilekey/ascendc/host/op_def.h>
#include <tilekey/ascendc/host/platform.h>
#include <tilekey/ascendc/host/securec.h>
#include <tilekey/ascendc/host/tiling_def.h>

// The vendor's headers leak these names, and operators use them.
using std::map;
using std::string;
using std::vector;

namespace ge {
using std::function, std::shared_ptr, std::string, std::vector;
}

namespace AscendC {}

#define VAR_UNUSED __attribute__((unused))

// A module exports nothing of the operator's.
#define OPBASE_API
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY

#endif
