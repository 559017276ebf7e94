/* A bit for each byte of memory, set while that byte holds data and not garbage. */
#ifndef TK_CORE_MARKS_H
#define TK_CORE_MARKS_H

#include <tilekey/base.h>

/* The marks of a view, whose byte 0 is bit `first`. With no `bits`, every byte counts as written. */
typedef struct tk_marks {
    uint64_t *bits;
    size_t first;
} tk_marks;

static inline size_t tk_marks_words(size_t bytes) {
    return bytes / 64 + 1;
}

/* The first byte in [start, end) that is `written`, or `end`. */
size_t tk_marks_find(tk_marks marks, size_t start, size_t end, bool written);

void tk_marks_set(tk_marks marks, size_t start, size_t end, bool written);

#endif
