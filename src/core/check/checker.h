/* What checked mode knows about one launch: which bytes of each tensor are written, and by which block. */
#ifndef TK_CORE_CHECKER_H
#define TK_CORE_CHECKER_H

#include "core/call.h"

#include "base/arena.h"
#include "base/names.h"
#include "core/check/marks.h"
#include "core/check/registers.h"

/* The shadow of a region that kernels can write. */
typedef struct tk_shadow {
    const tk_region *region;
    uint64_t *written;
    struct tk_page *pages;   /* races.c */
    struct tk_stain *stains; /* garbage.c; NULL until garbage is copied here */
    struct tk_line *lines;   /* cache.c; NULL until a block gets or sets an element */
} tk_shadow;

typedef struct tk_checker {
    tk_arena arena;
    tk_shadow **shadows; /* by region. An input has none, unless it lies in an output and shares that one. */
    uint32_t phase;      /* how many barriers the grid has passed */
    tk_names strings;    /* file names, and the warnings already given */
    const char *last_file;
    bool sees_pointers;                /* pointers.h */
    struct tk_garbage_source *sources; /* NULL until a call meets garbage */
    size_t source_count;
    struct tk_scalar_cache *caches;     /* a list */
    struct tk_thread_uses *thread_uses; /* threads.c; NULL until a thread uses memory */
    tk_open_stores open_stores;
} tk_checker;

/* NULL when memory runs out. */
tk_checker *tk_checker_new(const tk_grid *grid);
void tk_checker_free(tk_checker *checker);

/* The region that a view lies in, and that region's shadow. Each may be NULL. */
const tk_region *tk_region_of(const tk_core *core, const tk_view *view);
tk_shadow *tk_shadow_of(const tk_core *core, const tk_view *view);

static inline size_t tk_offset_in(const void *memory, const tk_view *view) {
    return (uintptr_t)view->data - (uintptr_t)memory;
}

static inline size_t tk_element_at(tk_dtype dtype, size_t offset) {
    size_t bits = TK_MAX(tk_dtype_bits(dtype), 1);
    return offset / bits * 8 + offset % bits * 8 / bits;
}

/* Makes the file name last until the launch ends. False when memory runs out. */
bool tk_checker_keep_file(tk_checker *checker, tk_position *position);

/* True the first time that it is asked about a name at the core's position. */
bool tk_checker_first_warning(tk_core *core, const char *name);

#endif
