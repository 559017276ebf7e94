#include <tilekey/ascendc/kernel/vector.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

namespace {

size_t run(tk_core *core, tk_vector_op op, const Operands &operands, size_t count,
           const tk_repeats *repeats) {
    tk_vector_args args; // a call reads only the fields that it has
    args.repeats = repeats;
    args.count = count;
    args.dst = *operands.dst;
    if (operands.src0)
        args.src0 = *operands.src0;
    if (operands.src1)
        args.src1 = *operands.src1;
    if (operands.bits)
        args.bits = *operands.bits;
    if (operands.scratch)
        args.scratch = *operands.scratch;
    args.scalar = operands.scalar;
    args.mode = operands.mode;
    size_t written = tk_vector_run(core, op, &args);
    stop_if_failed(core);
    return written;
}

tk_mask in_current_mode(tk_mask mask) {
    Block::Registers &registers = block().registers;
    if (mask.kind == TK_MASK_STICKY)
        return mask;
    registers.mask[0] = mask.value[0];
    registers.mask[1] = mask.value[1];
    if (registers.counts_mask)
        mask.kind = TK_MASK_COUNTER;
    else if (mask.kind == TK_MASK_BITS && (mask.value[0] & mask.value[1]) == AscendC::FULL_MASK)
        mask.kind = TK_MASK_ALL;
    return mask;
}

} // namespace

size_t compute(tk_vector_op op, const Operands &operands, size_t count) {
    block().registers.counts_mask = false;
    return run(TK_CALLERS_CORE(), op, operands, count, nullptr);
}

size_t compute(tk_vector_op op, const Operands &operands, const tk_repeats &repeats) {
    tk_repeats in_mode = repeats;
    in_mode.mask = in_current_mode(repeats.mask);
    return run(TK_CALLERS_CORE(), op, operands, 0, &in_mode);
}

void set_mask(const tk_mask &mask) {
    tk_core *core = TK_CALLERS_CORE();
    tk_set_vector_mask(core, in_current_mode(mask));
    stop_if_failed(core);
}

void set_mask_mode(AscendC::MaskMode mode) {
    AsOneCall whole(__builtin_return_address(0));
    Block::Registers &registers = block().registers;
    if (registers.counts_mask == (mode == AscendC::MaskMode::COUNTER))
        return;
    registers.counts_mask = !registers.counts_mask;
    set_mask({TK_MASK_BITS, {registers.mask[0], registers.mask[1]}});
}

} // namespace tilekey
