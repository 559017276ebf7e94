/* The named platforms, and the rules for a user's own. */
#include <tilekey/platform.h>

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"

#define KIB ((size_t)1024)
#define MIB (KIB * KIB)
#define PREFIX "Ascend"

#define CHIP(chip, its_family, cubes, vectors, capacity, hidden, scratch, workspace)                         \
    {                                                                                                        \
        .name = PREFIX chip, .family = TK_FAMILY_##its_family, .cube_cores = cubes, .vector_cores = vectors, \
        .ub_size = (capacity) - (hidden), .ub_capacity = capacity, .ub_scratch = scratch,                    \
        .system_workspace = workspace                                                                        \
    }

/* Where cores are unified, both of the vendor's queries give their number. */
#define CHIP_910B(chip, cubes) CHIP(chip, 910B, cubes, 2 * (cubes), 192 * KIB, 256, 8 * KIB, 16 * MIB)
#define CHIP_310P(chip, cores) CHIP(chip, 310P, cores, cores, 256 * KIB, 0, 8 * KIB, 2 * MIB)
#define CHIP_310B(chip) CHIP(chip, 310B, 1, 1, 248 * KIB, 0, 0, 2 * MIB)
#define CHIP_950(chip) CHIP(chip, 950, 32, 64, 248 * KIB, 0, 0, 16 * MIB)
#define CHIP_910A(chip, cores) CHIP(chip, 910A, cores, cores, 256 * KIB, 0, 8 * KIB, 2 * MIB)

/* The first chip of a family answers to the family's name. */
static const tk_platform platforms[] = {
    CHIP_910B("910B1", 24),       CHIP_910B("910B2", 24),    CHIP_910B("910B2C", 24),
    CHIP_910B("910B3", 20),       CHIP_910B("910B4", 20),    CHIP_910B("910B4-1", 20),
    CHIP_910B("910_9362", 20),    CHIP_910B("910_9372", 20), CHIP_910B("910_9381", 24),
    CHIP_910B("910_9382", 24),    CHIP_910B("910_9391", 24), CHIP_910B("910_9392", 24),
    CHIP_310P("310P3", 8),        CHIP_310P("310P1", 10),    CHIP_310P("310P5", 8),
    CHIP_310P("310P7", 8),        CHIP_310B("310B1"),        CHIP_310B("310B2"),
    CHIP_310B("310B3"),           CHIP_310B("310B4"),        CHIP_950("950"),
    CHIP_950("910_95"),           CHIP_910A("910A", 32),     CHIP_910A("910ProA", 32),
    CHIP_910A("910PremiumA", 32), CHIP_910A("910ProB", 30),
};

const char *tk_family_name(tk_family family) {
    static const char names[][5] = {"910B", "310P", "310B", "950", "910A"};
    return (size_t)family < TK_COUNT_OF(names) ? names[family] : NULL;
}

const tk_platform *tk_platform_default(void) {
    return &platforms[0];
}

const tk_platform *tk_platform_at(size_t index) {
    return index < TK_COUNT_OF(platforms) ? &platforms[index] : NULL;
}

static const char *without_prefix(const char *name) {
    return strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 ? name + strlen(PREFIX) : name;
}

tk_status tk_platform_find(const char *name, const tk_platform **platform, tk_error *error) {
    if (!name)
        return TK_FAIL(error, TK_INVALID, "a platform needs a name, such as %s", platforms[0].name);
    const char *wanted = without_prefix(name), *nearest = NULL;
    for (size_t i = 0; i < TK_COUNT_OF(platforms); i++) {
        const char *chip = without_prefix(platforms[i].name);
        if (strcasecmp(wanted, chip) == 0 || strcasecmp(wanted, tk_family_name(platforms[i].family)) == 0) {
            *platform = &platforms[i];
            return TK_OK;
        }
        nearest = tk_nearer_name(wanted, nearest, chip);
    }
    if (nearest)
        return TK_FAIL(error, TK_NOT_FOUND, "no platform is named '%s'; did you mean '" PREFIX "%s'?", name,
                       nearest);
    return TK_FAIL(error, TK_NOT_FOUND, "no platform is named '%s'; try 910B, 310P, 310B, 950 or 910A", name);
}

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
