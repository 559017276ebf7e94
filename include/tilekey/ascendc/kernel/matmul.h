// Kernels for the vector core include the matmul header, and open its namespace, without using anything in
// it.
#ifndef TILEKEY_ASCENDC_KERNEL_MATMUL_H
#define TILEKEY_ASCENDC_KERNEL_MATMUL_H

#include <tilekey/ascendc/kernel.h>

namespace matmul {}

#endif
