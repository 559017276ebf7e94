/* Garbage: bytes that nothing wrote, and whatever is computed from them. Checked mode only.
 *
 * The marks say which bytes hold any. Only when a call moves some does a byte get a *stain*, which says which
 * of its bits are garbage and where they came from. So a kernel that touches none pays for the marks alone.
 */
#ifndef TK_CORE_GARBAGE_H
#define TK_CORE_GARBAGE_H

#include "core/call.h"

#include <tilekey/registers.h> /* tk_stain, whose source is a place in the checker's list */

typedef enum tk_garbage_kind {
    TK_GARBAGE_UNTRACED, /* the list of sources was full */
    TK_GARBAGE_BUFFER,
    TK_GARBAGE_TENSOR,
    TK_GARBAGE_PADDING,
    TK_GARBAGE_SCRATCH,
    TK_GARBAGE_REGISTER,
    TK_GARBAGE_BEYOND,   /* what a load takes from past its buffer */
    TK_GARBAGE_OVERTAKEN /* what it takes from under an unfinished store */
} tk_garbage_kind;

typedef struct tk_garbage_source {
    tk_garbage_kind kind;
    const char *tensor;
    tk_call_site site;    /* the call that left it */
    tk_call_site carrier; /* the last copy that took it to global memory, if any did */
} tk_garbage_source;

/* Offsets and lengths are bytes of a view, whose access has been declared. */

/* Fills `stains`, and says whether any is garbage. */
bool tk_stains_load(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_stain *stains);

/* With NULL `stains`, every byte is data. */
void tk_stains_store(tk_core *core, const tk_view *view, size_t offset, size_t length,
                     const tk_stain *stains);

void tk_stains_copy(tk_core *core, const tk_view *dst, size_t to, const tk_view *src, size_t from,
                    size_t length);

/* What a value computed from all of these bytes has in each of its own. */
tk_stain tk_stain_of_any(const tk_stain *stains, size_t length);
tk_stain tk_stain_in(tk_core *core, const tk_view *view, size_t offset, size_t length);

void tk_stain_all(tk_core *core, const tk_view *view, size_t offset, size_t length, tk_stain stain);

/* Garbage that the current call leaves. */
tk_stain tk_stain_new(tk_core *core, tk_garbage_kind kind);

/* Fails if the span holds garbage, as a call must not that takes it for an offset or a scalar. */
bool tk_garbage_refuse(tk_core *core, const tk_view *view, const char *operand, tk_span span,
                       const char *remedy);

/* The same for garbage that is in no memory. Gives false. */
bool tk_garbage_fail(tk_core *core, const char *operand, tk_stain stain, const char *remedy);

/* For garbage that the kernel may yet ignore. False if the block has failed. */
bool tk_garbage_warn(tk_core *core, const char *operand, tk_stain stain, const char *remedy);

tk_status tk_garbage_check_outputs(const tk_grid *grid, tk_error *error);

#endif
