/* Comparing spans. These take spans that are in bounds, not empty, and simplified. */
#ifndef TK_CORE_SPANS_H
#define TK_CORE_SPANS_H

#include "base/assert.h"
#include "core/call.h"

/* Makes one row of rows that touch or overlap. */
static inline tk_span tk_span_simplified(tk_span span) {
    if (span.rows > 1 && span.stride > span.length)
        return span;
    return (tk_span){.offset = span.offset, .length = tk_span_end(span) - span.offset, .rows = 1};
}

/* The span with an address as its offset. */
static inline tk_span tk_span_in(const tk_view *view, tk_span span) {
    span.offset += (uintptr_t)view->data;
    return span;
}

static inline bool tk_span_meets(tk_span span, size_t start, size_t end) {
    TK_ASSERT(span.rows == 1 || span.stride > span.length);
    if (start >= tk_span_end(span) || end <= span.offset)
        return false;
    if (start < span.offset + span.length)
        return true;
    size_t first_row_past_start = (start - span.offset - span.length) / span.stride + 1;
    return span.offset + first_row_past_start * span.stride < end;
}

static inline bool tk_spans_overlap(tk_span a, tk_span b) {
    if (!tk_span_meets(b, a.offset, tk_span_end(a)))
        return false;
    for (size_t row = 0, start = a.offset; row < a.rows; row++, start += a.stride)
        if (tk_span_meets(b, start, start + a.length))
            return true;
    return false;
}

/* May say no for two different patterns of rows. */
static inline bool tk_span_covers(tk_span outer, tk_span inner) {
    if (outer.rows == 1)
        return outer.offset <= inner.offset && tk_span_end(inner) <= tk_span_end(outer);
    return outer.offset == inner.offset && outer.stride == inner.stride && outer.length >= inner.length &&
           outer.rows >= inner.rows;
}

#endif
