#include <tilekey/ascendc/kernel/copy.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

namespace {

bool combines(const tk_view &dst) {
    return dst.space != TK_SPACE_LOCAL && block().registers.atomic_dtype != TK_DTYPE_UNDEFINED;
}

// The two sides of a copy, in the dtype that it moves.
struct Sides {
    tk_view dst, src;

    Sides(const tk_view &to, const tk_view &from) : dst(to), src(from) {
        if (combines(dst))
            view_as(block().registers.atomic_dtype);
    }

    void view_as(tk_dtype dtype) { dst.dtype = src.dtype = dtype; }
    size_t elements_in(size_t bytes) const { return bytes * 8 / max(tk_dtype_bits(dst.dtype), 1u); }
};

int64_t gap_in_bytes(const tk_view &side, int64_t gap) {
    return side.space == TK_SPACE_LOCAL ? gap * TK_BLOCK_BYTES : gap;
}

} // namespace

void copy_elements(const tk_view &dst, const tk_view &src, uint32_t count) {
    tk_core *core = TK_CALLERS_CORE();
    if (combines(dst)) {
        Sides sides(dst, src);
        tk_data_copy(core, sides.dst, sides.src, sides.elements_in(count * tk_dtype_size(dst.dtype)));
    } else {
        tk_data_copy(core, dst, src, count);
    }
    stop_if_failed(core);
}

void copy_blocks(const tk_view &dst, const tk_view &src, const AscendC::DataCopyParams &rows) {
    tk_core *core = TK_CALLERS_CORE();
    Sides sides(dst, src);
    size_t unit = sides.elements_in(TK_BLOCK_BYTES);
    tk_data_copy_rows(core, sides.dst, sides.src,
                      {rows.blockCount, rows.blockLen * unit, rows.srcStride * unit, rows.dstStride * unit});
    stop_if_failed(core);
}

void copy_padded(const tk_view &dst, const tk_view &src, const ByteRows &rows,
                 const AscendC::DataCopyPadParams &padding) {
    const Block::Registers &registers = block().registers;
    tk_core *core = TK_CALLERS_CORE();
    Sides sides(dst, src);
    int64_t src_gap = rows.count > 1 ? gap_in_bytes(src, rows.src_gap) : 0;
    int64_t dst_gap = rows.count > 1 ? gap_in_bytes(dst, rows.dst_gap) : 0;

    // The device counts bytes, which need not make whole elements.
    size_t size = tk_dtype_size(sides.dst.dtype), unit = size;
    if (size == 0 || (rows.length | src_gap | dst_gap) % size != 0) {
        sides.view_as(TK_UINT8);
        size = max(size, size_t{1});
        unit = 1;
    }
    tk_padding pads{padding.leftPadding * size / unit, padding.rightPadding * size / unit, false, {}};
    if (dst.space == TK_SPACE_LOCAL && (padding.isPad || registers.has_pad)) {
        const uint64_t bits[2] = {padding.isPad ? padding.paddingValue : registers.pad_bits};
        pads.fill = true;
        pads.value = tk_scalar_load(sides.dst.dtype, bits, 0);
    }

    if (src_gap >= 0 || dst.space != TK_SPACE_LOCAL) {
        tk_data_copy_pad_rows(core, sides.dst, sides.src,
                              {rows.count, rows.length / unit, src_gap / unit, dst_gap / unit}, &pads);
    } else { // The 950's rows may overlap in global memory.
        size_t padded = rows.length + (pads.left + pads.right) * unit;
        size_t dst_step = (padded + TK_BLOCK_BYTES - 1) / TK_BLOCK_BYTES * TK_BLOCK_BYTES + dst_gap;
        for (size_t row = 0; row < rows.count; row++)
            tk_data_copy_pad_rows(core, tk_view_at(sides.dst, row * dst_step / unit),
                                  tk_view_at(sides.src, row * (rows.length + src_gap) / unit),
                                  {1, rows.length / unit, 0, 0}, &pads);
    }
    stop_if_failed(core);
}

} // namespace tilekey
