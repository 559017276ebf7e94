/* All of libtilekey. A host that embeds Lua also includes <tilekey/lua.h>. base.h has the conventions. */
#ifndef TILEKEY_TILEKEY_H
#define TILEKEY_TILEKEY_H

#include <tilekey/attr.h>
#include <tilekey/base.h>
#include <tilekey/builtins.h>
#include <tilekey/catalogue.h>
#include <tilekey/core.h>
#include <tilekey/cpu.h>
#include <tilekey/dispatcher.h>
#include <tilekey/dlpack.h>
#include <tilekey/draft.h>
#include <tilekey/expr.h>
#include <tilekey/findings.h>
#include <tilekey/import.h>
#include <tilekey/kernel.h>
#include <tilekey/layout.h>
#include <tilekey/op.h>
#include <tilekey/outline.h>
#include <tilekey/plan.h>
#include <tilekey/platform.h>
#include <tilekey/program.h>
#include <tilekey/registers.h>
#include <tilekey/registry.h>
#include <tilekey/rules.h>
#include <tilekey/runtime.h>
#include <tilekey/simt.h>
#include <tilekey/source.h>
#include <tilekey/sweep.h>
#include <tilekey/template.h>
#include <tilekey/tensor.h>
#include <tilekey/tensor_list.h>
#include <tilekey/tiling.h>
#include <tilekey/types.h>
#include <tilekey/vector.h>
#include <tilekey/watch.h>

#endif
