// The operator's log and the checks that write to it. Each line goes to whoever called the operator, with the
// author's file and line. A line's arguments are evaluated only if its level is wanted.
#ifndef TILEKEY_ASCENDC_HOST_LOG_H
#define TILEKEY_ASCENDC_HOST_LOG_H

#include <tilekey/ascendc/host/shape.h>
#include <tilekey/ascendc/host/type_utils.h>

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

namespace tilekey {

// Takes the calling thread's log while it lives. With none, lines are dropped.
class Log {
public:
    explicit Log(int least_level);
    Log(const Log &) = delete;
    virtual ~Log();

    // `file` is null if the line came with no position.
    virtual void write(int level, const char *file, int line, const char *text) = 0;

    const int least_level;
    bool has_error = false;

private:
    Log *outer_;
};

// Borrows a string of either kind. Anything else, such as a context, stands for no text.
struct LogText {
    LogText(const char *chars) : text(chars ? chars : "nil") {}
    LogText(char *chars) : text(chars ? chars : "nil") {}
    LogText(const std::string &string) : text(string.c_str()) {}
    template <typename T>
    LogText(const T &) : text("") {}

    const char *text;
};

bool log_wants(int level);
bool log_lacks_error();

// The subject stands in for an empty format, which is what a line that lacks its subject has.
void log_line(int level, const char *file, int line, LogText subject, const char *format, ...);

} // namespace tilekey

#define TK_LOG_IF(wanted, level, subject, ...)                                                               \
    do {                                                                                                     \
        if (wanted)                                                                                          \
            ::tilekey::log_line(level, __FILE__, __LINE__, subject, "" __VA_ARGS__);                         \
    } while (0)
#define TK_LOG(level, subject, ...) TK_LOG_IF(::tilekey::log_wants(level), level, subject, __VA_ARGS__)

#define OP_LOGD(subject, ...) TK_LOG(DLOG_DEBUG, subject, __VA_ARGS__)
#define OP_LOGI(subject, ...) TK_LOG(DLOG_INFO, subject, __VA_ARGS__)
#define OP_LOGW(subject, ...) TK_LOG(DLOG_WARN, subject, __VA_ARGS__)
#define OP_LOGE(subject, ...) TK_LOG(DLOG_ERROR, subject, __VA_ARGS__)

// The repositories build their own macros on these, and some then redefine the four above.
#define D_OP_LOGD(subject, ...) TK_LOG(DLOG_DEBUG, subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) TK_LOG(DLOG_INFO, subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) TK_LOG(DLOG_WARN, subject, __VA_ARGS__)
#define D_OP_LOGE(subject, ...) TK_LOG(DLOG_ERROR, subject, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(subject, ...) TK_LOG(DLOG_ERROR, subject, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(subject, ...) TK_LOG(DLOG_ERROR, subject, __VA_ARGS__)
#define OpLogSub(module, level, subject, ...) TK_LOG(level, subject, __VA_ARGS__)
#define OpLogErrSub(module, level, subject, ...) TK_LOG(level, subject, __VA_ARGS__)

// A report usually repeats the error that was just logged, so it counts only if there was none.
#define REPORT_INNER_ERR_MSG(code, ...)                                                                      \
    (::tilekey::log_lacks_error() ? ::tilekey::log_line(DLOG_ERROR, __FILE__, __LINE__, code, __VA_ARGS__)   \
                                  : void())

// The log of asc-devkit's tiling library. Its own header, whose guard this is, would load the vendor's
// logger.
#define IMPL_HOST_LOG_H
#define TILING_LOG_DEBUG(...) TK_LOG(DLOG_DEBUG, "", __VA_ARGS__)
#define TILING_LOG_INFO(...) TK_LOG(DLOG_INFO, "", __VA_ARGS__)
#define TILING_LOG_WARNING(...) TK_LOG(DLOG_WARN, "", __VA_ARGS__)
#define TILING_LOG_ERROR(...) TK_LOG(DLOG_ERROR, "", __VA_ARGS__)
#define ASCENDC_HOST_ASSERT(condition, action, ...)                                                          \
    OP_CHECK_IF(!(condition), TILING_LOG_ERROR(__VA_ARGS__), action)

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define OP_CHECK_IF(condition, log, action)                                                                  \
    do {                                                                                                     \
        if (condition) {                                                                                     \
            log;                                                                                             \
            action;                                                                                          \
        }                                                                                                    \
    } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                                                         \
    OP_CHECK_IF((pointer) == nullptr, D_OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

constexpr int32_t OP_MODULE_ID = 63;
#define OP_SUBMOD_NAME "OPS_BASE"

// The logger's C interface, which has no positions.
extern "C" {
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char *format, ...);
}

namespace Ops::Base {

std::string ToString(ge::DataType dtype);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape &shape);
std::string ToString(const std::vector<const gert::Shape *> &shapes);

uint64_t GetTid();

inline const char *GetSafeStr(tilekey::LogText text) {
    return text.text;
}

// A name stands for itself, and a context for "type:name".
inline const char *GetOpInfo(const char *name) {
    return GetSafeStr(name);
}
inline const std::string &GetOpInfo(const std::string &name) {
    return name;
}
template <typename Context>
auto GetOpInfo(const Context &context) -> decltype(context->GetNodeType(), std::string()) {
    return context ? std::string(context->GetNodeType()) + ":" + context->GetNodeName() : "nil:nil";
}

} // namespace Ops::Base

#endif
