/* What the 950's register calls need of the core: the library's arithmetic on bare elements, the control
 * register, and the rules for moving bytes between a register and the unified buffer. The registers
 * themselves belong to the caller, which for Ascend C is tilekey/ascendc/reg.h. */
#ifndef TILEKEY_REGISTERS_H
#define TILEKEY_REGISTERS_H

#include <tilekey/vector.h>

TK_BEGIN_DECLS

/* ---- Arithmetic ---- */

/* The bits of the device's CTRL register that are modelled. */
#define TK_CONTROL_FLOATS_OVERFLOW (UINT64_C(1) << 48) /* to infinity; else they clamp, and NaN gives 0 */
#define TK_CONTROL_CASTS_KEEP_NAN (UINT64_C(1) << 50)  /* even when they clamp to an 8-bit float */
#define TK_CONTROL_INTEGERS_CLAMP (UINT64_C(1) << 53)  /* in arithmetic */
#define TK_CONTROL_CASTS_WRAP (UINT64_C(1) << 59)      /* to integers */
#define TK_CONTROL_OVERRULES_CASTS (UINT64_C(1) << 60) /* else each cast says whether it clamps */

/* A block starts with FLOATS_OVERFLOW and OVERRULES_CASTS. Setting a bit that is not modelled fails it. */
TK_API uint64_t tk_control(const tk_core *core);
TK_API void tk_set_control(tk_core *core, uint64_t bits);

/* The arithmetic of a vector call with one or two sources, on `count` elements at any address, with no
 * checks. `dst` may be exactly a source. A comparison takes a tk_relation as its `mode` and a multiple of 32
 * elements, and gives packed bits; TK_CMP_NE is true of a NaN. False if the call has no arithmetic for
 * `dtype`. Without a core, it computes as in a block that has just started. */
TK_API bool tk_lanes_compute(const tk_core *core, tk_vector_op op, unsigned mode, tk_dtype dtype, void *dst,
                             const void *a, const void *b, size_t count);

typedef struct tk_cast {
    tk_dtype to, from;
    tk_rounding mode;
    bool clamps; /* unless the control register overrules it */
} tk_cast;

/* The same for a cast between any two dtypes of numbers, but those of 6 bits. */
TK_API void tk_lanes_cast(const tk_core *core, const tk_cast *cast, void *dst, const void *src, size_t count);

/* ---- Loads and stores ---- */

/* Which bits of a byte are garbage, and a number that checked mode gave their origin. Zeroed for data. */
typedef struct tk_stain {
    uint8_t bits;
    uint8_t source;
} tk_stain;

/* The source of what a register holds before anything sets it. */
#define TK_UNSET_REGISTER 2

/* The whole of it. Empty until the block has a buffer. */
TK_API tk_view tk_unified_buffer(const tk_core *core);

typedef struct tk_register_access {
    const char *call;    /* the device's name for it; static */
    const void *holder;  /* tells one register from another */
    const void *base;    /* the address that the kernel gave, which decides the buffer */
    const void *address; /* of the first byte that moves */
    size_t size;
    size_t alignment; /* of `base` */
    tk_dtype dtype;   /* for messages */
} tk_register_access;

/* These judge an access, which the caller then makes unless the block has failed. In a launch that is not
 * observed, one that lies within the unified buffer needs neither.
 *
 * A load may run past its buffer, and past the unified buffer. It gives true if it brings garbage, and has
 * then filled `size` stains. */
TK_API bool tk_register_load(tk_core *core, const tk_register_access *access, tk_stain *stains);

/* A store writes the bytes that are not 0 in `active`, which include the first and last. A NULL `active`
 * means every byte, and NULL `stains` no garbage. */
TK_API void tk_register_store(tk_core *core, const tk_register_access *access, const uint8_t *active,
                              const tk_stain *stains);

/* In checked mode, fails because the call takes garbage from `source` for an offset. */
TK_API void tk_register_refuse_offset(tk_core *core, const char *call, uint8_t source);

/* Between the beginning and the end of a vector function, a load may overtake a store unless a barrier
 * stands between them. Functions may nest. */
typedef enum tk_vector_event { TK_FUNCTION_BEGINS, TK_FUNCTION_ENDS, TK_STORES_FINISH } tk_vector_event;

TK_API void tk_register_event(tk_core *core, tk_vector_event event);

TK_END_DECLS

#endif
