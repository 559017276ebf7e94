#pragma once

#include "base/registry/op_impl_space_registry_v2.h"

const gert::OpImplKernelRegistry::OpImplFunctionsV2 &Halve();

// The block count, or -1 if the call is refused.
int64_t BlocksFor(int64_t rows);
