// The vendor's small copy of the standard library, which here is the standard library.
#ifndef TILEKEY_ASCENDC_KERNEL_TRAITS_H
#define TILEKEY_ASCENDC_KERNEL_TRAITS_H

#include <tuple>
#include <utility>

#include <tilekey/ascendc/kernel/language.h>

namespace AscendC {

namespace Std {

// clang-format off
using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_lvalue_reference,
    std::add_lvalue_reference_t, std::add_pointer, std::add_pointer_t, std::add_rvalue_reference,
    std::add_rvalue_reference_t, std::bool_constant, std::conditional, std::conditional_t, std::decay,
    std::decay_t, std::declval, std::enable_if, std::enable_if_t, std::false_type, std::forward,
    std::forward_as_tuple, std::get, std::index_sequence, std::integral_constant, std::is_array,
    std::is_array_v, std::is_base_of, std::is_base_of_v, std::is_class, std::is_class_v, std::is_const,
    std::is_const_v, std::is_convertible, std::is_convertible_v, std::is_floating_point,
    std::is_floating_point_v, std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v,
    std::is_reference, std::is_reference_v, std::is_same, std::is_same_v, std::is_signed, std::is_signed_v,
    std::is_unsigned, std::is_unsigned_v, std::is_void, std::is_void_v, std::make_index_sequence,
    std::make_tuple, std::move, std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t,
    std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t, std::tie,
    std::add_volatile, std::add_volatile_t, std::remove_volatile, std::remove_volatile_t, std::is_volatile,
    std::is_function, std::is_function_v, std::is_lvalue_reference, std::is_lvalue_reference_v,
    std::is_rvalue_reference, std::is_rvalue_reference_v, std::is_union, std::is_union_v, std::remove_extent,
    std::remove_extent_t, std::ignore, std::true_type, std::tuple, std::tuple_element, std::tuple_size,
    std::tuple_size_v;
using ::abs, ::max, ::min, ::sqrt;
// clang-format on

template <typename T>
using remove_cvref_t = std::remove_cv_t<std::remove_reference_t<T>>;

template <typename T, typename... Others>
constexpr bool is_one_of_v = (std::is_same_v<T, Others> || ...);

template <typename T, typename... Others>
struct is_one_of : std::bool_constant<is_one_of_v<T, Others...>> {};

template <typename T, typename U>
using IsSame = std::bool_constant<std::is_same_v<T, U>>;

template <typename T, typename U>
using IsNotSame = std::bool_constant<!std::is_same_v<T, U>>;

} // namespace Std

template <typename T, typename U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, typename Then, typename Else>
struct Conditional : std::conditional<condition, Then, Else> {};

template <typename T, typename... Others>
constexpr bool SupportType() {
    return Std::is_one_of_v<T, Others...>;
}

template <typename T, size_t... sizes>
constexpr bool SupportBytes() {
    return ((sizeof(T) == sizes) || ...);
}

template <typename T>
using PrimT = T;

} // namespace AscendC

#endif
