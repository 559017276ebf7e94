/* The named platforms, and the rules for a user's own. */
#include <tilekey/platform.h>

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define PREFIX "Ascend"
#define ADVICE "try 910B, 310P, 310B, 950 or 910A"

/* A series is the chips that one AddConfig name stands for. */
typedef enum series_id { S_910B, S_910_93, S_310P, S_310B, S_950, S_350, S_910 } series_id;

static const struct series {
    const char *config_name, *short_soc, *usual_chip;
    uint32_t npu_arch;
} all_series[] = {
    [S_910B] = {"ascend910b", "Ascend910B", "910B1", 2201},
    [S_910_93] = {"ascend910_93", "Ascend910_93", "910_9391", 2201},
    [S_310P] = {"ascend310p", "Ascend310P", "310P3", 2002},
    [S_310B] = {"ascend310b", "Ascend310B", "310B1", 3002},
    [S_950] = {"ascend950", "Ascend950", "950", 3510},
    [S_350] = {"ascend350", "Ascend350", "350_354f", 3510},
    [S_910] = {"ascend910", "Ascend910", "910A", 1001},
};

typedef struct chip {
    series_id series;
    tk_platform platform;
} chip;

// clang-format off
/* What the chips of a family share. On the 910B, the vendor keeps 256 bytes of two buffers from tiling. */
#define FAMILY_910B .family = TK_FAMILY_910B, .system_workspace = 16 * MIB,                                  \
    .ub_size = 192 * KIB - 256, .ub_capacity = 192 * KIB, .ub_scratch = 8 * KIB,                             \
    .l1_size = 512 * KIB - 256, .l0c_size = 128 * KIB
#define FAMILY_310P .family = TK_FAMILY_310P, .system_workspace = 2 * MIB,                                   \
    .ub_size = 256 * KIB, .ub_capacity = 256 * KIB, .ub_scratch = 8 * KIB, .l1_size = MIB, .l0c_size = 256 * KIB
#define FAMILY_310B .family = TK_FAMILY_310B, .system_workspace = 2 * MIB,                                   \
    .ub_size = 248 * KIB, .ub_capacity = 248 * KIB, .l1_size = MIB, .l0c_size = 128 * KIB
#define FAMILY_950 .family = TK_FAMILY_950, .system_workspace = 16 * MIB,                                    \
    .ub_size = 248 * KIB, .ub_capacity = 248 * KIB, .l1_size = 512 * KIB, .l0c_size = 256 * KIB
#define FAMILY_910A .family = TK_FAMILY_910A, .system_workspace = 2 * MIB,                                   \
    .ub_size = 256 * KIB, .ub_capacity = 256 * KIB, .ub_scratch = 8 * KIB, .l1_size = MIB, .l0c_size = 256 * KIB

#define CHIP(series, shared, its_name, cubes, vectors, l2_mib)                                               \
    {series, {.name = PREFIX its_name, shared, .cube_cores = (cubes), .vector_cores = (vectors),             \
              .l0a_size = 64 * KIB, .l0b_size = 64 * KIB, .l2_size = (l2_mib) * MIB}}

/* Where cores are unified, both of the vendor's queries give their number. */
#define CHIP_A2(name, cubes, l2_mib)  CHIP(S_910B, FAMILY_910B, name, cubes, 2 * (cubes), l2_mib)
#define CHIP_A3(name, cubes, l2_mib)  CHIP(S_910_93, FAMILY_910B, name, cubes, 2 * (cubes), l2_mib)
#define CHIP_950(name, cubes, l2_mib) CHIP(S_950, FAMILY_950, name, cubes, 2 * (cubes), l2_mib)
#define CHIP_350(name, cubes, l2_mib) CHIP(S_350, FAMILY_950, name, cubes, 2 * (cubes), l2_mib)
#define CHIP_310P(name, cores)        CHIP(S_310P, FAMILY_310P, name, cores, cores, 16)
#define CHIP_310B(name)               CHIP(S_310B, FAMILY_310B, name, 1, 1, 4)
#define CHIP_910A(name, cores)        CHIP(S_910, FAMILY_910A, name, cores, cores, 32)

/* New chips go at the end, so that an index keeps its chip. */
static const chip chips[] = {
    CHIP_A2("910B1", 24, 192), CHIP_A2("910B2", 24, 192), CHIP_A2("910B2C", 24, 192),
    CHIP_A2("910B3", 20, 192), CHIP_A2("910B4", 20, 96), CHIP_A2("910B4-1", 20, 168),
    CHIP_A3("910_9362", 20, 168), CHIP_A3("910_9372", 20, 192), CHIP_A3("910_9381", 24, 192),
    CHIP_A3("910_9382", 24, 192), CHIP_A3("910_9391", 24, 192), CHIP_A3("910_9392", 24, 192),
    CHIP_310P("310P3", 8), CHIP_310P("310P1", 10), CHIP_310P("310P5", 8), CHIP_310P("310P7", 8),
    CHIP_310B("310B1"), CHIP_310B("310B2"), CHIP_310B("310B3"), CHIP_310B("310B4"),
    CHIP_950("950", 32, 128), CHIP_950("910_95", 32, 128),
    CHIP_910A("910A", 32), CHIP_910A("910ProA", 32), CHIP_910A("910PremiumA", 32), CHIP_910A("910ProB", 30),
    CHIP_A3("910_9363", 20, 168),
    CHIP_310P("310P3Vir01", 1), CHIP_310P("310P3Vir02", 2), CHIP_310P("310P3Vir04", 4), CHIP_310P("310P3Vir08", 8),
    CHIP_950("950PR_9599", 36, 128), CHIP_950("950PR_9589", 32, 128), CHIP_950("950PR_958a", 32, 128),
    CHIP_950("950PR_958b", 32, 112), CHIP_950("950PR_9579", 28, 128), CHIP_950("950PR_957b", 28, 112),
    CHIP_950("950PR_957bx", 28, 112), CHIP_950("950PR_957c", 28, 112), CHIP_950("950PR_957d", 28, 96),
    CHIP_950("950PR_950z", 4, 16), CHIP_950("950DT_9591", 36, 128), CHIP_950("950DT_9592", 36, 128),
    CHIP_950("950DT_9595", 36, 128), CHIP_950("950DT_9596", 36, 128), CHIP_950("950DT_95A1", 36, 128),
    CHIP_950("950DT_95A2", 36, 128), CHIP_950("950DT_9581", 32, 128), CHIP_950("950DT_9581x", 32, 128),
    CHIP_950("950DT_9582", 32, 128), CHIP_950("950DT_9582x", 32, 128), CHIP_950("950DT_9583", 32, 112),
    CHIP_950("950DT_9584", 32, 112), CHIP_950("950DT_9585", 32, 128), CHIP_950("950DT_9586", 32, 128),
    CHIP_950("950DT_9587", 32, 112), CHIP_950("950DT_9588", 32, 112), CHIP_950("950DT_9571", 28, 128),
    CHIP_950("950DT_9572", 28, 128), CHIP_950("950DT_9573", 28, 112), CHIP_950("950DT_9574", 28, 112),
    CHIP_950("950DT_9575", 28, 128), CHIP_950("950DT_9576", 28, 128), CHIP_950("950DT_9577", 28, 112),
    CHIP_950("950DT_9578", 28, 112), CHIP_950("950DT_950x", 8, 32), CHIP_950("950DT_950y", 8, 32),
    CHIP_350("350_354f", 14, 56), CHIP_350("350_355e", 16, 64),
};
// clang-format on

/* The vendor's other chips, as patterns for fnmatch. */
static const char *const unmodelled[] = {
    "Ascend031", "Ascend035*", "Ascend310", "Ascend610*", "Ascend910_55*", "AS31XM1*", "BS9SX*",
    "Hi3796*",   "Kirin*",     "MC32*",     "MC61*",      "MC62*",         "SD3403",
};

const char *tk_family_name(tk_family family) {
    static const char names[][5] = {"910B", "310P", "310B", "950", "910A"};
    return (size_t)family < TK_COUNT_OF(names) ? names[family] : NULL;
}

const tk_platform *tk_platform_default(void) {
    return &chips[0].platform;
}

const tk_platform *tk_platform_at(size_t index) {
    return index < TK_COUNT_OF(chips) ? &chips[index].platform : NULL;
}

/* ---- Names ---- */

static bool starts_with(const char *name, const char *start) {
    return strncasecmp(name, start, strlen(start)) == 0;
}

static const char *without_prefix(const char *name) {
    return starts_with(name, PREFIX) ? name + strlen(PREFIX) : name;
}

static bool is_unmodelled(const char *name) {
    for (size_t i = 0; i < TK_COUNT_OF(unmodelled); i++)
        if (fnmatch(unmodelled[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* The 950 was first called 910_95, and its bins 910_9599 and so on. */
static const struct series *series_named(const char *name) {
    name = without_prefix(name);
    for (size_t i = 0; i < TK_COUNT_OF(all_series); i++)
        if (strcasecmp(name, without_prefix(all_series[i].short_soc)) == 0)
            return &all_series[i];
    return strcmp(name, "910_95") == 0 ? &all_series[S_950] : NULL;
}

static bool is_called(const chip *candidate, const char *bare_name) {
    const char *own = without_prefix(candidate->platform.name);
    if (strcasecmp(bare_name, own) == 0)
        return true;
    return candidate->series == S_950 && starts_with(bare_name, "910_") && strchr(own, '_') &&
           strcasecmp(strchr(bare_name, '_'), strchr(own, '_')) == 0;
}

static const chip *chip_named(const char *name) {
    const char *bare_name = without_prefix(name);
    for (size_t i = 0; i < TK_COUNT_OF(chips); i++)
        if (is_called(&chips[i], bare_name))
            return &chips[i];
    const struct series *series = series_named(name);
    return series ? chip_named(series->usual_chip) : NULL;
}

tk_status tk_platform_find(const char *name, const tk_platform **platform, tk_error *error) {
    if (!name)
        return TK_FAIL(error, TK_INVALID, "a platform needs a name, such as %s", tk_platform_default()->name);
    const chip *found = chip_named(name);
    if (found) {
        *platform = &found->platform;
        return TK_OK;
    }
    char full_name[TK_PLATFORM_MAX_NAME + 1];
    snprintf(full_name, sizeof full_name, PREFIX "%s", name);
    if (is_unmodelled(name) || is_unmodelled(full_name))
        return TK_FAIL(error, TK_NOT_FOUND, "'%s' is a chip of a family that tilekey does not model; " ADVICE,
                       name);
    const char *nearest = NULL;
    for (size_t i = 0; i < TK_COUNT_OF(chips); i++)
        nearest = tk_nearer_name(without_prefix(name), nearest, without_prefix(chips[i].platform.name));
    if (nearest)
        return TK_FAIL(error, TK_NOT_FOUND, "no platform is named '%s'; did you mean '" PREFIX "%s'?", name,
                       nearest);
    return TK_FAIL(error, TK_NOT_FOUND, "no platform is named '%s'; " ADVICE, name);
}

bool tk_platform_name_matches(const char *entry, const char *platform_name) {
    const chip *governed = chip_named(platform_name);
    if (governed) {
        const struct series *series = series_named(entry);
        if (series)
            return series == &all_series[governed->series];
        const chip *named = chip_named(entry);
        if (named || is_unmodelled(entry))
            return named == governed;
    }
    return starts_with(without_prefix(platform_name), without_prefix(entry));
}

/* ---- What the vendor's tools call a platform ---- */

static const struct series *series_of(const tk_platform *platform) {
    const chip *named = chip_named(platform->name);
    if (!named || named->platform.family != platform->family)
        named = chip_named(tk_family_name(platform->family));
    return &all_series[named->series];
}

const char *tk_platform_config_name(const tk_platform *platform) {
    return series_of(platform)->config_name;
}

const char *tk_platform_short_soc(const tk_platform *platform) {
    return series_of(platform)->short_soc;
}

uint32_t tk_platform_npu_arch(const tk_platform *platform) {
    return series_of(platform)->npu_arch;
}

bool tk_platform_allows_deterministic(const tk_platform *platform) {
    return platform->family == TK_FAMILY_910B;
}

/* ---- A user's own ---- */

static tk_status check_cores(const tk_platform *platform, tk_error *error) {
    if (platform->vector_cores == 0)
        return TK_FAIL(error, TK_INVALID, "platform '%s' needs vector_cores of at least 1", platform->name);
    uint32_t most = TK_MAX(platform->vector_cores, platform->cube_cores);
    if (most > TK_PLATFORM_MAX_CORES)
        return TK_FAIL(error, TK_LIMIT, "platform '%s' has %" PRIu32 " cores; the limit is %d",
                       platform->name, most, TK_PLATFORM_MAX_CORES);
    return TK_OK;
}

static tk_status check_buffer(const tk_platform *platform, tk_error *error) {
    if (platform->ub_capacity > (size_t)TK_PLATFORM_MAX_UB)
        return TK_FAIL(error, TK_LIMIT, "platform '%s' has a unified buffer of %zu bytes; the limit is %d",
                       platform->name, platform->ub_capacity, TK_PLATFORM_MAX_UB);
    if (platform->ub_size == 0 || platform->ub_size > platform->ub_capacity)
        return TK_FAIL(error, TK_INVALID,
                       "platform '%s' has ub_size %zu; it must be from 1 to ub_capacity, %zu", platform->name,
                       platform->ub_size, platform->ub_capacity);
    if (platform->ub_scratch > platform->ub_capacity)
        return TK_FAIL(error, TK_INVALID,
                       "platform '%s' has ub_scratch %zu; it must be at most ub_capacity, %zu",
                       platform->name, platform->ub_scratch, platform->ub_capacity);
    return TK_OK;
}

tk_status tk_platform_check(const tk_platform *platform, tk_error *error) {
    if (!platform->name[0] || !memchr(platform->name, '\0', sizeof platform->name))
        return TK_FAIL(error, TK_INVALID, "a platform needs a name of 1 to %d bytes", TK_PLATFORM_MAX_NAME);
    if (!tk_family_name(platform->family))
        return TK_FAIL(error, TK_INVALID, "platform '%s' has the unknown family %d", platform->name,
                       (int)platform->family);
    TK_TRY(check_cores(platform, error));
    return check_buffer(platform, error);
}
