// The bounds-checked string functions that the vendor's code uses in place of libc's.
#ifndef TILEKEY_ASCENDC_HOST_SECUREC_H
#define TILEKEY_ASCENDC_HOST_SECUREC_H

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

using errno_t = int;

#define EOK 0
#define SECUREC_MEM_MAX_LEN 0x7FFFFFFFUL

extern "C" {

// `room` is the size of the destination. A null pointer gives EINVAL, and a room that is 0, too small or past
// SECUREC_MEM_MAX_LEN gives ERANGE. Either has 128 added if the destination was wiped because of it.
errno_t memset_s(void *destination, size_t room, int byte, size_t count);
errno_t memcpy_s(void *destination, size_t room, const void *source, size_t count);
errno_t memmove_s(void *destination, size_t room, const void *source, size_t count);
errno_t strcpy_s(char *destination, size_t room, const char *source);
errno_t strncpy_s(char *destination, size_t room, const char *source, size_t count);
errno_t strcat_s(char *destination, size_t room, const char *source);
errno_t strncat_s(char *destination, size_t room, const char *source, size_t count);

// Each gives the length, or -1 if the text did not fit. Those with a `count` keep that much of it.
int sprintf_s(char *destination, size_t room, const char *format, ...);
int snprintf_s(char *destination, size_t room, size_t count, const char *format, ...);
int vsnprintf_s(char *destination, size_t room, size_t count, const char *format, va_list arguments);
}

#endif
