// launch.h, for a source that has the host's API beside its kernels, such as the platform's or a tiling's.
#ifndef TILEKEY_ASCENDC_LAUNCH_WITH_HOST_H
#define TILEKEY_ASCENDC_LAUNCH_WITH_HOST_H

#include <tilekey/ascendc/host.h>

// A kernel has the dtypes as macros, which would spoil ge::DT_FLOAT. With this one defined it gets none.
#define DT_FLOAT DT_FLOAT
#define TK_USE_DTYPE(name, number, size) using ge::DT_##name;
namespace tilekey::dtype_names {
TK_VENDOR_DTYPES(TK_USE_DTYPE)
}
using namespace tilekey::dtype_names;
#undef TK_USE_DTYPE

#include <tilekey/ascendc/launch.h>

// The library's macro for Add has the name of a member that each TILING_DATA_FIELD_DEF calls.
#undef tk_add

#endif
