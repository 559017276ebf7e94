// Ascend C's basic API, for a kernel: what the vendor's kernel_operator.h gives. This is the header to
// precompile.
#ifndef TILEKEY_ASCENDC_KERNEL_H
#define TILEKEY_ASCENDC_KERNEL_H

#include <tilekey/ascendc/kernel/arrange.h>
#include <tilekey/ascendc/kernel/control.h>
#include <tilekey/ascendc/kernel/copy.h>
#include <tilekey/ascendc/kernel/debug.h>
#include <tilekey/ascendc/kernel/elementwise.h>
#include <tilekey/ascendc/kernel/fill.h>
#include <tilekey/ascendc/kernel/high/broadcast.h>
#include <tilekey/ascendc/kernel/high/math.h>
#include <tilekey/ascendc/kernel/high/reduce.h>
#include <tilekey/ascendc/kernel/high/softmax.h>
#include <tilekey/ascendc/kernel/operators.h>
#include <tilekey/ascendc/kernel/pipe.h>
#include <tilekey/ascendc/kernel/pointers.h>
#include <tilekey/ascendc/kernel/reduce.h>
#include <tilekey/ascendc/kernel/scalar.h>
#include <tilekey/ascendc/kernel/select.h>
#include <tilekey/ascendc/kernel/slices.h>
#include <tilekey/ascendc/kernel/sort.h>
#include <tilekey/ascendc/kernel/system.h>
#include <tilekey/ascendc/kernel/unmodelled.h>

#if __NPU_ARCH__ == 3510
#include <tilekey/ascendc/kernel/newer.h>
#include <tilekey/ascendc/reg.h>
#include <tilekey/ascendc/simt.h>
#endif

#endif
