// opbase's odds and ends for tiling functions.
#ifndef TILEKEY_ASCENDC_HOST_TILING_UTILS_H
#define TILEKEY_ASCENDC_HOST_TILING_UTILS_H

#include <tilekey/ascendc/host/tiling_context.h>

namespace Ops::Base {

// Whether the chip's vector calls work on registers, as the 950's do.
bool IsRegbaseSocVersion(const gert::TilingContext *context);
bool IsRegbaseSocVersion(const gert::TilingParseContext *context);

// [1] in place of a scalar.
const gert::Shape &EnsureNotScalar(const gert::Shape &shape);

} // namespace Ops::Base

#endif
