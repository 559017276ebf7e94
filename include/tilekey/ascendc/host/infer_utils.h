// opbase's inference for element-wise and broadcasting operators. Each sets output 0, and logs a failure.
#ifndef TILEKEY_ASCENDC_HOST_INFER_UTILS_H
#define TILEKEY_ASCENDC_HOST_INFER_UTILS_H

#include <tilekey/ascendc/host/infer_context.h>

namespace Ops::Base {

ge::graphStatus InferShape4Elewise(gert::InferShapeContext *context);

// Over the first two inputs, or the first `input_count`.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext *context, size_t input_count);

// NumPy's rule, extended to unknown dimensions and ranks. `result` may be one of the others.
bool BroadcastShape(const gert::Shape *a, const gert::Shape *b, gert::Shape *result);
bool BroadcastShape(const std::vector<const gert::Shape *> &shapes, gert::Shape *result);

} // namespace Ops::Base

#endif
