/* How sources tell chips apart: by the compiler's macros, and by names such as arch35/ and add_apt.cpp. */
#ifndef TK_SOURCE_CHIPS_H
#define TK_SOURCE_CHIPS_H

#include <tilekey/source.h>

enum { TK_CHIP_COUNT = 5, TK_ALL_CHIPS = (1 << TK_CHIP_COUNT) - 1 };

/* A chip of each family, in the order in which one is chosen when none is named. */
const tk_platform *tk_chip_at(size_t index);

/* A set of chips has a bit for each tk_family. */
static inline unsigned tk_chip_bit(const tk_platform *chip) {
    return 1u << chip->family;
}

/* The first of a set, or NULL. */
const tk_platform *tk_chip_among(unsigned chips);

/* The chips that a file's path says it is for. A chip that is not modelled gives none. */
unsigned tk_path_chips(const char *path);

/* Whether one of the defines gives the chip. `*chip`, which may be NULL, gets it if it is modelled. */
bool tk_defines_give_chip(const tk_source_options *options, const tk_platform **chip);

/* Directives that define what the vendor's compiler does. */
void tk_chip_directives(const tk_platform *chip, char *out, size_t size);

bool tk_is_chip_macro(const char *name);

/* Whether a macro that those directives leave undefined is so in every build for the chip. */
bool tk_chip_rules_out(const tk_platform *chip, const char *name);

#endif
