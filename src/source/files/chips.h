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

/* The chips that the first name such as arch35 in `path` is for, or else all. One that is not modelled gives
 * none. */
unsigned tk_arch_chips(const char *path);

/* The same within a file's operator, where an ending of _apt means the 950. */
unsigned tk_path_chips(const char *path);

/* Whether one of the defines gives the chip. `*chip`, which may be NULL, gets it if it is modelled. */
bool tk_defines_give_chip(const tk_source_options *options, const tk_platform **chip);

enum { TK_CHIP_MAX_MACROS = 5 };

typedef struct tk_chip_macro {
    char name[24];
    long value;
} tk_chip_macro;

/* What the vendor's compiler defines for the chip's vector core. Returns how many. */
size_t tk_chip_macros(const tk_platform *chip, tk_chip_macro macros[TK_CHIP_MAX_MACROS]);

/* Directives that define those, unless they already are. */
void tk_chip_directives(const tk_platform *chip, char *out, size_t size);

bool tk_is_chip_macro(const char *name);

/* Whether a macro that those directives leave undefined is so in every build for the chip. */
bool tk_chip_rules_out(const tk_platform *chip, const char *name);

#endif
