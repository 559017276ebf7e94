/* Built in place of dlpack.c when DLPack's header is missing, so that every build has the same symbols. */
#include <tilekey/dlpack.h>

#include "base/error.h"

static tk_status refuse(tk_error *error) {
    return TK_FAIL(error, TK_UNSUPPORTED,
                   "this tilekey was built without DLPack; install dlpack/dlpack.h and rebuild");
}

tk_status tk_tensor_from_dlpack(struct DLManagedTensor *managed, const tk_options *options, tk_tensor **out,
                                tk_error *error) {
    (void)managed, (void)options, (void)out;
    return refuse(error);
}

tk_status tk_tensor_to_dlpack(const tk_tensor *tensor, const tk_options *options,
                              struct DLManagedTensor **out, tk_error *error) {
    (void)tensor, (void)options, (void)out;
    return refuse(error);
}

tk_status tk_tensor_from_dlpack_versioned(struct DLManagedTensorVersioned *managed, const tk_options *options,
                                          tk_tensor **out, tk_error *error) {
    (void)managed, (void)options, (void)out;
    return refuse(error);
}

tk_status tk_tensor_to_dlpack_versioned(const tk_tensor *tensor, const tk_options *options,
                                        struct DLManagedTensorVersioned **out, tk_error *error) {
    (void)tensor, (void)options, (void)out;
    return refuse(error);
}
