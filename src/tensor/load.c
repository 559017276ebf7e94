/* Reading tensors from .npy and .bin files. The data is read into its final place, and put right there. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/options.h"
#include "tensor/npy.h"

typedef struct reader {
    tk_load_options options;
    FILE *file;
    bool has_header;
    tk_file_layout layout;
    tk_tensor_info info;
    size_t bytes; /* of the data */
} reader;

static tk_status fail_from_errno(tk_error *error) {
    char cause[128];
    return TK_FAIL(error, TK_IO, "%s", strerror_r(errno, cause, sizeof cause));
}

static tk_status read_exactly(FILE *file, void *out, size_t size, const char *part, tk_error *error) {
    if (fread(out, 1, size, file) == size)
        return TK_OK;
    return ferror(file) ? fail_from_errno(error)
                        : TK_FAIL(error, TK_SYNTAX, "it is truncated: it ends inside its %s", part);
}

/* ---- Before the data ---- */

static tk_status read_magic(FILE *file, bool named_npy, tk_error *error) {
    char magic[TK_NPY_MAGIC_SIZE] = {0};
    size_t length = fread(magic, 1, sizeof magic, file);
    if (ferror(file))
        return fail_from_errno(error);
    if (memcmp(magic, TK_NPY_MAGIC, sizeof magic) == 0)
        return TK_OK;
    if (memcmp(magic, "PK\3\4", 4) == 0)
        return TK_FAIL(error, TK_UNSUPPORTED,
                       "it is a zip archive, such as .npz or .pt; save one array with numpy.save");
    if (!named_npy)
        return TK_FAIL(error, TK_INVALID,
                       "it has no .npy header, so its dtype and shape must both be stated");
    if (memcmp(magic, TK_NPY_MAGIC, length) == 0)
        return TK_FAIL(error, TK_SYNTAX, "it is truncated: it has only %zu bytes", length);
    return TK_FAIL(error, TK_SYNTAX,
                   "it is not a .npy file: it does not start with \\x93NUMPY; name headerless data .bin");
}

static tk_status read_header(reader *r, tk_error *error) {
    unsigned char version[2];
    uint32_t length = 0;
    TK_TRY(read_exactly(r->file, version, sizeof version, "header", error));
    if (version[0] < 1 || version[0] > 3 || version[1] != 0)
        return TK_FAIL(error, TK_UNSUPPORTED, "it is .npy version %d.%d, not 1.0, 2.0 or 3.0", version[0],
                       version[1]);
    TK_TRY(read_exactly(r->file, &length, version[0] == 1 ? 2 : 4, "header", error));
    if (length > TK_NPY_MAX_HEADER)
        return TK_FAIL(error, TK_LIMIT, "its header has %u bytes, and the limit is %d", length,
                       TK_NPY_MAX_HEADER);

    tk_allocator allocator = tk_allocator_or_default(r->options.allocator);
    char *literal = tk_alloc(&allocator, length + 1, 1);
    if (!literal)
        return TK_FAIL_NO_MEMORY(error);
    tk_status status = read_exactly(r->file, literal, length, "header", error);
    if (status == TK_OK)
        status = tk_npy_parse(literal, r->options.dtype, &r->layout, error);
    tk_free(&allocator, literal);
    return status;
}

/* A pipe has no size to check; it is measured as it is read. */
static tk_status check_size(const reader *r, tk_error *error) {
    struct stat status;
    if (fstat(fileno(r->file), &status) != 0)
        return fail_from_errno(error);
    if (!S_ISREG(status.st_mode))
        return TK_OK;
    size_t found = (size_t)(status.st_size - ftello(r->file));
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    if (found != r->bytes)
        return TK_FAIL(error, TK_MISMATCH, "%sit has %zu bytes of data, but %s takes %zu",
                       r->has_header && found < r->bytes ? "it is truncated: " : "", found,
                       tk_tensor_info_text(&r->info, text), r->bytes);
    return TK_OK;
}

static tk_status describe(reader *r, const char *path, tk_error *error) {
    const tk_dtype *dtype = r->options.dtype;
    const tk_shape *shape = r->options.shape;
    if (dtype && !tk_dtype_name(*dtype))
        return TK_FAIL(error, TK_INVALID, "%d is not a dtype", (int)*dtype);
    r->file = fopen(path, "rbe");
    if (!r->file)
        return fail_from_errno(error);

    r->has_header = tk_is_npy_path(path) || !dtype || !shape;
    if (r->has_header) {
        TK_TRY(read_magic(r->file, tk_is_npy_path(path), error));
        TK_TRY(read_header(r, error));
    } else {
        r->layout = (tk_file_layout){.dtype = *dtype, .shape = *shape};
    }
    r->info = tk_tensor_info_nd(r->layout.dtype, r->layout.shape.rank, r->layout.shape.dims);
    TK_TRY(tk_tensor_info_check(&r->info, &r->bytes, error));

    char found[TK_SHAPE_TEXT_SIZE], wanted[TK_SHAPE_TEXT_SIZE];
    if (shape && !tk_shape_equal(shape, &r->info.shape))
        return TK_FAIL(error, TK_MISMATCH, "its shape is %s, not %s", tk_shape_text(&r->info.shape, found),
                       tk_shape_text(shape, wanted));
    return check_size(r, error);
}

/* ---- The data ---- */

/* Reads a piece at a time, and sends each element to its row-major place. */
static tk_status read_column_major(const reader *r, unsigned char *data, tk_error *error) {
    const tk_shape *shape = &r->info.shape;
    size_t size = tk_dtype_size(r->info.dtype), strides[TK_SHAPE_MAX_RANK] = {0};
    for (size_t axis = shape->rank, stride = size; axis-- > 0; stride *= (size_t)shape->dims[axis])
        strides[axis] = stride;

    unsigned char piece[16384];
    int64_t position[TK_SHAPE_MAX_RANK] = {0};
    for (size_t done = 0, offset = 0, length; done < r->bytes; done += length) {
        length = TK_MIN(r->bytes - done, sizeof piece / size * size);
        TK_TRY(read_exactly(r->file, piece, length, "data", error));
        for (size_t at = 0; at < length; at += size) {
            memcpy(data + offset, piece + at, size);
            for (size_t axis = 0; axis < shape->rank; axis++) {
                offset += strides[axis];
                if (++position[axis] < shape->dims[axis])
                    break;
                offset -= strides[axis] * (size_t)shape->dims[axis];
                position[axis] = 0;
            }
        }
    }
    return TK_OK;
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t unit) {
    for (unsigned char *start = data; start < data + bytes; start += unit)
        for (unsigned char *low = start, *high = start + unit - 1; low < high; low++, high--) {
            unsigned char kept = *low;
            *low = *high;
            *high = kept;
        }
}

static tk_status read_data(const reader *r, unsigned char *data, tk_error *error) {
    TK_TRY(r->layout.column_major ? read_column_major(r, data, error)
                                  : read_exactly(r->file, data, r->bytes, "data", error));
    char text[TK_TENSOR_INFO_TEXT_SIZE];
    if (fgetc(r->file) != EOF)
        return TK_FAIL(error, TK_MISMATCH, "it has more than the %zu bytes of data that %s takes", r->bytes,
                       tk_tensor_info_text(&r->info, text));
    if (r->layout.swapped_size > 1)
        swap_bytes(data, r->bytes, r->layout.swapped_size);
    return TK_OK;
}

static tk_status read_tensor(const reader *r, tk_tensor **out, tk_error *error) {
    tk_tensor *tensor;
    TK_TRY(tk_tensor_new_uninitialized(&r->info, &(tk_options){.allocator = r->options.allocator}, &tensor,
                                       error));
    tk_status status = read_data(r, tk_tensor_data(tensor), error);
    if (status == TK_OK)
        *out = tensor;
    else
        tk_tensor_free(tensor);
    return status;
}

/* With a NULL `out`, stops before the data. */
static tk_status load(const char *path, const tk_load_options *options, tk_tensor_info *info, tk_tensor **out,
                      tk_error *error) {
    reader r = {0};
    TK_TRY(TK_READ_OPTIONS(&r.options, options, shape, error));
    tk_status status = describe(&r, path, error);
    if (status == TK_OK && out)
        status = read_tensor(&r, out, error);
    if (r.file)
        fclose(r.file);
    if (status != TK_OK)
        return error ? TK_FAIL(error, status, "cannot read %s: %s", path, error->message) : status;
    *info = r.info;
    return TK_OK;
}

tk_status tk_tensor_load(const char *path, const tk_load_options *options, tk_tensor **out, tk_error *error) {
    tk_tensor_info info;
    return load(path, options, &info, out, error);
}

tk_status tk_tensor_load_info(const char *path, const tk_load_options *options, tk_tensor_info *info,
                              tk_error *error) {
    return load(path, options, info, NULL, error);
}
