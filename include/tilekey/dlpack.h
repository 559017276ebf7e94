/* Exchanging tensors through DLPack, with no copy. Include <dlpack/dlpack.h> to look inside one.
 *
 * If the library was built without that header, every call fails with TK_UNSUPPORTED. */
#ifndef TILEKEY_DLPACK_H
#define TILEKEY_DLPACK_H

#include <tilekey/tensor.h>

TK_BEGIN_DECLS

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/* An ND tensor over the memory of `managed`, whose deleter is called when the last reference goes. It must be
 * on the CPU, dense and row-major; other strides are refused. On failure it is still the caller's. */
TK_API tk_status tk_tensor_from_dlpack(struct DLManagedTensor *managed, const tk_options *options,
                                       tk_tensor **out, tk_error *error);

/* `*out` keeps `tensor` alive until its deleter is called, on any thread. It has the storage shape. Fails for
 * a dtype that DLPack has no code for, and for a read-only tensor, which this form cannot mark. */
TK_API tk_status tk_tensor_to_dlpack(const tk_tensor *tensor, const tk_options *options,
                                     struct DLManagedTensor **out, tk_error *error);

/* The same for DLPack 1.x, whose read-only flag is taken and given. Another major version is refused. */
TK_API tk_status tk_tensor_from_dlpack_versioned(struct DLManagedTensorVersioned *managed,
                                                 const tk_options *options, tk_tensor **out, tk_error *error);
TK_API tk_status tk_tensor_to_dlpack_versioned(const tk_tensor *tensor, const tk_options *options,
                                               struct DLManagedTensorVersioned **out, tk_error *error);

TK_END_DECLS

#endif
