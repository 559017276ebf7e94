#include <tilekey/ascendc/host/log_invalid.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>

#include <unistd.h>

namespace tilekey {
namespace {

thread_local Log *current_log;

void log_formatted(int level, const char *file, int line, const char *format, va_list arguments) {
    if (!log_wants(level))
        return;
    char text[1024]; // the vendor's logger cuts there too
    std::vsnprintf(text, sizeof text, format, arguments);
    for (size_t end = std::strlen(text); end > 0 && text[end - 1] == '\n'; end--)
        text[end - 1] = '\0';
    current_log->has_error |= level >= DLOG_ERROR;
    current_log->write(level, file, line, text);
}

} // namespace

Log::Log(int level) : least_level(level), outer_(current_log) {
    current_log = this;
}

Log::~Log() {
    current_log = outer_;
}

bool log_wants(int level) {
    return current_log && level >= current_log->least_level;
}

bool log_lacks_error() {
    return current_log && !current_log->has_error;
}

void log_line(int level, const char *file, int line, LogText subject, const char *format, ...) {
    if (!format[0])
        return log_line(level, file, line, "", "%s", subject.text);
    va_list arguments;
    va_start(arguments, format);
    log_formatted(level, file, line, format, arguments);
    va_end(arguments);
}

void log_invalid(const char *file, int line, const char *aspect, LogText name, LogText given,
                 const char *link, LogText rest) {
    bool is_plural = aspect[std::strlen(aspect) - 1] == 's';
    log_line(DLOG_ERROR, file, line, "", "%s %s the %s %s%s%s", name.text, is_plural ? "have" : "has", aspect,
             given.text, link, rest.text);
}

} // namespace tilekey

int32_t CheckLogLevel(int32_t, int32_t level) {
    return tilekey::log_wants(level);
}

void DlogRecord(int32_t, int32_t level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tilekey::log_formatted(level, nullptr, 0, format, arguments);
    va_end(arguments);
}

namespace Ops::Base {

std::string ToString(ge::DataType dtype) {
    return ge::TypeUtils::DataTypeToSerialString(dtype);
}

std::string ToString(ge::Format format) {
    return ge::TypeUtils::FormatToSerialString(format);
}

std::string ToString(const gert::Shape &shape) {
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); axis++)
        text += (axis ? ", " : "") + std::to_string(shape.GetDim(axis));
    return "[" + text + "]";
}

std::string ToString(const std::vector<const gert::Shape *> &shapes) {
    std::string text;
    for (const gert::Shape *shape : shapes)
        text += (text.empty() ? "" : ", ") + ToString(*shape);
    return "[" + text + "]";
}

uint64_t GetTid() {
    return gettid();
}

} // namespace Ops::Base
