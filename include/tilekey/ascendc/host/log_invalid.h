// The errors that say which argument was refused, and either what it should be or why.
#ifndef TILEKEY_ASCENDC_HOST_LOG_INVALID_H
#define TILEKEY_ASCENDC_HOST_LOG_INVALID_H

#include <tilekey/ascendc/host/log.h>

namespace tilekey {

// "NAME has the ASPECT GIVEN", and then `link` and `rest`.
void log_invalid(const char *file, int line, const char *aspect, LogText name, LogText given,
                 const char *link, LogText rest);

} // namespace tilekey

#define TK_LOG_INVALID(op, aspect, name, given, link, rest)                                                  \
    ((void)(op), ::tilekey::log_invalid(__FILE__, __LINE__, aspect, name, given, link, rest))
#define TK_LOG_EXPECTED(aspect, op, name, given, expected)                                                   \
    TK_LOG_INVALID(op, aspect, name, given, ", but should have ", expected)
#define TK_LOG_REASON(aspect, op, name, given, reason) TK_LOG_INVALID(op, aspect, name, given, ": ", reason)

#define OP_LOGE_FOR_INVALID_SHAPE(...) TK_LOG_EXPECTED("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) TK_LOG_EXPECTED("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) TK_LOG_EXPECTED("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) TK_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) TK_LOG_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) TK_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) TK_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) TK_LOG_EXPECTED("stride", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(op, name, given, expected)                                             \
    TK_LOG_EXPECTED("tensor count", op, name, std::to_string(given), expected)

#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) TK_LOG_REASON("shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) TK_LOG_REASON("rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) TK_LOG_REASON("element count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) TK_LOG_REASON("format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) TK_LOG_REASON("dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) TK_LOG_REASON("value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) TK_LOG_REASON("length", __VA_ARGS__)

#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) TK_LOG_REASON("shapes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) TK_LOG_REASON("ranks", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) TK_LOG_REASON("element counts", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) TK_LOG_REASON("formats", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) TK_LOG_REASON("dtypes", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) TK_LOG_REASON("values", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) TK_LOG_REASON("tensor counts", __VA_ARGS__)

#define OP_LOGE_WITH_INVALID_ATTR(...) TK_LOG_EXPECTED("value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) TK_LOG_EXPECTED("length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) TK_LOG_EXPECTED("format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) TK_LOG_EXPECTED("dtype", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(op, index, given, expected)                                         \
    TK_LOG_EXPECTED("shape", op, "input " + std::to_string(index), given, expected)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(op, index, given, expected)                                     \
    TK_LOG_EXPECTED("element count", op, "input " + std::to_string(index), given, expected)

#define TK_TEXT(string) ::tilekey::LogText(string).text
#define OP_LOGE_WITH_INVALID_INPUT(op, name)                                                                 \
    D_OP_LOGE(op, "%s is required, but is missing or empty", TK_TEXT(name))
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(op, name, reason)                                           \
    D_OP_LOGE(op, "%s is refused: %s", TK_TEXT(name), TK_TEXT(reason))
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(node, reason)                                                         \
    OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON("", node, reason)
#define OP_LOGE_FOR_INVALID_CONFIG(op, file, item, given, expected)                                          \
    TK_LOG_EXPECTED("value", op, item, given, expected)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(op, file, item, given, reason)                                \
    TK_LOG_REASON("value", op, item, given, reason)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON(op, file, items, given, reason)                              \
    TK_LOG_REASON("values", op, items, given, reason)
#define OP_LOGE_FOR_FILE_PATH(...) OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(__VA_ARGS__)
#define OP_LOGE_FOR_FILE_OPEN(op, file, reason)                                                              \
    D_OP_LOGE(op, "cannot open %s: %s", TK_TEXT(file), TK_TEXT(reason))
#define OP_LOGE_FOR_FILE_PARSE(op, file, reason)                                                             \
    D_OP_LOGE(op, "cannot read %s: %s", TK_TEXT(file), TK_TEXT(reason))

#endif
