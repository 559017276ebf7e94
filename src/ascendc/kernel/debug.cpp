#include <tilekey/ascendc/kernel/debug.h>

#include <cstring>
#include <string>

namespace tilekey {

namespace {

template <typename T>
void append(std::string &text, const std::string &conversion, T value) {
    size_t start = text.size(), length = max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0);
    text.resize(start + length);
    std::snprintf(&text[start], length + 1, conversion.c_str(), value);
}

// `flags` is a conversion up to its length, such as "%-8".
void append_value(std::string &text, const std::string &flags, char letter, const Printed &value) {
    const tk_scalar &number = value.number;
    if (letter == 's' && value.text)
        append(text, flags + 's', value.text);
    else if (number.kind == TK_KIND_REAL || std::strchr("fFeEgG", letter))
        append(text, flags + (std::strchr("fFeEgG", letter) ? letter : 'f'), tk_scalar_to_double(number));
    else if (letter == 'c')
        append(text, flags + 'c', static_cast<int>(number.i));
    else if (letter == 'p')
        append(text, "0x" + flags + "llx", static_cast<unsigned long long>(number.u));
    else
        append(text, flags + "ll" + (std::strchr("uxXo", letter) ? letter : 'd'),
               static_cast<long long>(number.i));
}

std::string formatted(const char *format, std::initializer_list<Printed> values) {
    std::string text;
    for (const Printed *next = values.begin(); *format;) {
        size_t flags = *format == '%' ? 1 + std::strspn(format + 1, "-+ #.0123456789") : 0;
        const char *letter = format + flags + (flags ? std::strspn(format + flags, "hlzjtL") : 0);
        if (flags && *letter && *letter != '%' && next != values.end()) {
            append_value(text, std::string(format, flags), *letter, *next++);
            format = letter + 1;
        } else {
            text += *format;
            format += flags && format[1] == '%' ? 2 : 1;
        }
    }
    return text;
}

// One write, so that the lines of two blocks do not mix.
void show(const std::string &text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

} // namespace

void print(const char *format, std::initializer_list<Printed> values) {
    show(formatted(format, values));
}

void fail_assertion(const char *condition, const char *format, std::initializer_list<Printed> values) {
    if (!is_in_block()) {
        std::fprintf(stderr, "the assertion `%s` failed\n", condition);
        std::abort();
    }
    AsOneCall whole(__builtin_return_address(0));
    std::string reason = formatted(format, values);
    reason.erase(reason.find_last_not_of('\n') + 1);
    fail("the assertion `%s` failed%s%s", condition, reason.empty() ? "" : ": ", reason.c_str());
}

void dump(const tk_view &view, uint32_t label, size_t count, size_t row_length) {
    count = min(count, tk_view_count(view));
    std::string text = formatted("DumpTensor: desc=%u, block=%u, data_type=%s, position=%s, dump_size=%u\n[",
                                 {label, tk_block_index(core()), tk_dtype_name(view.dtype),
                                  view.space == TK_SPACE_LOCAL ? "UB" : "GM", count});
    for (size_t i = 0; i < count; i++) {
        char number[TK_SCALAR_TEXT_SIZE];
        text += i == 0 ? "" : row_length && i % row_length == 0 ? ",\n " : ", ";
        text += tk_scalar_text(view.dtype, tk_scalar_load(view.dtype, view.data, i), number);
    }
    show(text + "]\n");
}

} // namespace tilekey
