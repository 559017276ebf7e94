/* The tensor handle: a description, a pointer, and whatever must be told when the pointer is let go. */
#include <string.h>
#include <sys/mman.h>

#include <tilekey/tensor.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/refcount.h"
#include "base/text.h"
#include "tensor/read_only.h"

struct tk_tensor {
    tk_refcount references;
    tk_allocator allocator;
    void *data;
    size_t count, bytes;
    bool read_only;
    tk_release_fn *release;
    void *release_context;
    tk_tensor_info info;
};

/* ---- Descriptions ---- */

tk_tensor_info tk_tensor_info_nd(tk_dtype dtype, size_t rank, const int64_t *dims) {
    tk_shape shape = {.rank = rank};
    for (size_t i = 0; i < TK_MIN(rank, TK_SHAPE_MAX_RANK); i++)
        shape.dims[i] = dims[i];
    return (tk_tensor_info){dtype, TK_FORMAT_ND, TK_FORMAT_ND, shape, shape};
}

tk_status tk_tensor_info_check(const tk_tensor_info *info, size_t *bytes, tk_error *error) {
    if (!tk_format_name(info->format) || !tk_format_name(info->origin_format))
        return TK_FAIL(error, TK_INVALID, "%d is not a format",
                       (int)(tk_format_name(info->format) ? info->origin_format : info->format));
    size_t size;
    TK_TRY(tk_shape_bytes(&info->shape, info->dtype, &size, error));
    TK_TRY(tk_shape_check(&info->origin_shape, NULL, error));
    if (bytes)
        *bytes = size;
    return TK_OK;
}

static const char *or_unknown(const char *name) {
    return name ? name : "?";
}

const char *tk_tensor_info_text(const tk_tensor_info *info, char out[TK_TENSOR_INFO_TEXT_SIZE]) {
    char shape[TK_SHAPE_TEXT_SIZE];
    tk_text text = tk_text_in(out, TK_TENSOR_INFO_TEXT_SIZE);
    tk_text_add(&text, "%s%s", or_unknown(tk_dtype_name(info->dtype)), tk_shape_text(&info->shape, shape));
    bool has_origin =
        info->origin_format != info->format || !tk_shape_equal(&info->origin_shape, &info->shape);
    if (info->format != TK_FORMAT_ND || has_origin)
        tk_text_add(&text, " %s", or_unknown(tk_format_name(info->format)));
    if (has_origin)
        tk_text_add(&text, " of %s%s", or_unknown(tk_format_name(info->origin_format)),
                    tk_shape_text(&info->origin_shape, shape));
    return out;
}

/* ---- Making and freeing ---- */

/* A handle that has no data yet. */
static tk_status new_handle(const tk_tensor_info *info, const tk_options *given, tk_tensor **out,
                            tk_error *error) {
    tk_options options;
    size_t bytes;
    TK_TRY(TK_READ_OPTIONS(&options, given, diagnostic_context, error));
    TK_TRY(tk_tensor_info_check(info, &bytes, error));

    tk_allocator allocator = tk_allocator_or_default(options.allocator);
    tk_tensor *tensor = tk_alloc(&allocator, 1, sizeof *tensor);
    if (!tensor)
        return TK_FAIL_NO_MEMORY(error);
    tensor->allocator = allocator;
    tensor->count = tk_shape_count(&info->shape);
    tensor->bytes = bytes;
    tensor->info = *info;
    *out = tensor;
    return TK_OK;
}

/* A SIMT kernel may write a little past a tensor, which the device's allocator forgives and nothing here can
 * stop. Under the sanitizer, such an access of our own must show. */
#ifdef __SANITIZE_ADDRESS__
enum { SPARE_BYTES = 0 };
#else
enum { SPARE_BYTES = 512 };
#endif

static void free_own_data(void *context) {
    tk_tensor *tensor = context;
    tk_free_aligned(&tensor->allocator, tensor->data);
}

/* Huge pages spare a large tensor most of its page faults and TLB misses. It is only advice. */
static void advise_huge_pages(unsigned char *data, size_t bytes) {
    const size_t huge_page = 2 << 20;
    size_t skipped = -(uintptr_t)data % huge_page;
    if (bytes >= 2 * huge_page)
        madvise(data + skipped, (bytes - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
}

tk_status tk_tensor_new_uninitialized(const tk_tensor_info *info, const tk_options *options, tk_tensor **out,
                                      tk_error *error) {
    tk_tensor *tensor;
    TK_TRY(new_handle(info, options, &tensor, error));
    size_t bytes = tensor->bytes;
    unsigned char *data = tk_alloc_aligned(&tensor->allocator, TK_MAX(bytes + SPARE_BYTES, bytes));
    if (!data) {
        char text[TK_TENSOR_INFO_TEXT_SIZE];
        tk_tensor_free(tensor);
        return TK_FAIL(error, TK_NO_MEMORY, "out of memory for %s, which takes %zu bytes",
                       tk_tensor_info_text(info, text), bytes);
    }
    advise_huge_pages(data, bytes);
    /* Nobody writes the bits after the last packed element, and they would reach files. */
    if (bytes > 0 && tk_dtype_size(info->dtype) == 0)
        data[bytes - 1] = 0;
    tensor->data = data;
    tensor->release = free_own_data;
    tensor->release_context = tensor;
    *out = tensor;
    return TK_OK;
}

tk_status tk_tensor_new(const tk_tensor_info *info, const tk_options *options, tk_tensor **out,
                        tk_error *error) {
    TK_TRY(tk_tensor_new_uninitialized(info, options, out, error));
    memset((*out)->data, 0, (*out)->bytes);
    return TK_OK;
}

static size_t alignment_of(tk_dtype dtype) {
    switch (tk_dtype_kind_of(dtype)) {
    case TK_KIND_OPAQUE: return 1;
    case TK_KIND_COMPLEX: return tk_dtype_size(dtype) / 2;
    default: return TK_MAX(tk_dtype_size(dtype), 1);
    }
}

static tk_status check_buffer(const tk_tensor_info *info, const void *data, size_t size, tk_error *error) {
    size_t bytes, alignment = alignment_of(info->dtype);
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    TK_TRY(tk_tensor_info_check(info, &bytes, error));
    if (bytes > (data ? size : 0))
        return TK_FAIL(error, TK_OUT_OF_RANGE, "%s takes %zu bytes, but the buffer has %zu",
                       tk_tensor_info_text(info, text), bytes, data ? size : 0);
    if ((uintptr_t)data % alignment != 0)
        return TK_FAIL(error, TK_INVALID, "a buffer of %s must start at a multiple of %zu bytes, not at %p",
                       tk_dtype_name(info->dtype), alignment, data);
    return TK_OK;
}

tk_status tk_tensor_wrap(const tk_tensor_info *info, void *data, size_t size, tk_release_fn *release,
                         void *context, const tk_options *options, tk_tensor **out, tk_error *error) {
    tk_tensor *tensor;
    TK_TRY(check_buffer(info, data, size, error));
    TK_TRY(new_handle(info, options, &tensor, error));
    tensor->data = data ? data : tensor; /* any address will do for no elements */
    tensor->release = release;
    tensor->release_context = context;
    *out = tensor;
    return TK_OK;
}

static void release_viewed(void *tensor) {
    tk_tensor_free(tensor);
}

tk_status tk_tensor_view(const tk_tensor *tensor, const tk_tensor_info *info, tk_tensor **out,
                         tk_error *error) {
    size_t bytes;
    char old_text[TK_TENSOR_INFO_TEXT_SIZE], new_text[TK_TENSOR_INFO_TEXT_SIZE];
    TK_TRY(tk_tensor_info_check(info, &bytes, error));
    if (bytes != tensor->bytes)
        return TK_FAIL(error, TK_MISMATCH, "%s has %zu bytes, so it cannot be seen as %s, which has %zu",
                       tk_tensor_info_text(&tensor->info, old_text), tensor->bytes,
                       tk_tensor_info_text(info, new_text), bytes);

    /* Views of views hold the owner itself, so that freeing never recurses down a chain. */
    tk_tensor *owner = tensor->release == release_viewed ? tensor->release_context : (tk_tensor *)tensor;
    tk_options options = {.allocator = &tensor->allocator};
    TK_TRY(tk_tensor_wrap(info, tensor->data, bytes, release_viewed, owner, &options, out, error));
    tk_tensor_retain(owner);
    (*out)->read_only = owner->read_only;
    return TK_OK;
}

void tk_tensor_make_read_only(tk_tensor *tensor) {
    tensor->read_only = true;
}

tk_tensor *tk_tensor_retain(const tk_tensor *tensor) {
    tk_refcount_retain(&tensor->references);
    return (tk_tensor *)tensor;
}

void tk_tensor_free(tk_tensor *tensor) {
    if (!tensor || !tk_refcount_release(&tensor->references))
        return;
    if (tensor->release)
        tensor->release(tensor->release_context);
    tk_free(&tensor->allocator, tensor);
}

/* ---- Reading ---- */

const tk_tensor_info *tk_tensor_get_info(const tk_tensor *tensor) {
    return &tensor->info;
}

const tk_shape *tk_tensor_shape(const tk_tensor *tensor) {
    return &tensor->info.shape;
}

void *tk_tensor_data(const tk_tensor *tensor) {
    return tensor->data;
}

tk_dtype tk_tensor_dtype(const tk_tensor *tensor) {
    return tensor->info.dtype;
}

size_t tk_tensor_count(const tk_tensor *tensor) {
    return tensor->count;
}

size_t tk_tensor_bytes(const tk_tensor *tensor) {
    return tensor->bytes;
}

bool tk_tensor_is_read_only(const tk_tensor *tensor) {
    return tensor->read_only;
}
