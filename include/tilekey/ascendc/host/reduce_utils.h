// opbase's inference for reductions.
#ifndef TILEKEY_ASCENDC_HOST_REDUCE_UTILS_H
#define TILEKEY_ASCENDC_HOST_REDUCE_UTILS_H

#include <tilekey/ascendc/host/infer_context.h>
#include <tilekey/ascendc/host/shape_utils.h>

namespace tilekey {
ge::graphStatus reduce_shape(const gert::Shape &shape, const std::vector<int64_t> &axes, bool keep_dims,
                             gert::Shape &reduced);
}

namespace Ops::Base {

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape *shape, const T *axes, int32_t count,
                                       gert::Shape *reduced) {
    return tilekey::reduce_shape(*shape, std::vector<int64_t>(axes, axes + count), true, *reduced);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape *shape, const T *axes, int32_t count,
                                          gert::Shape *reduced) {
    return tilekey::reduce_shape(*shape, std::vector<int64_t>(axes, axes + count), false, *reduced);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape *shape, const gert::Tensor *axes, int32_t count, bool keep_dims,
                           gert::Shape *reduced) {
    auto *reduce = keep_dims ? ReduceDimsWithKeepDims<T> : ReduceDimsWithoutKeepDims<T>;
    return reduce(shape, axes->GetData<T>(), count, reduced);
}

// Input 1 holds the axes, and attribute 0 says whether they are kept. No axes leave the shape as it is.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext *context);

} // namespace Ops::Base

#endif
