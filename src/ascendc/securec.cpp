#include <tilekey/ascendc/host/securec.h>

#include <algorithm>

namespace {

constexpr errno_t WIPED = 128;

errno_t check_destination(const void *destination, size_t room) {
    return room == 0 || room > SECUREC_MEM_MAX_LEN ? ERANGE : destination ? EOK : EINVAL;
}

// Writes at most `count` characters of `source` at `start`, and a terminator.
errno_t put_string(char *destination, size_t room, size_t start, const char *source, size_t count) {
    size_t length = source ? strnlen(source, std::min(count, room)) : 0;
    if (!source || start + length >= room) {
        destination[0] = '\0';
        return (source ? ERANGE : EINVAL) + WIPED;
    }
    std::memmove(destination + start, source, length);
    destination[start + length] = '\0';
    return EOK;
}

} // namespace

errno_t memset_s(void *destination, size_t room, int byte, size_t count) {
    if (errno_t fault = check_destination(destination, room))
        return fault;
    std::memset(destination, byte, std::min(count, room));
    return count > room ? ERANGE + WIPED : EOK;
}

errno_t memmove_s(void *destination, size_t room, const void *source, size_t count) {
    if (errno_t fault = check_destination(destination, room))
        return fault;
    if (!source || count > room) {
        std::memset(destination, 0, room);
        return (source ? ERANGE : EINVAL) + WIPED;
    }
    std::memmove(destination, source, count);
    return EOK;
}

errno_t memcpy_s(void *destination, size_t room, const void *source, size_t count) {
    return memmove_s(destination, room, source, count);
}

errno_t strncpy_s(char *destination, size_t room, const char *source, size_t count) {
    errno_t fault = check_destination(destination, room);
    return fault ? fault : put_string(destination, room, 0, source, count);
}

errno_t strncat_s(char *destination, size_t room, const char *source, size_t count) {
    errno_t fault = check_destination(destination, room);
    return fault ? fault : put_string(destination, room, strnlen(destination, room), source, count);
}

errno_t strcpy_s(char *destination, size_t room, const char *source) {
    return strncpy_s(destination, room, source, room);
}

errno_t strcat_s(char *destination, size_t room, const char *source) {
    return strncat_s(destination, room, source, room);
}

int vsnprintf_s(char *destination, size_t room, size_t count, const char *format, va_list arguments) {
    if (check_destination(destination, room))
        return -1;
    size_t most = std::min(count, room - 1);
    int length = std::vsnprintf(destination, most + 1, format, arguments);
    if (length >= 0 && static_cast<size_t>(length) <= most)
        return length;
    if (count >= room)
        destination[0] = '\0';
    return -1;
}

int snprintf_s(char *destination, size_t room, size_t count, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf_s(destination, room, count, format, arguments);
    va_end(arguments);
    return length;
}

int sprintf_s(char *destination, size_t room, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf_s(destination, room, room, format, arguments);
    va_end(arguments);
    return length;
}
