#include <tilekey/ascendc/kernel/slices.h>

#include <initializer_list>

namespace tilekey {

namespace {

size_t pieces_along(const AscendC::SliceInfo &axis, size_t length) {
    return (size_t{axis.endIndex} + 1 - axis.startIndex + axis.stride) / (length + axis.stride);
}

// Where a row of the slice starts. Past the last row, SIZE_MAX.
size_t start_of_row(const Slice &slice, uint32_t rank, size_t row) {
    size_t start = slice.axes[0].startIndex, step = 1;
    for (uint32_t i = 1; i < rank; i++) {
        const AscendC::SliceInfo &axis = slice.axes[i];
        size_t count = pieces_along(axis, 1);
        if (count == 0)
            return SIZE_MAX;
        step *= slice.axes[0].shapeValue ? slice.axes[i - 1].shapeValue : slice.shape.shape[i - 1];
        start += (axis.startIndex + row % count * (size_t{axis.stride} + 1)) * step;
        row /= count;
    }
    return row == 0 ? start : SIZE_MAX;
}

} // namespace

void copy_slice(const Slice &dst, const Slice &src, uint32_t rank) {
    AsOneCall whole(__builtin_return_address(0));
    if (rank == 0 || rank > AscendC::K_MAX_DIM || src.axes[0].burstLen == 0)
        fail("DataCopy: a slice has 1 to %d axes, and pieces of at least one block", AscendC::K_MAX_DIM);
    for (const Slice *slice : {&dst, &src})
        if (rank > 1 && slice->axes[0].shapeValue == 0 && slice->shape.shapeDim < rank)
            fail("DataCopy: a slice needs its shapeValue, or a tensor that has had SetShapeInfo");
    size_t length = size_t{src.axes[0].burstLen} * TK_BLOCK_BYTES / tk_dtype_size(src.view.dtype);
    for (size_t row = 0, from; (from = start_of_row(src, rank, row)) != SIZE_MAX; row++) {
        size_t to = start_of_row(dst, rank, row);
        if (to == SIZE_MAX)
            fail("DataCopy: the slice of dst has %zu rows, and that of src has more", row);
        for (size_t piece = 0; piece < pieces_along(src.axes[0], length); piece++)
            copy_elements(tk_view_at(dst.view, to + piece * (length + dst.axes[0].stride)),
                          tk_view_at(src.view, from + piece * (length + src.axes[0].stride)),
                          uint32_t(length));
    }
}

} // namespace tilekey
