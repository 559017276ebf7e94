/* "Did you mean": edit distance, blind to case, with a swap of neighbours counted as one slip. */
#include <ctype.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST_NAME = 127, FAR = 255 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t distance(const char *a, const char *b) {
    size_t a_length = strlen(a), b_length = strlen(b);
    if (a_length > LONGEST_NAME || b_length > LONGEST_NAME)
        return FAR;

    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t added = TK_MIN(above[j], row[j - 1]) + 1;
            size_t changed = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = TK_MIN(added, changed);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = TK_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *tk_nearer_name(const char *wanted, const char *best, const char *candidate) {
    size_t slips = distance(wanted, candidate);
    bool likely = slips != FAR && slips <= (strlen(wanted) + 2) / 3;
    return likely && (!best || slips < distance(wanted, best)) ? candidate : best;
}
