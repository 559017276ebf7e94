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

const Block::CopyLoops *loops_of(const Block::Registers &registers, const tk_view &dst, const tk_view &src) {
    const Block::CopyLoops &loops = registers.copy_loops[dst.space == TK_SPACE_LOCAL];
    return loops.is_on && dst.space != src.space ? &loops : nullptr;
}

bool combines(const Block::Registers &registers, const tk_view &dst) {
    return dst.space != TK_SPACE_LOCAL && registers.atomic_dtype != TK_DTYPE_UNDEFINED;
}

tk_view from_byte(const tk_view &view, size_t offset) {
    return tk_view_as(tk_view_at(viewed_as<uint8_t>(view), offset), view.dtype);
}

// Calls `copy` with the sides of each turn of the loops, which is mostly once.
template <typename Copy>
void run(tk_core *core, const tk_view &dst, const tk_view &src, Copy copy) {
    const Block::Registers &registers = block().registers;
    const Block::CopyLoops *loops = loops_of(registers, dst, src);
    Sides sides{dst, src};
    if (combines(registers, dst))
        sides.view_as(registers.atomic_dtype);
    if (!loops)
        copy(sides);
    for (size_t outer = 0; loops && outer < loops->counts[1]; outer++)
        for (size_t inner = 0; inner < loops->counts[0]; inner++) {
            copy(Sides{from_byte(sides.dst, inner * loops->dst_strides[0] + outer * loops->dst_strides[1]),
                       from_byte(sides.src, inner * loops->src_strides[0] + outer * loops->src_strides[1])});
            stop_if_failed(core);
        }
    stop_if_failed(core);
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
}

} // namespace

void copy_elements(const tk_view &dst, const tk_view &src, uint32_t count) {
    tk_core *core = TK_CALLERS_CORE();
    const Block::Registers &registers = block().registers;
    if (!combines(registers, dst) && !loops_of(registers, dst, src)) {
        tk_data_copy(core, dst, src, count);
        stop_if_failed(core);
        return;
    }
    size_t bytes = size_t{count} * tk_dtype_bits(dst.dtype) / 8;
    run(core, dst, src,
        [&](const Sides &sides) { tk_data_copy(core, sides.dst, sides.src, sides.elements_in(bytes)); });
}

void copy_blocks(const tk_view &dst, const tk_view &src, const AscendC::DataCopyParams &rows) {
    tk_core *core = TK_CALLERS_CORE();
    run(core, dst, src, [&](const Sides &sides) {
        size_t unit = sides.elements_in(TK_BLOCK_BYTES);
        tk_data_copy_rows(
            core, sides.dst, sides.src,
            {rows.blockCount, rows.blockLen * unit, rows.srcStride * unit, rows.dstStride * unit});
    });
}

void copy_padded(const tk_view &dst, const tk_view &src, const ByteRows &rows,
                 const AscendC::DataCopyPadParams &padding) {
    tk_core *core = TK_CALLERS_CORE();
    run(core, dst, src, [&](const Sides &sides) { copy_byte_rows(core, sides, rows, padding); });
}

} // namespace tilekey
