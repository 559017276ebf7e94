/* Any bytes either load as a .npy file or are refused; and what loads is saved and loaded again unchanged. */
#include <sys/mman.h>
#include <unistd.h>

#include <tilekey/tensor.h>

#include "fuzz.h"

static bool append(void *file, const char *bytes, size_t length) {
    return write(*(int *)file, bytes, length) == (ssize_t)length;
}

/* Closes the file. */
static tk_tensor *load(int file, const tk_dtype *dtype) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file);
    tk_tensor *tensor = NULL;
    tk_error error;
    tk_status status = tk_tensor_load(path, &(tk_load_options){.dtype = dtype}, &tensor, &error);
    REQUIRE((status == TK_OK) == (tensor != NULL) && status != TK_NO_MEMORY && status != TK_IO);
    close(file);
    return tensor;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    int file = memfd_create("given", 0);
    REQUIRE(append(&file, (const char *)bytes, length));
    /* The last byte sometimes states a dtype. */
    tk_dtype dtype = length ? (tk_dtype)bytes[length - 1] : TK_FLOAT32;
    tk_tensor *tensor = load(file, tk_dtype_name(dtype) ? &dtype : NULL);
    if (!tensor)
        return 0;
    REQUIRE(tk_tensor_bytes(tensor) < length);

    file = memfd_create("saved", 0);
    dtype = tk_tensor_dtype(tensor);
    REQUIRE(tk_tensor_write(tensor, "saved.npy", append, &file, NULL) == TK_OK);
    tk_tensor *again = load(file, &dtype);
    REQUIRE(again && tk_shape_equal(tk_tensor_shape(again), tk_tensor_shape(tensor)));
    REQUIRE(memcmp(tk_tensor_data(again), tk_tensor_data(tensor), tk_tensor_bytes(tensor)) == 0);
    tk_tensor_free(again);
    tk_tensor_free(tensor);
    return 0;
}
