// What the high-level calls share: the scratch that the kernel gives them, or else the stack buffer.
#ifndef TILEKEY_ASCENDC_KERNEL_HIGH_SCRATCH_H
#define TILEKEY_ASCENDC_KERNEL_HIGH_SCRATCH_H

#include <tilekey/ascendc/kernel/vector.h>

namespace tilekey {

using Bytes = AscendC::LocalTensor<uint8_t>;

struct Scratch {
    const Bytes *given = nullptr; // if null, whatever no buffer has taken
    bool reuses_source = false;
};

// As in tk_vector_args. A lanewise call has only a count.
struct Extent {
    size_t count, length = 0, pitch = 0;
};

void compute(tk_vector_op op, const Operands &operands, const Extent &extent, const Scratch &scratch);

} // namespace tilekey

// Defines a call twice, through `FORM(scratch, (parameter), ...)`: with a scratch, and without one.
#define TK_EACH_SCRATCH(FORM, ...)                                                                           \
    FORM(&scratch, (, const tilekey::Bytes &scratch), __VA_ARGS__) FORM(nullptr, (), __VA_ARGS__)
#define TK_UNWRAP(...) __VA_ARGS__

#endif
