/* Random expressions, with a plain tree walk that shares no code with the library. */
#ifndef TK_TESTS_EXPR_SAMPLE_H
#define TK_TESTS_EXPR_SAMPLE_H

#include <tilekey/base.h>

typedef struct sample_node {
    const char *symbol; /* "K" for the key, "N" for a number, or an operator */
    const struct sample_node *operands[3];
    uint64_t number;
    bool is_unsigned;
} sample_node;

typedef struct sample {
    uint64_t *seed;
    sample_node nodes[1024];
    size_t node_count;
    const sample_node *root;
    char text[32768];
} sample;

/* Any operators on any operands. */
void sample_anything(sample *made, uint64_t *seed);

/* Comparisons joined by && and ||: of the key with numbers under 4096, of fields in its low 12 bits and, if
 * `with_digits`, of decimal digits. They often look at the same part. */
void sample_condition(sample *made, uint64_t *seed, bool with_digits);

/* Parts of the key, scaled and added, and often compared. */
void sample_sum(sample *made, uint64_t *seed);

/* One part of the key, compared with up to 70 numbers: mostly by == and ||, or by != and &&. */
void sample_list(sample *made, uint64_t *seed);

/* A key that is often on or beside one of the sample's numbers. */
uint64_t sample_key(const sample *made);

tk_status sample_walk(const sample *made, uint64_t key, uint64_t *value);

/* The text with TILING_KEY_VAR for each lone K. It lasts until the next call. */
char *sample_spell_key(const char *text);

#endif
