#include "core/check/marks.h"

#include <string.h>

#include "base/memory.h"

size_t tk_marks_find(tk_marks marks, size_t start, size_t end, bool written) {
    if (start >= end || !marks.bits)
        return written ? TK_MIN(start, end) : end;
    uint64_t flip = written ? 0 : UINT64_MAX;
    size_t bit = marks.first + start, word = bit / 64, last = (marks.first + end - 1) / 64;
    uint64_t found = (marks.bits[word] ^ flip) & (UINT64_MAX << bit % 64);
    while (!found && word < last)
        found = marks.bits[++word] ^ flip;
    return found ? TK_MIN(word * 64 + (size_t)__builtin_ctzll(found) - marks.first, end) : end;
}

static void set_bits(uint64_t *word, uint64_t bits, bool value) {
    *word = value ? *word | bits : *word & ~bits;
}

void tk_marks_set(tk_marks marks, size_t start, size_t end, bool written) {
    if (start >= end || !marks.bits)
        return;
    size_t low = marks.first + start, high = marks.first + end - 1;
    uint64_t from_low = UINT64_MAX << low % 64, up_to_high = UINT64_MAX >> (63 - high % 64);
    uint64_t *first = &marks.bits[low / 64], *last = &marks.bits[high / 64];
    if (first == last) {
        set_bits(first, from_low & up_to_high, written);
        return;
    }
    set_bits(first, from_low, written);
    memset(first + 1, written ? 0xFF : 0, (size_t)(last - first - 1) * sizeof *first);
    set_bits(last, up_to_high, written);
}
