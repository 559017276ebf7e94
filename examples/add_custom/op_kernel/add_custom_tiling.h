// What the host tells the kernel. The key holds the dtype, and whether queues are double buffered.
#ifndef ADD_CUSTOM_TILING_H
#define ADD_CUSTOM_TILING_H

#include <cstdint>

#include "ascendc/host_api/tiling/template_argument.h"

// clang-format off
ASCENDC_TPL_ARGS_DECL(AddCustom,
    ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT16, C_DT_FLOAT, ASCENDC_TPL_INPUT(0)),
    ASCENDC_TPL_UINT_DECL(BUFFERS, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 1, 2));

ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(
        ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16, C_DT_FLOAT),
        ASCENDC_TPL_UINT_SEL(BUFFERS, ASCENDC_TPL_UI_LIST, 1, 2)));
// clang-format on

constexpr uint32_t TILE = 4096; // elements

struct AddTilingData {
    uint64_t length;
    uint64_t share; // of each block
};

#endif
