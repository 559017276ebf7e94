#include <tilekey/ascendc/kernel/high/scratch.h>
#include <tilekey/ascendc/kernel/pipe.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey {

namespace {

// A call reads only the fields that it has.
inline void fill_in(tk_vector_args &args, const Operands &operands) {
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
    args.step = operands.step;
    args.mode = operands.mode;
}

size_t run(tk_core *core, tk_vector_op op, const Operands &operands, size_t count,
           const tk_repeats *repeats) {
    tk_vector_args args;
    fill_in(args, operands);
    args.repeats = repeats;
    args.count = count;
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

void compute(tk_vector_op op, const Operands &operands, const Extent &extent, const Scratch &scratch) {
    AsOneCall whole(__builtin_return_address(0));
    tk_core *core = TK_CALLERS_CORE();
    tk_vector_args args{};
    fill_in(args, operands);
    args.count = extent.count;
    args.length = extent.length;
    args.pitch = extent.pitch;
    if (tk_core_is_checked(core)) {
        Bytes bytes = scratch.given ? *scratch.given : free_space();
        args.scratch = tk_view_slice(bytes.view(), 0, bytes.GetSize());
    }
    tk_vector_run_with_scratch(core, op, &args, scratch.reuses_source);
    stop_if_failed(core);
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
