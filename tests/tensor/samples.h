/* Small tensors for the tests of this folder. */
#ifndef TK_TESTS_TENSOR_SAMPLES_H
#define TK_TESTS_TENSOR_SAMPLES_H

#include <tilekey/tensor.h>

#include "support/test.h"

static tk_error error;

static inline tk_tensor_info info_of(tk_dtype dtype, const char *written_shape) {
    tk_shape shape;
    ASSERT_OK(tk_shape_parse(written_shape, &shape, &error));
    return tk_tensor_info_nd(dtype, shape.rank, shape.dims);
}

/* With NULL for `values`, the elements count up from 0. */
static inline tk_tensor *tensor_of(tk_dtype dtype, const char *shape, const double *values) {
    tk_tensor_info info = info_of(dtype, shape);
    tk_tensor *tensor;
    ASSERT_OK(tk_tensor_new(&info, NULL, &tensor, &error));
    for (size_t i = 0; i < tk_tensor_count(tensor); i++)
        if (tk_scalar_store(dtype, tk_tensor_data(tensor), i, tk_scalar_real(values ? values[i] : (double)i),
                            &error))
            ck_abort_msg("%s", error.message);
    return tensor;
}

/* Frees the tensor. The text lasts until the next call. */
static inline const char *printed(tk_tensor *tensor) {
    static test_log log;
    log.length = 0;
    ASSERT_OK(tk_tensor_print(tensor, test_log_write, &log, &error));
    tk_tensor_free(tensor);
    return log.text;
}

#endif
