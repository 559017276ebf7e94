/* The header of NumPy's .npy format: the magic "\x93NUMPY", a version, a length (2 bytes in version 1, else
 * 4), and then a Python literal such as {'descr': '<f4', 'fortran_order': False, 'shape': (8, 2048), }. */
#ifndef TK_TENSOR_NPY_H
#define TK_TENSOR_NPY_H

#include <tilekey/tensor.h>

#define TK_NPY_MAGIC "\x93NUMPY"

enum { TK_NPY_MAGIC_SIZE = sizeof TK_NPY_MAGIC - 1, TK_NPY_WRITTEN_HEADER_SIZE = 768 };

/* How the elements lie in a file. */
typedef struct tk_file_layout {
    tk_dtype dtype;
    tk_shape shape;
    bool column_major;
    size_t swapped_size; /* the size of the units that are big-endian, or 0 */
} tk_file_layout;

bool tk_is_npy_path(const char *path);

/* Reads the literal, which is terminated. `stated` is the dtype that the caller expects, or NULL. */
tk_status tk_npy_parse(const char *literal, const tk_dtype *stated, tk_file_layout *layout, tk_error *error);

/* Writes all that comes before the data. */
tk_status tk_npy_format(const tk_tensor_info *info, char header[TK_NPY_WRITTEN_HEADER_SIZE], size_t *length,
                        tk_error *error);

#endif
