/* How garbage passes from the sources of a lane to its result. It is followed bit by bit, since kernels
 * combine Compare's packed bits with And, Or and Not, and then select with the sound ones. */
#include "core/vector/walk.h"

/* The garbage of one lane of one operand. */
typedef struct lane_stain {
    uint64_t bits;
    uint8_t source;
} lane_stain;

static lane_stain stain_at(const tk_stain *stains, size_t lane, unsigned bits) {
    const tk_stain *first = &stains[lane * bits / 8];
    if (bits < 8)
        return (lane_stain){first->bits >> lane * bits % 8 & ((1u << bits) - 1), first->source};
    lane_stain found = {0};
    for (unsigned i = bits / 8; i-- > 0;)
        if (first[i].bits)
            found = (lane_stain){found.bits | (uint64_t)first[i].bits << 8 * i, first[i].source};
    return found;
}

static void add_stain(tk_stain *stains, size_t lane, unsigned bits, lane_stain stain) {
    uint64_t garbage = (stain.bits & UINT64_MAX >> (64 - bits)) << lane * bits % 8;
    for (tk_stain *byte = &stains[lane * bits / 8]; garbage; garbage >>= 8, byte++)
        *byte = (tk_stain){byte->bits | (uint8_t)garbage, stain.source};
}

static lane_stain either(lane_stain a, lane_stain b) {
    return (lane_stain){a.bits | b.bits, a.bits ? a.source : b.source};
}

static lane_stain widened(lane_stain stain) {
    return (lane_stain){stain.bits ? UINT64_MAX : 0, stain.source};
}

static uint64_t value_at(const void *elements, size_t lane, unsigned bits) {
    uint64_t value = 0;
    tk_move_element(&value, (const char *)elements + lane * bits / 8, bits / 8);
    return value;
}

/* Where one source is sound and settles the result alone, the other's garbage is lost. */
static lane_stain absorbed(const tk_vector_job *job, const tk_lanes *values, size_t lane, unsigned bits,
                           lane_stain a, lane_stain b) {
    uint64_t x = value_at(values->a, lane, bits),
             y = value_at(values->b, values->b_is_scalar ? 0 : lane, bits);
    lane_stain result = either(a, b);
    if (job->row->spreads == TK_SPREADS_AS_AND)
        result.bits &= (x | a.bits) & (y | b.bits);
    else if (job->row->spreads == TK_SPREADS_AS_OR)
        result.bits &= (~x | a.bits) & (~y | b.bits);
    else if (tk_dtype_kind_of(job->dtype) == TK_KIND_REAL || ((x | a.bits) && (y | b.bits)))
        result = widened(result); /* garbage may be a NaN, which survives a product with 0 */
    else
        result.bits = 0;
    return result;
}

static lane_stain result_of(const tk_vector_job *job, const tk_lanes *values, size_t lane, unsigned bits,
                            const lane_stain in[TK_WALKED_OPERANDS]) {
    if (values->choices)
        return in[TK_BITS].bits ? widened(in[TK_BITS])
                                : in[values->choices[lane / 8] >> lane % 8 & 1 ? TK_SRC0 : TK_SRC1];
    switch (job->row->spreads) {
    case TK_SPREADS_TO_ALL: return widened(either(either(in[TK_SRC0], in[TK_SRC1]), in[TK_DST]));
    case TK_SPREADS_BY_BIT: return in[TK_SRC0];
    default: return absorbed(job, values, lane, bits, in[TK_SRC0], in[TK_SRC1]);
    }
}

void tk_spread_lanes(const tk_vector_job *job, const tk_walked operands[TK_WALKED_OPERANDS], size_t repeat,
                     const tk_lanes *values) {
    const tk_walked *dst = &operands[TK_DST], *src = &operands[TK_SRC0];
    tk_stain stains[TK_WALKED_OPERANDS][TK_REPEAT_BYTES];
    bool stained[TK_WALKED_OPERANDS] = {false}, any = false;
    for (int i = job->row->traits & TK_READS_DST ? TK_DST : TK_SRC0; i < TK_WALKED_OPERANDS; i++)
        any |= stained[i] =
            operands[i].view && tk_walked_load_stains(job->core, &operands[i], repeat, stains[i]);
    if (!any) {
        tk_walked_store_stains(job->core, dst, repeat, NULL);
        return;
    }
    tk_stain results[TK_REPEAT_BYTES] = {{0}};
    for (size_t lane = 0; lane < tk_walk_reach(src->walk, repeat); lane++) {
        lane_stain in[TK_WALKED_OPERANDS] = {{0}};
        uint64_t garbage = 0;
        for (int i = 0; i < TK_WALKED_OPERANDS; i++)
            if (stained[i]) {
                in[i] = stain_at(stains[i], lane, operands[i].bits);
                garbage |= in[i].bits;
            }
        if (garbage && tk_walk_is_active(src->walk, lane))
            add_stain(results, lane, dst->bits, result_of(job, values, lane, src->bits, in));
    }
    tk_walked_store_stains(job->core, dst, repeat, results);
}
