#include <tilekey/platform.h>

#include "support/test.h"

static tk_error error;

static const struct {
    const char *typed, *name;
    uint32_t cube_cores, vector_cores;
    size_t ub_capacity, ub_size, workspace_mib;
} chips[] = {
    {"Ascend910B", "Ascend910B1", 24, 48, 196608, 196352, 16},
    {"ascend910b2c", "Ascend910B2C", 24, 48, 196608, 196352, 16},
    {"910B4-1", "Ascend910B4-1", 20, 40, 196608, 196352, 16},
    {"910_9372", "Ascend910_9372", 20, 40, 196608, 196352, 16},
    {"310p", "Ascend310P3", 8, 8, 262144, 262144, 2},
    {"310P1", "Ascend310P1", 10, 10, 262144, 262144, 2},
    {"310B4", "Ascend310B4", 1, 1, 253952, 253952, 2},
    {"950", "Ascend950", 32, 64, 253952, 253952, 16},
    {"ascend910_93", "Ascend910_9391", 24, 48, 196608, 196352, 16},
    {"ascend910", "Ascend910A", 32, 32, 262144, 262144, 2},
    {"910A", "Ascend910A", 32, 32, 262144, 262144, 2},
    {"ascend910_95", "Ascend910_95", 32, 64, 253952, 253952, 16},
    {"Ascend950PR_9599", "Ascend950PR_9599", 36, 72, 253952, 253952, 16},
    {"Ascend910_9599", "Ascend950PR_9599", 36, 72, 253952, 253952, 16},
    {"910_950X", "Ascend950DT_950x", 8, 16, 253952, 253952, 16},
    {"ascend350", "Ascend350_354f", 14, 28, 253952, 253952, 16},
    {"910ProB", "Ascend910ProB", 30, 30, 262144, 262144, 2},
};

TEST_EACH(chips_are_found_as_people_type_them, TK_COUNT_OF(chips)) {
    const tk_platform *found;
    ASSERT_OK(tk_platform_find(chips[_i].typed, &found, &error));
    ck_assert_str_eq(found->name, chips[_i].name);
    ck_assert_uint_eq(found->cube_cores, chips[_i].cube_cores);
    ck_assert_uint_eq(found->vector_cores, chips[_i].vector_cores);
    ck_assert_uint_eq(found->ub_capacity, chips[_i].ub_capacity);
    ck_assert_uint_eq(found->ub_size, chips[_i].ub_size);
    ck_assert_uint_eq(found->system_workspace, chips[_i].workspace_mib << 20);
}

TEST(every_listed_platform_is_valid_and_answers_to_its_name) {
    ck_assert_ptr_eq(tk_platform_at(0), tk_platform_default());
    for (size_t i = 0; tk_platform_at(i); i++) {
        const tk_platform *found;
        ASSERT_OK(tk_platform_find(tk_platform_at(i)->name, &found, &error));
        ck_assert_ptr_eq(found, tk_platform_at(i));
        ASSERT_OK(tk_platform_check(found, &error));
    }
}

TEST(an_unknown_name_gets_a_suggestion) {
    const tk_platform *found;
    ASSERT_FAILS(tk_platform_find("Ascend910Premium", &found, &error), TK_NOT_FOUND, "'Ascend910PremiumA'?");
    ASSERT_FAILS(tk_platform_find("a graphics card", &found, &error), TK_NOT_FOUND, "try 910B, 310P");
    ASSERT_FAILS(tk_platform_find(NULL, &found, &error), TK_INVALID, "needs a name");
}

TEST(a_chip_of_another_family_is_said_to_be_one) {
    static const char *const names[] = {"kirinx90",     "Ascend310",  "310",
                                        "ascend910_55", "MC62CM12AA", "610Lite"};
    const tk_platform *found;
    for (size_t i = 0; i < TK_COUNT_OF(names); i++)
        ASSERT_FAILS(tk_platform_find(names[i], &found, &error), TK_NOT_FOUND, "does not model");
    ASSERT_FAILS(tk_platform_find("910_9", &found, &error), TK_NOT_FOUND, "no platform is named");
}

TEST(caches_are_as_a_tiling_function_is_told) {
    const tk_platform *found;
    ASSERT_OK(tk_platform_find("910B4", &found, &error));
    ck_assert_uint_eq(found->l1_size, 524032);
    ck_assert_uint_eq(found->l0a_size, 65536);
    ck_assert_uint_eq(found->l0b_size, 65536);
    ck_assert_uint_eq(found->l0c_size, 131072);
    ck_assert_uint_eq(found->l2_size, 100663296);
}

static const struct {
    const char *entry, *platform;
    bool governs;
} entries[] = {
    {"ascend910b", "Ascend910B4-1", true},
    {"ascend910b", "Ascend910_9391", false},
    {"ascend910_93", "Ascend910_9362", true},
    {"ascend910_93", "Ascend910B1", false},
    {"ascend910", "Ascend910ProB", true},
    {"ascend910", "Ascend910B1", false},
    {"ascend910", "Ascend910_95", false},
    {"ascend950", "Ascend910_95", true},
    {"ascend910_95", "Ascend950DT_9581", true},
    {"ascend950", "Ascend350_354f", false},
    {"Ascend310P", "Ascend310P3", true},
    {"ascend310", "Ascend310P3", false},
    {"910B4", "Ascend910B4", true},
    {"910B4", "Ascend910B4-1", false},
    {"910_9599", "Ascend950PR_9599", true},
    {"kirinx90", "Ascend910B1", false},
    {"310", "Ascend310B1", true},
    {"950PR", "Ascend950PR_9589", true},
    {"fix", "Fixture", true},
    {"910B", "Ascend910B-large", true},
    {"910B", "fixture", false},
};

TEST_EACH(an_entry_governs_its_own_chips, TK_COUNT_OF(entries)) {
    ck_assert_int_eq(tk_platform_name_matches(entries[_i].entry, entries[_i].platform), entries[_i].governs);
}

TEST(a_platform_has_the_vendors_names_or_else_its_familys) {
    const tk_platform *found;
    ASSERT_OK(tk_platform_find("910_9372", &found, &error));
    tk_platform own = *found;
    ck_assert_str_eq(tk_platform_config_name(&own), "ascend910_93");
    ck_assert_str_eq(tk_platform_short_soc(&own), "Ascend910_93");
    ck_assert_uint_eq(tk_platform_npu_arch(&own), 2201);
    ck_assert(tk_platform_allows_deterministic(&own));

    own.family = TK_FAMILY_950;
    ck_assert_uint_eq(tk_platform_npu_arch(&own), 3510);
    ck_assert(!tk_platform_allows_deterministic(&own));
    own = (tk_platform){.name = "fixture", .family = TK_FAMILY_910A};
    ck_assert_str_eq(tk_platform_config_name(&own), "ascend910");
}

#define ASSERT_REFUSED(change, status, part)                                                                 \
    do {                                                                                                     \
        tk_platform changed = largest;                                                                       \
        change;                                                                                              \
        ASSERT_FAILS(tk_platform_check(&changed, &error), status, part);                                     \
    } while (0)

TEST(a_users_platform_may_reach_the_limits_but_not_pass_them) {
    tk_platform largest = *tk_platform_default();
    memset(largest.name, 'n', TK_PLATFORM_MAX_NAME);
    largest.vector_cores = largest.cube_cores = TK_PLATFORM_MAX_CORES;
    largest.ub_size = largest.ub_capacity = largest.ub_scratch = TK_PLATFORM_MAX_UB;
    ASSERT_OK(tk_platform_check(&largest, &error));

    ASSERT_REFUSED(changed.name[TK_PLATFORM_MAX_NAME] = 'n', TK_INVALID, "a name of 1 to 47 bytes");
    ASSERT_REFUSED(changed.family = (tk_family)9, TK_INVALID, "unknown family 9");
    ASSERT_REFUSED(changed.vector_cores = 0, TK_INVALID, "at least 1");
    ASSERT_REFUSED(changed.vector_cores++, TK_LIMIT, "1025 cores");
    ASSERT_REFUSED(changed.ub_capacity++, TK_LIMIT, "16777217 bytes");
    ASSERT_REFUSED(changed.ub_size++, TK_INVALID, "from 1 to ub_capacity");
    ASSERT_REFUSED(changed.ub_scratch++, TK_INVALID, "at most ub_capacity");
}
