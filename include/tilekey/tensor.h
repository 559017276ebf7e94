/* Tensors: dense, row-major arrays of one dtype; their files; and comparing two within a tolerance. */
#ifndef TILEKEY_TENSOR_H
#define TILEKEY_TENSOR_H

#include <tilekey/types.h>

TK_BEGIN_DECLS

/* ---- Tensors ---- */

/* All that is known of a tensor without its data, and all that planning needs. */
typedef struct tk_tensor_info {
    tk_dtype dtype;
    tk_format format;        /* how the elements are stored */
    tk_format origin_format; /* what they were before blocking and padding */
    tk_shape shape;          /* the storage shape */
    tk_shape origin_shape;
} tk_tensor_info;

/* An ND tensor that is its own origin. Start from this: a zeroed format is NCHW, not ND. A `rank` past the
 * limit is kept, for whichever call takes the result to refuse. */
TK_API tk_tensor_info tk_tensor_info_nd(tk_dtype dtype, size_t rank, const int64_t *dims);

/* Checks the dtype, formats and shapes, and gives the size of the data. `bytes` may be NULL. */
TK_API tk_status tk_tensor_info_check(const tk_tensor_info *info, size_t *bytes, tk_error *error);

#define TK_TENSOR_INFO_TEXT_SIZE 1280

/* Writes "float16[8, 2048]", or "float16[2, 2, 16, 16] FRACTAL_NZ of ND[20, 28]", and returns `out`. */
TK_API const char *tk_tensor_info_text(const tk_tensor_info *info, char out[TK_TENSOR_INFO_TEXT_SIZE]);

/* The description never changes. The data is the holder's to read and write, even through `const`,
 * unless the tensor is read-only. */
typedef struct tk_tensor tk_tensor;

/* A tensor of zeros, aligned to 64 bytes. */
TK_API tk_status tk_tensor_new(const tk_tensor_info *info, const tk_options *options, tk_tensor **out,
                               tk_error *error);

/* The same, but its data is whatever the allocator gave: for a caller who writes all of it. */
TK_API tk_status tk_tensor_new_uninitialized(const tk_tensor_info *info, const tk_options *options,
                                             tk_tensor **out, tk_error *error);

typedef void tk_release_fn(void *context);

/* A tensor over the host's `size` bytes at `data`, with no copy. They must be enough, and aligned as the
 * dtype's C type is. `release`, if not NULL, is called when the last reference goes, but not on failure. */
TK_API tk_status tk_tensor_wrap(const tk_tensor_info *info, void *data, size_t size, tk_release_fn *release,
                                void *context, const tk_options *options, tk_tensor **out, tk_error *error);

/* The bytes of `tensor` under another description of the same size. It keeps `tensor` alive. */
TK_API tk_status tk_tensor_view(const tk_tensor *tensor, const tk_tensor_info *info, tk_tensor **out,
                                tk_error *error);

TK_API tk_tensor *tk_tensor_retain(const tk_tensor *tensor);
TK_API void tk_tensor_free(tk_tensor *tensor);

/* These live as long as the tensor. The data is never NULL, even when there is none. */
TK_API const tk_tensor_info *tk_tensor_get_info(const tk_tensor *tensor);
TK_API const tk_shape *tk_tensor_shape(const tk_tensor *tensor);
TK_API void *tk_tensor_data(const tk_tensor *tensor);

TK_API tk_dtype tk_tensor_dtype(const tk_tensor *tensor);
TK_API size_t tk_tensor_count(const tk_tensor *tensor); /* elements */
TK_API size_t tk_tensor_bytes(const tk_tensor *tensor);

/* True for one that DLPack lent as read-only, and for its views. */
TK_API bool tk_tensor_is_read_only(const tk_tensor *tensor);

/* Writes the description and the values, row by row, leaving out the middle of a large tensor. */
TK_API tk_status tk_tensor_print(const tk_tensor *tensor, tk_write_fn *write, void *context, tk_error *error);

/* ---- Files ---- */

typedef struct tk_load_options {
    TK_OPTIONS_FIELDS;
    /* A .bin file needs both. For a .npy file they are checked; and a dtype that NumPy lacks, such as
     * bfloat16, is read from raw or unsigned elements of its size. */
    const tk_dtype *dtype;
    const tk_shape *shape;
} tk_load_options;

#define TK_LOAD_OPTIONS_INIT TK_SIZED_INIT(tk_load_options)

#define TK_NPY_MAX_HEADER 65536

/* Reads NumPy's format if `path` ends in .npy, in either case, or if the options do not describe the file;
 * otherwise headerless, row-major, little-endian elements. The data goes straight into the tensor, which is
 * allocated only once the file's size is seen to be right. */
TK_API tk_status tk_tensor_load(const char *path, const tk_load_options *options, tk_tensor **out,
                                tk_error *error);

/* What tk_tensor_load would give, without reading the data. */
TK_API tk_status tk_tensor_load_info(const char *path, const tk_load_options *options, tk_tensor_info *info,
                                     tk_error *error);

/* Writes the file that tk_tensor_load would read back. It appears whole or not at all, as a tk_draft does. In
 * a .npy file a dtype that NumPy lacks is raw bytes, and a packed one is refused. Meanwhile the calling
 * thread holds back SIGINT, SIGTERM and SIGHUP. */
TK_API tk_status tk_tensor_save(const tk_tensor *tensor, const char *path, const tk_options *options,
                                tk_error *error);

/* Gives `write` what tk_tensor_save would put at `path`, in pieces of a few MiB at most. */
TK_API tk_status tk_tensor_write(const tk_tensor *tensor, const char *path, tk_write_fn *write, void *context,
                                 tk_error *error);

/* ---- Comparing ---- */

/* Under every rule NaN equals NaN, an infinity equals only itself, and integers must be equal. */
typedef enum tk_tolerance_rule {
    /* With error = |got - want| / max(|want|, 1e-6), the mean is below `threshold` and the largest below ten
     * times that. */
    TK_TOLERANCE_RELATIVE,
    /* At most the share `misses` of the elements have |got - want| > atol + rtol * |want|. With all three 0,
     * the values must be equal. */
    TK_TOLERANCE_CLOSE
} tk_tolerance_rule;

typedef struct tk_tolerance {
    size_t struct_size;
    tk_tolerance_rule rule;
    double threshold; /* 0: the dtype's own, such as 2^-10 for float16 */
    double rtol, atol, misses;
} tk_tolerance;

#define TK_TOLERANCE_INIT TK_SIZED_INIT(tk_tolerance)

typedef struct tk_comparison {
    bool passed;
    size_t misses;      /* elements that are past the rule's bound for one element */
    size_t worst_index; /* row-major; 0 if there are no elements */
    double mean_error;  /* the relative rule's errors, under either rule */
    double max_error;
    char summary[1024]; /* the verdict, with the worst element's position and both its values */
} tk_comparison;

/* Values that differ are a result, not a failure. Fails with TK_MISMATCH if dtypes or shapes differ. */
TK_API tk_status tk_tensor_compare(const tk_tensor *got, const tk_tensor *want, const tk_tolerance *tolerance,
                                   tk_comparison *result, tk_error *error);

TK_END_DECLS

#endif
