#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *tk_status_text(tk_status status) {
    switch (status) {
    case TK_OK: return "success";
    case TK_NO_MEMORY: return "out of memory";
    case TK_INVALID: return "invalid argument";
    case TK_SYNTAX: return "syntax error";
    case TK_NOT_FOUND: return "not found";
    case TK_EXISTS: return "name already taken";
    case TK_OUT_OF_RANGE: return "out of range";
    case TK_LIMIT: return "limit exceeded";
    case TK_UNSUPPORTED: return "not supported";
    case TK_DIVISION_BY_ZERO: return "division by zero";
    case TK_BAD_SHIFT: return "shift count outside 0..63";
    case TK_CONFLICT: return "one key has two meanings";
    case TK_NO_KERNEL: return "no kernel has this key";
    case TK_MISMATCH: return "arguments do not match the operator";
    case TK_KERNEL_FAULT: return "kernel fault";
    case TK_SCRIPT_ERROR: return "script error";
    case TK_CANCELLED: return "cancelled";
    case TK_IO: return "input or output failed";
    case TK_SYSTEM: return "system resource refused";
    }
    return "unknown status";
}

tk_status tk_error_set(tk_error *error, tk_status status, const char *format, ...) {
    if (!error)
        return status;

    /* Formatted aside, because an argument may be the old message. */
    char text[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof text)
        memcpy(text + sizeof text - sizeof "...", "...", sizeof "...");

    error->status = status;
    tk_printable(error->message, sizeof error->message, text, length < 0 ? 0 : strlen(text));
    return status;
}

tk_status tk_fail_errno(tk_error *error, const char *action, const char *path) {
    char cause[128];
    return TK_FAIL(error, TK_IO, "cannot %s %s: %s", action, path, strerror_r(errno, cause, sizeof cause));
}
