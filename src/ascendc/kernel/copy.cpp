#include <tilekey/ascendc/kernel/copy.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

namespace {

// The two sides of a copy, in the dtype that it moves.
struct Sides {
    tk_view dst, src;

    void view_as(tk_dtype dtype) { dst.dtype = src.dtype = dtype; }
    size_t elements_in(size_t bytes) const { return bytes * 8 / max(tk_dtype_bits(dst.dtype), 1U); }
};

bool combines(const Block::Registers &registers, const tk_view &dst) {
    return dst.space != TK_SPACE_LOCAL && registers.atomic_dtype != TK_DTYPE_UNDEFINED;
}

// An atomic copy moves the dtype that it combines.
Sides sides_of(const tk_view &dst, const tk_view &src) {
    Sides sides{dst, src};
    if (combines(block().registers, dst))
        sides.view_as(block().registers.atomic_dtype);
    return sides;
}

int64_t gap_in_bytes(const tk_view &side, int64_t gap) {
    return side.space == TK_SPACE_LOCAL ? gap * TK_BLOCK_BYTES : gap;
}

void copy_byte_rows(tk_core *core, Sides sides, const ByteRows &rows,
                    const AscendC::DataCopyPadParams &padding) {
    const Block::Registers &registers = block().registers;
    const tk_view &dst = sides.dst, &src = sides.src;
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

    auto in_units = [unit](int64_t gap) { return static_cast<size_t>(gap / static_cast<int64_t>(unit)); };
    tk_rows elements{rows.count, rows.length / unit, in_units(src_gap), in_units(dst_gap)};
    if (rows.is_compact)
        tk_data_copy_compact(core, sides.dst, sides.src, elements, pads.fill ? &pads.value : nullptr);
    else
        tk_data_copy_pad_rows(core, sides.dst, sides.src, elements, &pads);
}

} // namespace

void copy_elements(const tk_view &dst, const tk_view &src, uint32_t count) {
    tk_core *core = TK_CALLERS_CORE();
    if (combines(block().registers, dst)) {
        Sides sides = sides_of(dst, src);
        tk_data_copy(core, sides.dst, sides.src,
                     sides.elements_in(size_t{count} * tk_dtype_bits(dst.dtype) / 8));
    } else {
        tk_data_copy(core, dst, src, count);
    }
    stop_if_failed(core);
}

void copy_blocks(const tk_view &dst, const tk_view &src, const AscendC::DataCopyParams &rows) {
    tk_core *core = TK_CALLERS_CORE();
    Sides sides = sides_of(dst, src);
    size_t unit = sides.elements_in(TK_BLOCK_BYTES);
    tk_data_copy_rows(core, sides.dst, sides.src,
                      {rows.blockCount, rows.blockLen * unit, rows.srcStride * unit, rows.dstStride * unit});
    stop_if_failed(core);
}

void copy_padded(const tk_view &dst, const tk_view &src, const ByteRows &rows,
                 const AscendC::DataCopyPadParams &padding) {
    tk_core *core = TK_CALLERS_CORE();
    copy_byte_rows(core, sides_of(dst, src), rows, padding);
    stop_if_failed(core);
}

// As integers, a NaN that pads keeps its bits.
void copy_along_axes(const tk_view &dst, const tk_view &src, const tk_copy_axis *axes, size_t axis_count,
                     const uint64_t *padding_bits) {
    tk_core *core = TK_CALLERS_CORE();
    Sides sides{dst, src};
    sides.view_as(integer_dtype(max(tk_dtype_size(dst.dtype), size_t{1}), false));
    tk_scalar value = scalar_of(padding_bits ? *padding_bits : 0);
    tk_data_copy_nd(core, sides.dst, sides.src, axes, axis_count, padding_bits ? &value : nullptr);
    stop_if_failed(core);
}

} // namespace tilekey
