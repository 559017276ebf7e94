/* Platforms: the chips that a tiling function plans for, and whose rules checked mode enforces. */
#ifndef TILEKEY_PLATFORM_H
#define TILEKEY_PLATFORM_H

#include <tilekey/base.h>

TK_BEGIN_DECLS

/* Chips of one family have the same calls, dtypes and casts. */
typedef enum tk_family {
    TK_FAMILY_910B, /* Atlas A2 and A3 */
    TK_FAMILY_310P,
    TK_FAMILY_310B,
    TK_FAMILY_950,
    TK_FAMILY_910A /* the first generation */
} tk_family;

/* Such as "910B". NULL for a family that this release does not know. */
TK_API const char *tk_family_name(tk_family family);

#define TK_PLATFORM_MAX_NAME 47
#define TK_PLATFORM_MAX_CORES 1024
#define TK_PLATFORM_MAX_UB (16 * 1024 * 1024)

/* A plain value whose size never changes. To define a platform, copy a named one and change the copy. */
typedef struct tk_platform {
    char name[TK_PLATFORM_MAX_NAME + 1];
    tk_family family;
    uint32_t cube_cores;     /* GetCoreNumAic */
    uint32_t vector_cores;   /* GetCoreNumAiv, and the most blocks that can meet in SyncAll */
    size_t ub_size;          /* bytes of unified buffer, as a tiling function is told */
    size_t ub_capacity;      /* bytes that the chip has, which a kernel's buffers must fit */
    size_t ub_scratch;       /* bytes at the top of those, which some calls overwrite */
    size_t system_workspace; /* GetLibApiWorkSpaceSize */
    uint64_t reserved[4];    /* zero */
} tk_platform;

/* Ascend910B1. Named platforms are static data. */
TK_API const tk_platform *tk_platform_default(void);

/* The named platforms, for an `index` from 0. NULL past the last. */
TK_API const tk_platform *tk_platform_at(size_t index);

/* Takes a name in either case, with or without "Ascend". A family's name gives one of its chips, so 910B is
 * Ascend910B1: show the name of the result. Otherwise fails with TK_NOT_FOUND and the nearest name. */
TK_API tk_status tk_platform_find(const char *name, const tk_platform **platform, tk_error *error);

/* Says what is wrong with a user-defined platform. Calls that take a platform check it themselves. */
TK_API tk_status tk_platform_check(const tk_platform *platform, tk_error *error);

TK_END_DECLS

#endif
