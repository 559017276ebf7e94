// What a kernel learns from the host: its key, its TilingData, and the dtypes and formats of the call.
//
// An operator's kernel is compiled for one key, so its wrapper defines TILING_KEY_VAR as a constant, and
// TK_TILING_STRUCT as the struct which that key selects. The registrations and selections expand to nothing:
// they have been read from the source by then.
#ifndef TILEKEY_ASCENDC_KERNEL_TILING_H
#define TILEKEY_ASCENDC_KERNEL_TILING_H

#include <cstddef>
#include <cstring>

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/kernel/numbers.h>
#include <tilekey/ascendc/template_constants.h>

// ---- Keys ----

#define TILING_KEY_VAR (::tilekey::block().args->key)
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(...) ::tilekey::is_among(TILING_KEY_VAR, __VA_ARGS__)

enum KernelMetaType : uint8_t {
    KERNEL_TYPE_AIV_ONLY,
    KERNEL_TYPE_AIC_ONLY,
    KERNEL_TYPE_MIX_AIV_1_0,
    KERNEL_TYPE_MIX_AIC_1_0,
    KERNEL_TYPE_MIX_AIC_1_1,
    KERNEL_TYPE_MIX_AIC_1_2,
    KERNEL_TYPE_AICORE,
    KERNEL_TYPE_VECTORCORE,
    KERNEL_TYPE_MIX_AICORE,
    KERNEL_TYPE_MIX_VECTOR_CORE,
    KERNEL_TYPE_MAX
};

#define KERNEL_TASK_TYPE(key, type)
#define KERNEL_TASK_TYPE_DEFAULT(type)
#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING

// A whole program may have the host's macros already.
#ifndef ASCENDC_TPL_ARGS_DECL
#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
#endif

namespace tilekey {

template <int dtype, typename... Types>
struct TypeAmong {
    using type = void;
};

template <int dtype, typename T, typename... Others>
struct TypeAmong<dtype, T, Others...> {
    using type = std::conditional_t<dtype_of<T> == dtype, T, typename TypeAmong<dtype, Others...>::type>;
};

} // namespace tilekey

// The type that a template's argument names by its DT_ number.
template <int dtype>
using TypeFromId =
    tilekey::TypeAmong<dtype, float, half, bfloat16_t, double, bool, int8_t, uint8_t, int16_t, uint16_t,
                       int32_t, uint32_t, int64_t, uint64_t, int4b_t, complex32, complex64, hifloat8_t,
                       fp8_e5m2_t, fp8_e4m3fn_t, fp4x2_e2m1_t, fp4x2_e1m2_t>;

// ---- TilingData ----

namespace tilekey {

template <typename... Keys>
constexpr bool is_among(uint64_t key, Keys... keys) {
    return ((key == static_cast<uint64_t>(keys)) || ...);
}

// What GET_TILING_DATA reads if neither the kernel nor the host registers a struct.
struct NoTilingData {};

// A block's own copy of a T that lies `offset` bytes into the TilingData. The device's buffer is as long as
// the longest struct, so a kernel may copy more than the host wrote; here the excess is zero.
template <typename T>
class TilingCopy {
public:
    explicit TilingCopy(const void *tiling, size_t offset = 0) {
        size_t given = view_of(tiling, TK_UINT8).size;
        size_t taken = given < offset ? 0 : given - offset < sizeof(T) ? given - offset : sizeof(T);
        if (taken)
            std::memcpy(bytes_, static_cast<const char *>(tiling) + offset, taken);
        std::memset(bytes_ + taken, 0, sizeof(T) - taken);
    }

    T &value() { return *reinterpret_cast<T *>(bytes_); }

private:
    alignas(T) char bytes_[sizeof(T)];
};

} // namespace tilekey

#define __tiling_data_ptr__ const // NOLINT(bugprone-reserved-identifier)

#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(TK_TILING_STRUCT, name, tiling)

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling)                                                      \
    ::tilekey::TilingCopy<type> tk_copy_##name(tiling);                                                      \
    type &name = tk_copy_##name.value();

#define GET_TILING_DATA_MEMBER(type, member, name, tiling)                                                   \
    ::tilekey::TilingCopy<decltype(((type *)nullptr)->member)> tk_copy_##name(tiling,                        \
                                                                              offsetof(type, member));       \
    auto &name = tk_copy_##name.value();

#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) const type *name = (const type *)(tiling);

#define COPY_TILING_WITH_STRUCT(type, source, name)                                                          \
    ::tilekey::TilingCopy<type> tk_copy_##name(source);                                                      \
    const type *name = &tk_copy_##name.value();

#define COPY_TILING_WITH_ARRAY(type, count, source, name)                                                    \
    ::tilekey::TilingCopy<type[count]> tk_copy_##name(source);                                               \
    const type(*name)[count] = &tk_copy_##name.value();

// The host's class is a plain struct here, with the same layout.
#ifndef BEGIN_TILING_DATA_DEF
// clang-format off
#define BEGIN_TILING_DATA_DEF(name) struct alignas(8) name {
#define TILING_DATA_FIELD_DEF(type, name) type name = 0;
#define TILING_DATA_FIELD_DEF_ARR(type, count, name) type name[count] = {};
#define TILING_DATA_FIELD_DEF_STRUCT(type, name) alignas(8) type name;
#define END_TILING_DATA_DEF };
#define REGISTER_TILING_DATA_CLASS(op, name)
// clang-format on
#endif

// ---- The structs of the high-level calls ----
//
// TK_DECLARES_<name> keeps a wrapper from declaring the host's struct of that name again.

namespace AscendC::tiling {

#define TK_DECLARES_SoftMaxTiling
struct SoftMaxTiling {
    uint32_t srcM{}, srcK{}, srcSize{}, outMaxM{}, outMaxK{}, outMaxSize{}, splitM{}, splitK{}, splitSize{},
        reduceM{}, reduceK{}, reduceSize{}, rangeM{}, tailM{}, tailSplitSize{}, tailReduceSize{};
};

} // namespace AscendC::tiling

using AscendC::tiling::SoftMaxTiling;

#endif
