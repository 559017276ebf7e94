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

// The words of the mask register, as a mask that counts elements or one that has a bit for each lane.
tk_mask in_mode(tk_mask mask, bool counts) {
    if (counts && mask.kind != TK_MASK_STICKY)
        mask.kind = TK_MASK_COUNTER;
    else if (mask.kind == TK_MASK_BITS && (mask.value[0] & mask.value[1]) == AscendC::FULL_MASK)
        mask.kind = TK_MASK_ALL;
    return mask;
}

bool counts_elements(const tk_core *core) {
    return tk_vector_mask(core).kind == TK_MASK_COUNTER;
}

} // namespace

size_t compute(tk_vector_op op, const Operands &operands, size_t count) {
    return run(TK_CALLERS_CORE(), op, operands, count, nullptr);
}

size_t compute(tk_vector_op op, const Operands &operands, const tk_repeats &repeats) {
    tk_core *core = TK_CALLERS_CORE();
    tk_repeats given = repeats;
    given.mask = in_mode(repeats.mask, counts_elements(core));
    return run(core, op, operands, 0, &given);
}

void set_mask(const tk_mask &mask) {
    tk_core *core = TK_CALLERS_CORE();
    tk_set_vector_mask(core, in_mode(mask, counts_elements(core)));
    stop_if_failed(core);
}

void set_mask_mode(AscendC::MaskMode mode) {
    tk_core *core = TK_CALLERS_CORE();
    bool counts = mode == AscendC::MaskMode::COUNTER;
    tk_mask words = tk_vector_mask(core);
    words.kind = TK_MASK_BITS;
    if (counts != counts_elements(core))
        tk_set_vector_mask(core, in_mode(words, counts));
    stop_if_failed(core);
}

} // namespace tilekey
