/* Tables between the parameters' values and their fields of the key, which spare a search of each domain.
 *
 * For encoding, each parameter has a column, and each declared value a row in it. Where all values are small,
 * as in nearly every real template, a value is its own row. Otherwise the top bits of a product pick the row.
 * Columns have one length, so that their addresses are constants. */
#ifndef TK_TEMPLATE_CODES_H
#define TK_TEMPLATE_CODES_H

#include <tilekey/template.h>

/* Each is a cache line over a power of two, so that the columns start in different sets of the cache. */
enum { TK_COLUMN_ROWS = 1024 + 8, TK_HASHED_ROWS = 256 + 8, TK_COLUMN_SHIFT = 64 - 8 };

/* Each row has its value's part of the key, inverted. So a row of zeros, which no value has, makes the key
 * 2^64 - 1, which no selection has. */
typedef struct tk_column {
    uint64_t parts[TK_COLUMN_ROWS];
} tk_column;

/* A value that is not in its row may still be declared: a column need not hold them all. */
typedef struct tk_hashed_column {
    uint64_t multiplier;
    uint64_t values[TK_HASHED_ROWS];
    uint64_t parts[TK_HASHED_ROWS];
} tk_hashed_column;

typedef struct tk_decoder {
    uint64_t mask;
    const uint64_t *values; /* by code, up to the highest that is declared */
    unsigned shift;
} tk_decoder;

/* The arrays are by parameter. */
typedef struct tk_codes {
    const tk_column *direct; /* one of these two is NULL */
    const tk_hashed_column *hashed;
    const tk_decoder *decoders;
    uint64_t
        wide; /* a bit for each parameter with too many values for a table; its decoder gives the first */
} tk_codes;

/* A value's part of the key, inverted as in a column, by a search of the domain. */
uint64_t tk_codes_search(const tk_template *tpl, size_t param, uint64_t value);

/* Fills in the codes of a template whose domains are whole. False when memory runs out. */
bool tk_codes_build(tk_template *tpl);

#endif
