// The older names of the log and its checks, which the attention operators still use.
#ifndef TILEKEY_ASCENDC_HOST_LOG_OPS_H
#define TILEKEY_ASCENDC_HOST_LOG_OPS_H

#include <tilekey/ascendc/host/log.h>

#define OPS_LOG_D(...) D_OP_LOGD(__VA_ARGS__)
#define OPS_LOG_I(...) D_OP_LOGI(__VA_ARGS__)
#define OPS_LOG_W(...) D_OP_LOGW(__VA_ARGS__)
#define OPS_LOG_E(...) D_OP_LOGE(__VA_ARGS__)
#define OPS_LOG_FULL(level, ...) TK_LOG(level, __VA_ARGS__)
#define OPS_REPORT_VECTOR_INNER_ERR(...) D_OP_LOGE(__VA_ARGS__)
#define OPS_REPORT_CUBE_INNER_ERR(...) D_OP_LOGE(__VA_ARGS__)

// Not a do-while, because some uses have no semicolon after them.
#define OPS_ERR_IF(condition, log, action)                                                                   \
    if (condition) {                                                                                         \
        log;                                                                                                 \
        action;                                                                                              \
    }
#define OPS_LOG_E_IF_NULL(subject, pointer, action)                                                          \
    OPS_ERR_IF((pointer) == nullptr, D_OP_LOGE(subject, "%s is null", #pointer), action)

#endif
