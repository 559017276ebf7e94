// ACLRT_LAUNCH_KERNEL(name), which calls aclrtlaunch_name(blocks, stream, ...).
//
// A source that launches may be compiled without the kernel's, so the header that it gets cannot know the
// parameters. The arguments travel with their kinds, and the entry beside the kernel converts them.
#ifndef TILEKEY_ASCENDC_LAUNCH_ENTRY_H
#define TILEKEY_ASCENDC_LAUNCH_ENTRY_H

#include <cstring>
#include <tuple>

#include <tilekey/ascendc/launch/acl.h>
#include <tilekey/ascendc/launch/blocks.h>

namespace tilekey {

struct Argument {
    enum Kind { POINTER, NUMBER, OBJECT } kind = OBJECT;
    const void *address = nullptr; // a pointer's value, or where an object lies
    size_t size = 0;
    long double number = 0; // it holds any 64-bit integer

    template <typename T>
    explicit Argument(const T &value) {
        if constexpr (std::is_convertible_v<T, const void *>)
            kind = POINTER, address = value;
        else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
            kind = NUMBER, number = static_cast<long double>(value);
        else
            address = &value, size = sizeof value;
    }

    // As with the vendor's header, a struct that the kernel takes by value may be given by its address.
    template <typename T>
    bool convert(T &parameter) const {
        if constexpr (std::is_pointer_v<T>) {
            parameter = reinterpret_cast<T>(const_cast<void *>(address));
            return kind == POINTER || (kind == NUMBER && number == 0);
        } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            parameter = static_cast<T>(number);
            return kind == NUMBER;
        } else {
            if constexpr (std::is_convertible_v<float, T>)
                if (kind == NUMBER)
                    return parameter = static_cast<float>(number), true;
            bool fits = address && (kind == POINTER || size == sizeof parameter);
            return fits && std::memcpy(static_cast<void *>(&parameter), address, sizeof parameter);
        }
    }
};

// A block count that knows the line which it was written on.
struct BlocksAt {
    BlocksAt(uint32_t given, const char *file = __builtin_FILE(), int line = __builtin_LINE())
        : count(given), site{file, line} {}
    uint32_t count;
    Site site;
};

struct EntryCall {
    BlocksAt blocks;
    aclrtStream stream;
    std::initializer_list<Argument> arguments;
};

template <typename... Parameters>
uint32_t enter(const char *name, const char *names, void (*kernel)(Parameters...), const EntryCall &call) {
    Launch what{name, names, call.blocks.site, call.stream};
    if (call.arguments.size() != sizeof...(Parameters)) {
        refuse(what, "it takes %zu arguments, but got %zu", sizeof...(Parameters), call.arguments.size());
        return ACL_ERROR_INVALID_PARAM;
    }
    auto run = [&](auto &...values) -> uint32_t {
        size_t tried = 0;
        if (!(call.arguments.begin()[tried++].convert(values) && ...)) {
            refuse(what, "its argument %zu cannot be converted to the parameter's type", tried);
            return ACL_ERROR_INVALID_PARAM;
        }
        launch_blocks(
            what, call.blocks.count, [&] { kernel(values...); }, values...);
        return ACL_SUCCESS;
    };
    std::tuple<std::decay_t<Parameters>...> values;
    return std::apply(run, values);
}

} // namespace tilekey

#define ACLRT_LAUNCH_KERNEL(name) aclrtlaunch_##name

// All of aclrtlaunch_NAME.h.
#define TK_DECLARE_ENTRY(name)                                                                               \
    extern "C" uint32_t tilekey_entry_##name(const ::tilekey::EntryCall &);                                  \
    extern "C++" template <typename... Arguments>                                                            \
    uint32_t aclrtlaunch_##name(::tilekey::BlocksAt tk_blocks, aclrtStream tk_stream,                        \
                                Arguments... tk_values) {                                                    \
        return tilekey_entry_##name({tk_blocks, tk_stream, {::tilekey::Argument(tk_values)...}});            \
    }

// `tilekey c++` puts this between a kernel's head and its body, and so makes the head a declaration. It is
// weak, since kernels that nothing launches by name may share one.
#define TK_DEFINE_ENTRY(name, names, ...)                                                                    \
    ;                                                                                                        \
    extern "C" __attribute__((weak)) uint32_t tilekey_entry_##name(const ::tilekey::EntryCall &tk_call) {    \
        return ::tilekey::enter(#name, names, static_cast<void (*)(__VA_ARGS__)>(name), tk_call);            \
    }                                                                                                        \
    void name(__VA_ARGS__)

#endif
