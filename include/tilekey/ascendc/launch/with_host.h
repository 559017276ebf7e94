// launch.h, for a source that has the host's API beside its kernels, such as the platform's or a tiling's.
#ifndef TILEKEY_ASCENDC_LAUNCH_WITH_HOST_H
#define TILEKEY_ASCENDC_LAUNCH_WITH_HOST_H

#include <tilekey/ascendc/host.h>

// A kernel has the dtypes as macros, which would spoil ge::DT_FLOAT. With this one defined it gets none.
#define DT_FLOAT DT_FLOAT
#define TK_USE_DTYPE(name, number, size) using ge::DT_##name;
TK_VENDOR_DTYPES(TK_USE_DTYPE)
#undef TK_USE_DTYPE

#include <tilekey/ascendc/launch.h>

#endif
