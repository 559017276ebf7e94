// opbase's helpers for axes, and for shapes that a graph has yet to settle.
#ifndef TILEKEY_ASCENDC_HOST_SHAPE_UTILS_H
#define TILEKEY_ASCENDC_HOST_SHAPE_UTILS_H

#include <tilekey/ascendc/host/shape.h>

namespace Ops::Base {

// A negative axis counts from the end. A scalar has only the axis 0.
template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis) {
    auto count = static_cast<int64_t>(rank), index = static_cast<int64_t>(axis);
    return index == 0 || (-count <= index && index < count);
}

bool IsUnknownRank(const gert::Shape &shape);
bool IsUnknownShape(const gert::Shape &shape);
void SetUnknownRank(gert::Shape &shape);
void SetUnknownShape(int64_t rank, gert::Shape &shape);

} // namespace Ops::Base

#endif
