// The tiling of the high-level calls, such as matmul_tiling and SoftMaxTilingFunc, comes from the user's
// checkout of asc-devkit. Most operators that include its header want only the platform, and need no
// checkout.
#ifndef TILEKEY_ASCENDC_HOST_TILING_API_H
#define TILEKEY_ASCENDC_HOST_TILING_API_H

#include <tilekey/ascendc/host.h>

#if __has_include(<adv_api/tiling_api.h>)
#include <adv_api/tiling_api.h>
#endif

#endif
