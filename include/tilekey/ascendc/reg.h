// The 950's register API, AscendC::Reg or MicroAPI.
#ifndef TILEKEY_ASCENDC_REG_H
#define TILEKEY_ASCENDC_REG_H

#include <tilekey/ascendc/reg/builtins.h>
#include <tilekey/ascendc/reg/old_names.h>
#include <tilekey/ascendc/reg/precision.h>
#include <tilekey/ascendc/reg/scope.h>

#endif
