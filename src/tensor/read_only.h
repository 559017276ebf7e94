/* For code that borrows memory which it may not write. */
#ifndef TK_TENSOR_READ_ONLY_H
#define TK_TENSOR_READ_ONLY_H

#include <tilekey/tensor.h>

/* Only before anything else has the tensor. */
void tk_tensor_make_read_only(tk_tensor *tensor);

#endif
