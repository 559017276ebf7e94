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

    /* Bytes, as a tiling function is told. Nothing else reads them, and 0 is allowed. */
    uint32_t l1_size, l0a_size, l0b_size, l0c_size;
    uint64_t l2_size;
    uint64_t reserved[1]; /* zero */
} tk_platform;

/* Ascend910B1. Named platforms are static data. */
TK_API const tk_platform *tk_platform_default(void);

/* The named platforms, for an `index` from 0. NULL past the last. */
TK_API const tk_platform *tk_platform_at(size_t index);

/* Takes a name in either case, with or without "Ascend". The name of a family or an AddConfig name gives one
 * of its chips, so 910B is Ascend910B1: show the name of the result. Otherwise fails with TK_NOT_FOUND and
 * the nearest name, or says that the chip is of a family that is not modelled. */
TK_API tk_status tk_platform_find(const char *name, const tk_platform **platform, tk_error *error);

/* Says what is wrong with a user-defined platform. Calls that take a platform check it themselves. */
TK_API tk_status tk_platform_check(const tk_platform *platform, tk_error *error);

/* Whether an operator's entry for some platforms governs the platform of that name. An AddConfig name governs
 * its own chips, and a chip's name that chip, however either is spelt. Any other entry, and any entry for a
 * user-defined name, governs the names that start with it. */
TK_API bool tk_platform_name_matches(const char *entry, const char *platform_name);

/* Whether the vendor's tools take ASCENDC_TPL_DETERMINISTIC_SEL there. */
TK_API bool tk_platform_allows_deterministic(const tk_platform *platform);

/* What the vendor's tools call a valid platform. One with a user-defined name counts as its family's first.
 */
TK_API const char *tk_platform_config_name(const tk_platform *platform); /* for AddConfig: "ascend910_93" */
TK_API const char *tk_platform_short_soc(const tk_platform *platform);   /* "Ascend910_93" */
TK_API uint32_t tk_platform_npu_arch(const tk_platform *platform);       /* __NPU_ARCH__: 2201 */

TK_END_DECLS

#endif
