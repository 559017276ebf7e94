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
    else if ((x | a.bits) && (y | b.bits))
        result = widened(result);
    else
        result.bits = 0;
    return result;
}

/* ---- The two ways through a repeat ---- */

typedef struct repeat_stains {
    const tk_vector_job *job;
    const tk_walked *operands;
    bool stained[TK_WALKED_OPERANDS];
    tk_stain of[TK_WALKED_OPERANDS][TK_REPEAT_BYTES];
    tk_stain results[TK_REPEAT_BYTES];
} repeat_stains;

static lane_stain result_of(const repeat_stains *r, const tk_lanes *values, size_t lane) {
    lane_stain in[TK_WALKED_OPERANDS] = {{0}};
    for (int i = 0; i < TK_WALKED_OPERANDS; i++)
        if (r->stained[i])
            in[i] = stain_at(r->of[i], lane, r->operands[i].bits);
    if (values->choices)
        return in[TK_BITS].bits ? widened(in[TK_BITS])
                                : in[values->choices[lane / 8] >> lane % 8 & 1 ? TK_SRC0 : TK_SRC1];
    switch (r->job->row->spreads) {
    case TK_SPREADS_TO_ALL: return widened(in[TK_SRC0]); /* from int4 */
    case TK_SPREADS_BY_BIT: return in[TK_SRC0];
    default: return absorbed(r->job, values, lane, r->operands[TK_SRC0].bits, in[TK_SRC0], in[TK_SRC1]);
    }
}

static void spread_by_value(repeat_stains *r, const tk_lanes *values, size_t lanes) {
    for (size_t lane = 0; lane < lanes; lane++)
        if (tk_walk_is_active(r->operands[TK_SRC0].walk, lane))
            add_stain(r->results, lane, r->operands[TK_DST].bits, result_of(r, values, lane));
}

/* The usual and quicker way, in which any garbage spoils its whole lane. */
static void spread_to_all(repeat_stains *r, int operand, size_t lanes) {
    const tk_stain *stains = r->of[operand];
    unsigned size = r->operands[operand].bits / 8, dst_bits = r->operands[TK_DST].bits;
    for (size_t lane = 0; lane < lanes; lane++, stains += size)
        for (unsigned at = 0; at < size; at++)
            if (stains[at].bits) {
                add_stain(r->results, lane, dst_bits, (lane_stain){UINT64_MAX, stains[at].source});
                break;
            }
}

/* Garbage may be a NaN, which survives a product with 0. */
static bool spoils_whole_lanes(const tk_vector_job *job, const tk_lanes *values) {
    if (job->row->spreads == TK_SPREADS_AS_PRODUCT)
        return tk_dtype_kind_of(job->dtype) == TK_KIND_REAL;
    return job->row->spreads == TK_SPREADS_TO_ALL && !values->choices && job->bits >= 8;
}

void tk_spread_lanes(const tk_vector_job *job, const tk_walked operands[TK_WALKED_OPERANDS], size_t repeat,
                     const tk_lanes *values) {
    repeat_stains r; /* too large to clear for every repeat */
    r.job = job;
    r.operands = operands;
    bool any = false;
    for (int i = 0; i < TK_WALKED_OPERANDS; i++) {
        bool read = operands[i].view && (i != TK_DST || (job->row->traits & TK_READS_DST));
        r.stained[i] = read && tk_walked_load_stains(job->core, &operands[i], repeat, r.of[i]);
        any |= r.stained[i];
    }
    if (any) {
        size_t lanes = tk_walk_reach(operands[TK_SRC0].walk, repeat);
        memset(r.results, 0, sizeof r.results);
        if (!spoils_whole_lanes(job, values))
            spread_by_value(&r, values, lanes);
        else
            for (int i = 0; i < TK_WALKED_OPERANDS; i++)
                if (r.stained[i])
                    spread_to_all(&r, i, lanes);
    }
    tk_walked_store_stains(job->core, &operands[TK_DST], repeat, any ? r.results : NULL);
}
