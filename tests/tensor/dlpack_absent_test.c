#include <tilekey/dlpack.h>

#include "tensor/samples.h"

TEST(a_build_without_the_header_says_so) {
    tk_tensor *tensor = tensor_of(TK_FLOAT32, "2", NULL), *borrowed;
    struct DLManagedTensor *managed = NULL;
    ASSERT_FAILS(tk_tensor_to_dlpack(tensor, NULL, &managed, &error), TK_UNSUPPORTED, "without DLPack");
    ASSERT_FAILS(tk_tensor_from_dlpack(managed, NULL, &borrowed, &error), TK_UNSUPPORTED, "without DLPack");
    struct DLManagedTensorVersioned *versioned = NULL;
    ASSERT_FAILS(tk_tensor_to_dlpack_versioned(tensor, NULL, &versioned, &error), TK_UNSUPPORTED,
                 "without DLPack");
    ASSERT_FAILS(tk_tensor_from_dlpack_versioned(versioned, NULL, &borrowed, &error), TK_UNSUPPORTED,
                 "without DLPack");
    tk_tensor_free(tensor);
}
