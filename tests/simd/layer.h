/* The checks of layer_tmpl.c, which is compiled once for each instruction set. */
#ifndef TK_TESTS_SIMD_LAYER_H
#define TK_TESTS_SIMD_LAYER_H

#include "simd/cpu.h"

enum { LAYER_CHECKS = 6 };

typedef void layer_check(void);
typedef layer_check *layer_table[LAYER_CHECKS];

TK_DECLARE_VARIANTS(layer_table, layer_checks);

#endif
