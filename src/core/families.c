#include "core/families.h"

// clang-format off
const tk_family_rules tk_families[] = {
    [TK_FAMILY_910B] = {
        .flag_ids = 8, .free_flag_ids = 8, .most_global_gap = UINT32_MAX,
        .lacks_scalar_barrier = true, .has_atomic_extremes = true, .flushes_only_on_request = true},
    [TK_FAMILY_310P] = {
        .flag_ids = 8, .free_flag_ids = 8, .refuses_empty_calls = true},
    [TK_FAMILY_310B] = {
        .flag_ids = 8, .free_flag_ids = 6, .most_global_gap = UINT32_MAX, .has_registers = true},
    [TK_FAMILY_950] = {
        .flag_ids = 8, .free_flag_ids = 6, .most_global_gap = (UINT64_C(1) << 40) - 1,
        .lacks_vector_flag = true, .lacks_scalar_barrier = true, .has_atomic_extremes = true,
        .has_registers = true, .nan_is_unequal = true, .flushes_only_on_request = true},
    [TK_FAMILY_910A] = {
        .flag_ids = 4, .free_flag_ids = 4, .lacks_counter_mask = true, .leaves_tail_mask = true},
};
// clang-format on
