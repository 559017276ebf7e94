#include "simd/layer.h"

#include "support/test.h"

TEST_EACH(the_layer_matches_scalar_code, LAYER_CHECKS) {
    for (tk_isa isa = 0; isa < TK_ISA_COUNT; isa++)
        if (tk_cpu_has(isa))
            (*TK_VARIANT_FOR(layer_checks, isa))[_i]();
}
