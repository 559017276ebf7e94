// The 950's SIMT API: what the vendor's simt_api/ headers give, and the namespace Simt.
#ifndef TILEKEY_ASCENDC_SIMT_H
#define TILEKEY_ASCENDC_SIMT_H

#include <tilekey/ascendc/simt/atomics.h>
#include <tilekey/ascendc/simt/constants.h>
#include <tilekey/ascendc/simt/convert.h>
#include <tilekey/ascendc/simt/halves.h>
#include <tilekey/ascendc/simt/integers.h>
#include <tilekey/ascendc/simt/math.h>
#include <tilekey/ascendc/simt/threads.h>
#include <tilekey/ascendc/simt/vectors.h>
#include <tilekey/ascendc/simt/warp.h>

#endif
