// Loads and stores at aligned addresses: of whole registers in each distribution, of blocks, of single
// elements by index, and of masks. Each function of tilekey::reg here stands at its caller's line.
#ifndef TILEKEY_ASCENDC_REG_ALIGNED_H
#define TILEKEY_ASCENDC_REG_ALIGNED_H

#include <tilekey/ascendc/reg/masks.h>

namespace tilekey::reg {

// How elements of `width` bytes lie in memory, compared with the lanes of a register.
struct Distribution {
    enum Kind : uint8_t {
        UNKNOWN,
        PLAIN,
        REPEATED,   // each element fills `ratio` lanes
        SPARSE,     // each is the low part of a lane `ratio` times as wide
        THINNED,    // every other one is left out
        FIRST,      // only the first lane
        ALTERNATING // between two registers
    };

    Kind kind;
    uint8_t width;
    uint16_t ratio = 1;
};

constexpr Distribution distribution_of(LoadDist dist, uint8_t width) {
    using D = Distribution;
    switch (dist) {
    case LoadDist::DIST_NORM: return {D::PLAIN, width};
    case LoadDist::DIST_BRC_B8: return {D::REPEATED, 1, 256};
    case LoadDist::DIST_BRC_B16: return {D::REPEATED, 2, 128};
    case LoadDist::DIST_BRC_B32: return {D::REPEATED, 4, 64};
    case LoadDist::DIST_US_B8: return {D::REPEATED, 1, 2};
    case LoadDist::DIST_US_B16: return {D::REPEATED, 2, 2};
    case LoadDist::DIST_E2B_B16: return {D::REPEATED, 2, 16};
    case LoadDist::DIST_E2B_B32: return {D::REPEATED, 4, 8};
    case LoadDist::DIST_BLK: return {D::REPEATED, 32, 8};
    case LoadDist::DIST_DS_B8: return {D::THINNED, 1};
    case LoadDist::DIST_DS_B16: return {D::THINNED, 2};
    case LoadDist::DIST_UNPACK_B8: return {D::SPARSE, 1, 2};
    case LoadDist::DIST_UNPACK_B16: return {D::SPARSE, 2, 2};
    case LoadDist::DIST_UNPACK_B32: return {D::SPARSE, 4, 2};
    case LoadDist::DIST_UNPACK4_B8: return {D::SPARSE, 1, 4};
    case LoadDist::DIST_DINTLV_B8: return {D::ALTERNATING, 1};
    case LoadDist::DIST_DINTLV_B16: return {D::ALTERNATING, 2};
    case LoadDist::DIST_DINTLV_B32: return {D::ALTERNATING, 4};
    default: return {D::UNKNOWN, 0};
    }
}

constexpr Distribution distribution_of(StoreDist dist, uint8_t width) {
    using D = Distribution;
    switch (dist) {
    case StoreDist::DIST_NORM: return {D::PLAIN, width};
    case StoreDist::DIST_NORM_B8: return {D::PLAIN, 1};
    case StoreDist::DIST_NORM_B16: return {D::PLAIN, 2};
    case StoreDist::DIST_NORM_B32: return {D::PLAIN, width == 8 ? width : uint8_t{4}};
    case StoreDist::DIST_FIRST_ELEMENT_B8: return {D::FIRST, 1};
    case StoreDist::DIST_FIRST_ELEMENT_B16: return {D::FIRST, 2};
    case StoreDist::DIST_FIRST_ELEMENT_B32: return {D::FIRST, 4};
    case StoreDist::DIST_PACK_B16: return {D::SPARSE, 1, 2};
    case StoreDist::DIST_PACK_B32: return {D::SPARSE, 2, 2};
    case StoreDist::DIST_PACK_B64: return {D::SPARSE, 4, 2};
    case StoreDist::DIST_PACK4_B32: return {D::SPARSE, 1, 4};
    case StoreDist::DIST_INTLV_B8: return {D::ALTERNATING, 1};
    case StoreDist::DIST_INTLV_B16: return {D::ALTERNATING, 2};
    case StoreDist::DIST_INTLV_B32: return {D::ALTERNATING, 4};
    default: return {D::UNKNOWN, 0};
    }
}

// `second` is the other register of an ALTERNATING distribution.
void load(Lanes dst, const void *src, Distribution distribution, Vector *second = nullptr);
void store(void *dst, Lanes src, const Mask &mask, Distribution distribution, const Vector *second = nullptr);
void load_blocks(Lanes dst, const void *src, uint16_t stride, const Mask &mask);
void store_blocks(void *dst, Lanes src, uint16_t stride, const Mask &mask);
void gather(Lanes dst, const void *base, tk_dtype dtype, Lanes indices, const Mask &mask);
void gather_blocks(Lanes dst, const void *base, Lanes offsets, const Mask &mask);
void scatter(void *base, Lanes src, Lanes indices, const Mask &mask);
void load_mask(Mask &dst, const void *src, MaskDist dist);
void store_mask(void *dst, const Mask &src, MaskDist dist);

// Whether these bytes may be moved with no word to the core.
inline bool is_direct(const void *address, size_t size) {
    const tk_view &local = block().registers.unobserved_local;
    uintptr_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(local.data);
    return offset < local.size && size <= local.size - offset;
}

// The short ways: for whole registers, and with `halves` for 16 bits in each lane of 32.
constexpr bool has_halves(Distribution distribution) {
    return distribution.kind == Distribution::SPARSE && distribution.width == 2;
}

template <typename Register>
constexpr bool has_short_way(Distribution distribution) {
    return Register::REG_NUM == 1 && (distribution.kind == Distribution::PLAIN || has_halves(distribution));
}

// A pointer that is not even aligned for a half is left to the general way.
template <bool halves>
TK_CALL bool is_direct(const void *address) {
    return (!halves || reinterpret_cast<uintptr_t>(address) % 2 == 0) && is_direct(address, BYTES);
}

template <bool halves>
TK_SHARED bool loads_directly(Vector &dst, const void *src) {
    if (!is_direct<halves>(src))
        return false;
    if constexpr (halves)
        spread_halves(dst.values, src);
    else
        copy_register(dst.values, src);
    dst.state = Vector::SOUND;
    return true;
}

template <bool halves>
TK_SHARED bool stores_directly(void *dst, const Vector &src, const Mask &mask, uint64_t leading) {
    if (!mask.has(leading) || src.state == Vector::UNSET || !is_direct<halves>(dst))
        return false;
    if constexpr (halves)
        pick_halves(dst, src.values);
    else
        copy_register(dst, src.values);
    return true;
}

template <typename T>
TK_CALL T *bytes_on(T *address, ptrdiff_t bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel may step outside its buffer, and back
    return reinterpret_cast<T *>(reinterpret_cast<uintptr_t>(address) + bytes);
}

// Gives the address to use now, and moves the kernel's own on if that is the mode.
template <PostLiteral mode, typename T>
TK_CALL T *stepped(T *&address, ptrdiff_t bytes) {
    if constexpr (mode == PostLiteral::POST_MODE_UPDATE)
        return std::exchange(address, bytes_on(address, bytes));
    else
        return bytes_on(address, bytes);
}

template <auto dist, typename Register, int register_count = 1>
constexpr Distribution checked_distribution() {
    constexpr Distribution found = distribution_of(dist, sizeof(Element<Register>));
    static_assert(found.kind != Distribution::UNKNOWN, "this LoadDist or StoreDist is not modelled");
    static_assert((found.kind == Distribution::ALTERNATING) == (register_count == 2),
                  "DINTLV and INTLV take two registers, and every other distribution one");
    static_assert(Register::REG_NUM == 1 || found.kind == Distribution::PLAIN,
                  "RegTraitNumTwo has only DIST_NORM");
    return found;
}

} // namespace tilekey::reg

namespace AscendC::Reg {

// ---- Registers ----

template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
TK_CALL void LoadAlign(U &dst, T *src) {
    using namespace tilekey::reg;
    constexpr Distribution distribution = checked_distribution<dist, U>();
    if (!has_short_way<U>(distribution) || !loads_directly<has_halves(distribution)>(dst.reg[0], src))
        load(lanes_of(dst), src, distribution);
}

template <typename T = DefaultType, LoadDist dist, typename U>
TK_CALL void LoadAlign(U &dst0, U &dst1, T *src) {
    using namespace tilekey::reg;
    load(lanes_of(dst0), src, checked_distribution<dist, U, 2>(), dst1.reg);
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
TK_CALL void StoreAlign(T *dst, U &src, const MaskReg &mask) {
    using namespace tilekey::reg;
    constexpr Distribution distribution = checked_distribution<dist, U>();
    constexpr uint64_t leading = Mask::leading(distribution.width * distribution.ratio);
    if (!has_short_way<U>(distribution) ||
        !stores_directly<has_halves(distribution)>(dst, src.reg[0], mask, leading))
        store(dst, lanes_of(src), mask, distribution);
}

template <typename T = DefaultType, StoreDist dist, typename U>
TK_CALL void StoreAlign(T *dst, U &src0, U &src1, const MaskReg &mask) {
    using namespace tilekey::reg;
    store(dst, lanes_of(src0), mask, checked_distribution<dist, U, 2>(), src1.reg);
}

// ---- The same, with an offset or a step in elements ----

template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
TK_CALL void LoadAlign(U &dst, T *src, AddrReg offset) {
    LoadAlign<T, dist>(dst, tilekey::reg::bytes_on(src, offset.bytes));
}

template <typename T = DefaultType, PostLiteral mode, LoadDist dist = LoadDist::DIST_NORM, typename U>
TK_CALL void LoadAlign(U &dst, T *&src, int32_t step) {
    LoadAlign<T, dist>(dst, tilekey::reg::stepped<mode>(src, step * ptrdiff_t{sizeof(T)}));
}

template <typename T = DefaultType, LoadDist dist, typename U>
TK_CALL void LoadAlign(U &dst0, U &dst1, T *src, AddrReg offset) {
    LoadAlign<T, dist>(dst0, dst1, tilekey::reg::bytes_on(src, offset.bytes));
}

template <typename T = DefaultType, PostLiteral mode, LoadDist dist, typename U>
TK_CALL void LoadAlign(U &dst0, U &dst1, T *&src, int32_t step) {
    LoadAlign<T, dist>(dst0, dst1, tilekey::reg::stepped<mode>(src, step * ptrdiff_t{sizeof(T)}));
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
TK_CALL void StoreAlign(T *dst, U &src, AddrReg offset, const MaskReg &mask) {
    StoreAlign<T, dist>(tilekey::reg::bytes_on(dst, offset.bytes), src, mask);
}

template <typename T = DefaultType, PostLiteral mode, StoreDist dist = StoreDist::DIST_NORM, typename U>
TK_CALL void StoreAlign(T *&dst, U &src, int32_t step, const MaskReg &mask) {
    StoreAlign<T, dist>(tilekey::reg::stepped<mode>(dst, step * ptrdiff_t{sizeof(T)}), src, mask);
}

template <typename T = DefaultType, StoreDist dist, typename U>
TK_CALL void StoreAlign(T *dst, U &src0, U &src1, AddrReg offset, const MaskReg &mask) {
    StoreAlign<T, dist>(tilekey::reg::bytes_on(dst, offset.bytes), src0, src1, mask);
}

// ---- Eight blocks, whose stride and step are in blocks ----

template <typename T = DefaultType, DataCopyMode, typename U>
TK_CALL void LoadAlign(U &dst, T *src, uint32_t stride, const MaskReg &mask) {
    static_assert(U::REG_NUM == 1, "DATA_BLOCK_COPY does not take RegTraitNumTwo");
    tilekey::reg::load_blocks(tilekey::reg::lanes_of(dst), src, static_cast<uint16_t>(stride), mask);
}

template <typename T = DefaultType, DataCopyMode blocks, PostLiteral mode, typename U>
TK_CALL void LoadAlign(U &dst, T *&src, uint32_t stride, uint32_t step, const MaskReg &mask) {
    LoadAlign<T, blocks>(dst, tilekey::reg::stepped<mode>(src, int16_t(step) * TK_BLOCK_BYTES), stride, mask);
}

template <typename T = DefaultType, DataCopyMode, typename U>
TK_CALL void StoreAlign(T *dst, U &src, uint32_t stride, const MaskReg &mask) {
    static_assert(U::REG_NUM == 1, "DATA_BLOCK_COPY does not take RegTraitNumTwo");
    tilekey::reg::store_blocks(dst, tilekey::reg::lanes_of(src), static_cast<uint16_t>(stride), mask);
}

template <typename T = DefaultType, DataCopyMode blocks, PostLiteral mode, typename U>
TK_CALL void StoreAlign(T *&dst, U &src, uint32_t stride, uint32_t step, const MaskReg &mask) {
    StoreAlign<T, blocks>(tilekey::reg::stepped<mode>(dst, int16_t(step) * TK_BLOCK_BYTES), src, stride,
                          mask);
}

// ---- By index. Bytes go to and from lanes of 16 bits. ----

template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, typename S, typename V>
TK_CALL void Gather(S &dst, T1 *base, V &indices, const MaskReg &mask) {
    using namespace tilekey::reg;
    static_assert(sizeof(Element<S>) == (sizeof(T1) == 1 ? 2 : sizeof(T1)) && lane_count<S> <= lane_count<V>,
                  "Gather needs an index for each lane, and lanes as wide as the elements or 16 bits");
    gather(lanes_of(dst), base, tilekey::integer_dtype(sizeof(T1), false), lanes_of(indices), mask);
}

template <typename T = DefaultType, typename U, typename S>
TK_CALL void GatherB(U &dst, T *base, S &offsets, const MaskReg &mask) {
    using namespace tilekey::reg;
    static_assert(U::REG_NUM == 1 && sizeof(Element<S>) == 4,
                  "GatherB takes one register, and uint32_t offsets");
    gather_blocks(lanes_of(dst), base, lanes_of(offsets), mask);
}

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
TK_CALL void Scatter(T *base, S &src, V &indices, const MaskReg &mask) {
    using namespace tilekey::reg;
    static_assert(sizeof(T) == sizeof(Element<S>) &&
                      lane_count<S> <= lane_count<V> * (sizeof(T) == 1 ? 2 : 1),
                  "Scatter needs an index for each lane");
    scatter(base, lanes_of(src), lanes_of(indices), mask);
}

// ---- Masks, whose step is in bytes ----

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
TK_CALL void LoadAlign(MaskReg &dst, T *src) {
    tilekey::reg::load_mask(dst, src, dist);
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
TK_CALL void LoadAlign(MaskReg &dst, T *src, AddrReg offset) {
    tilekey::reg::load_mask(dst, tilekey::reg::bytes_on(src, offset.bytes), dist);
}

template <typename T, PostLiteral mode, MaskDist dist = MaskDist::DIST_NORM>
TK_CALL void LoadAlign(MaskReg &dst, T *&src, int32_t step) {
    tilekey::reg::load_mask(dst, tilekey::reg::stepped<mode>(src, step), dist);
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
TK_CALL void StoreAlign(T *dst, const MaskReg &src) {
    static_assert(dist != MaskDist::DIST_DS, "a mask is stored with DIST_NORM or DIST_PACK");
    tilekey::reg::store_mask(dst, src, dist);
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
TK_CALL void StoreAlign(T *dst, const MaskReg &src, AddrReg offset) {
    StoreAlign<T, dist>(tilekey::reg::bytes_on(dst, offset.bytes), src);
}

template <typename T, PostLiteral mode, MaskDist dist = MaskDist::DIST_NORM>
TK_CALL void StoreAlign(T *&dst, const MaskReg &src, int32_t step) {
    StoreAlign<T, dist>(tilekey::reg::stepped<mode>(dst, step), src);
}

} // namespace AscendC::Reg

#endif
