// ASCENDC_TPL_ARGS_DECL and GET_TPL_TILING_KEY, as the host compiles them.
//
// The selections expand to nothing, as in the vendor's host build, so shipped headers hold some that would
// not compile. A plan checks its key against those that were read from the source.
#ifndef TILEKEY_ASCENDC_HOST_TEMPLATE_KEY_H
#define TILEKEY_ASCENDC_HOST_TEMPLATE_KEY_H

#include <initializer_list>
#include <vector>

#include <tilekey/ascendc/template_constants.h>
#include <tilekey/ascendc/types.h>

namespace AscendC {}

namespace tilekey {

// Any integer, enum or bool, without the complaint that braces make about narrowing.
struct KeyValue {
    template <typename T>
    constexpr KeyValue(T value) : bits(static_cast<uint64_t>(value)) {}
    uint64_t bits;
};

struct KeyParam {
    KeyParam(const char *param_name, unsigned bits, bool is_uint, std::initializer_list<KeyValue> list);

    const char *name;
    unsigned width;
    // For a uint: its mode, the number of ranges and their ends unless it is a list, and then single values.
    // Empty for the other kinds, whose fields hold the value itself.
    std::vector<uint64_t> uint_list;
};

struct KeyParams {
    KeyParams(std::initializer_list<KeyParam> list);
    ~KeyParams();

    // Logs an error and gives INVALID_TILING_KEY for a value that a uint lacks, or for more than 64 bits.
    uint64_t encode(const char *file, int line, std::initializer_list<KeyValue> values) const;

    std::vector<KeyParam> params;
};

} // namespace tilekey

#define ASCENDC_TPL_UINT_DECL(name, width, ...) ::tilekey::KeyParam(#name, width, true, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) ::tilekey::KeyParam(#name, 1, false, {__VA_ARGS__})
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ::tilekey::KeyParam(#name, 8, false, {__VA_ARGS__})
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ::tilekey::KeyParam(#name, 8, false, {__VA_ARGS__})
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ::tilekey::KeyParam(#name, 8, false, {__VA_ARGS__})
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ::tilekey::KeyParam(#name, 8, false, {__VA_ARGS__})

#define ASCENDC_TPL_ARGS_DECL(op, ...)                                                                       \
    static const ::tilekey::KeyParams g_tilingDeclareParams {                                                \
        __VA_ARGS__                                                                                          \
    }
#define ASCENDC_TPL_SEL(...)

#define GET_TPL_TILING_KEY(...) g_tilingDeclareParams.encode(__FILE__, __LINE__, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

#endif
