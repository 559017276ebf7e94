#include "ascendc/host_api/tiling/template_argument.h"

#define MODE_DENSE 1
#define MODE_STRIDED 4

ASCENDC_TPL_ARGS_DECL(Scale, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_FLOAT16, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_UINT_DECL(MODE, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, MODE_DENSE,
                                            MODE_STRIDED),
                      ASCENDC_TPL_BOOL_DECL(BIAS, 0, 1));

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_FLOAT16),
                                     ASCENDC_TPL_UINT_SEL(MODE, ASCENDC_TPL_UI_LIST, MODE_DENSE),
                                     ASCENDC_TPL_BOOL_SEL(BIAS, 0, 1)),
                ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16),
                                     ASCENDC_TPL_UINT_SEL(MODE, ASCENDC_TPL_UI_LIST, MODE_STRIDED),
                                     ASCENDC_TPL_BOOL_SEL(BIAS, 0), ASCENDC_TPL_DETERMINISTIC_SEL(true),
                                     ASCENDC_TPL_TILING_STRUCT_SEL(StridedData)));
