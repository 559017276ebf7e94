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
