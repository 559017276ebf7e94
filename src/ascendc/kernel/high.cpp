#include <tilekey/ascendc/kernel/high/broadcast.h>
#include <tilekey/ascendc/kernel/high/softmax.h>

namespace tilekey {

namespace {

size_t product(const uint32_t *dims, size_t count) {
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size *= dims[i];
    return size;
}

Extent rows_of(const AscendC::ShapeInfo &own, const AscendC::SoftMaxShapeInfo &given) {
    if (given.srcM != 0 && given.srcK != 0)
        return {given.srcM, given.oriSrcK, given.srcK};
    if (own.shapeDim == 0 || own.originalShapeDim == 0)
        fail("SoftMax needs a SoftMaxShapeInfo, or a source that has had SetShapeInfo");
    return {product(own.shape, own.shapeDim - 1), own.originalShape[own.originalShapeDim - 1],
            own.shape[own.shapeDim - 1]};
}

} // namespace

// Each run of axes that are to be repeated takes a call, the innermost first, and the later ones in place.
void broadcast(const tk_view &dst, const tk_view &src, const Shapes &shapes, const Scratch &scratch) {
    AsOneCall whole(__builtin_return_address(0));
    for (uint32_t axis = 0; axis < shapes.rank; axis++)
        if (shapes.src[axis] != 1 && shapes.src[axis] != shapes.dst[axis])
            fail("Broadcast: axis %u has %u elements, and cannot be repeated to have %u", axis,
                 shapes.src[axis], shapes.dst[axis]);
    const tk_view *from = &src;
    size_t length = 1;
    uint32_t left = shapes.rank;
    do {
        for (; left > 0 && shapes.src[left - 1] == shapes.dst[left - 1]; left--)
            length *= shapes.dst[left - 1];
        size_t pitch = length;
        for (; left > 0 && shapes.src[left - 1] == 1; left--)
            pitch *= shapes.dst[left - 1];
        if (from == &src || pitch != length)
            compute(TK_VECTOR_BROADCAST_ROWS, {&dst, from}, {product(shapes.src, left), length, pitch},
                    scratch);
        from = &dst;
        length = pitch;
    } while (left > 0);
}

// The values come last, since dst may be src.
void softmax(const tk_view &dst, const tk_view *sum, const tk_view *largest, const tk_view &src,
             const AscendC::ShapeInfo &own, const AscendC::SoftMaxShapeInfo &given, const Scratch &scratch) {
    AsOneCall whole(__builtin_return_address(0));
    Extent rows = rows_of(own, given);
    if (largest)
        compute(TK_VECTOR_SOFTMAX, {largest, &src, nullptr, {}, TK_SOFTMAX_LARGEST}, rows, scratch);
    if (sum)
        compute(TK_VECTOR_SOFTMAX, {sum, &src, nullptr, {}, TK_SOFTMAX_SUM}, rows, scratch);
    compute(TK_VECTOR_SOFTMAX, {&dst, &src, nullptr, {}, TK_SOFTMAX_VALUES}, rows, scratch);
}

} // namespace tilekey
