// Loads and stores at any address. The device writes whole blocks, so the bytes of a store that pass the last
// boundary wait in an unaligned register: for the store that follows on from them, or for StoreUnAlignPost.
#ifndef TILEKEY_ASCENDC_REG_UNALIGNED_H
#define TILEKEY_ASCENDC_REG_UNALIGNED_H

#include <tilekey/ascendc/reg/aligned.h>

namespace AscendC::Reg {

struct UnalignReg {
    bool is_primed = false; // by LoadUnAlignPre
    uint8_t *address = nullptr;
    size_t size = 0;
    const void *holder = nullptr;
    tk_dtype dtype = TK_UINT8;
    uint8_t values[TK_BLOCK_BYTES];
    tk_stain stains[TK_BLOCK_BYTES];
};

using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

} // namespace AscendC::Reg

namespace tilekey::reg {

void load_unaligned(Lanes dst, const void *src, bool is_primed);
void store_unaligned(void *dst, Lanes src, size_t size, UnalignReg &held);
void store_mask_unaligned(void *dst, const Mask &src, size_t width, UnalignReg &held);
void store_held(UnalignReg &held);

} // namespace tilekey::reg

namespace AscendC {

// AR, which counts the bytes that have been squeezed and stored.
template <SpecialPurposeReg = SpecialPurposeReg::AR>
int64_t GetSpr() {
    return static_cast<int64_t>(tilekey::block().registers.stream_bytes);
}

template <SpecialPurposeReg = SpecialPurposeReg::AR>
void ClearSpr() {
    tilekey::block().registers.stream_bytes = 0;
}

} // namespace AscendC

namespace AscendC::Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

// ---- Loads ----

template <typename T>
TK_CALL void LoadUnAlignPre(UnalignReg &held, T * /*src*/, AddrReg /*offset*/ = {}) {
    held.is_primed = true;
}

template <typename T = DefaultType, typename U>
TK_CALL void LoadUnAlign(U &dst, UnalignReg &held, T *src) {
    tilekey::reg::load_unaligned(tilekey::reg::lanes_of(dst), src, held.is_primed);
}

template <typename T = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename U>
TK_CALL void LoadUnAlign(U &dst, UnalignReg &held, T *&src, uint32_t step) {
    static_assert(mode == PostLiteral::POST_MODE_UPDATE, "LoadUnAlign has only POST_MODE_UPDATE");
    LoadUnAlign(dst, held, tilekey::reg::stepped<mode>(src, int32_t(step) * ptrdiff_t{sizeof(T)}));
}

template <typename T = DefaultType, typename U>
TK_CALL void LoadUnAlign(U &dst, UnalignReg &held, T *src, AddrReg offset, uint32_t /*unused*/) {
    LoadUnAlign(dst, held, tilekey::reg::bytes_on(src, offset.bytes));
}

template <typename T = DefaultType, typename U>
TK_CALL void Load(U &dst, T *src) {
    tilekey::reg::load_unaligned(tilekey::reg::lanes_of(dst), src, true);
}

// ---- Stores ----

template <typename T = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename U>
TK_CALL void StoreUnAlign(T *&dst, U &src, UnalignReg &held, uint32_t count) {
    using namespace tilekey::reg;
    static_assert(mode == PostLiteral::POST_MODE_UPDATE, "StoreUnAlign of a count has only POST_MODE_UPDATE");
    store_unaligned(stepped<mode>(dst, count * sizeof(T)), lanes_of(src), count * sizeof(T), held);
}

template <typename T = DefaultType, PostLiteral = PostLiteral::POST_MODE_UPDATE, typename U>
TK_CALL void StoreUnAlign(T *dst, U &src, UnalignReg &held, AddrReg offset) {
    using namespace tilekey::reg;
    store_unaligned(bytes_on(dst, offset.bytes), lanes_of(src), BYTES, held);
}

// What the last Squeeze kept, at the offset in AR.
template <typename T = DefaultType, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename U>
TK_CALL void StoreUnAlign(T *dst, U &src, UnalignReg &held) {
    using namespace tilekey::reg;
    tilekey::Block::Registers &state = tilekey::block().registers;
    store_unaligned(bytes_on(dst, state.stream_bytes), lanes_of(src), state.squeezed_bytes, held);
    if (mode == PostLiteral::POST_MODE_UPDATE)
        state.stream_bytes += state.squeezed_bytes;
}

// A bit for each lane of T.
template <typename T>
TK_CALL void StoreUnAlign(T *&dst, MaskReg &src, UnalignReg &held) {
    using namespace tilekey::reg;
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "StoreUnAlign of a mask takes a type of 16 or 32 bits");
    store_mask_unaligned(stepped<PostLiteral::POST_MODE_UPDATE>(dst, BYTES / 8 / sizeof(T)), src, sizeof(T),
                         held);
}

template <typename T, PostLiteral mode = PostLiteral::POST_MODE_UPDATE>
TK_CALL void StoreUnAlignPost(T *&dst, UnalignReg &held, int32_t step) {
    tilekey::reg::store_held(held);
    tilekey::reg::stepped<mode>(dst, step * ptrdiff_t{sizeof(T)});
}

template <typename T>
TK_CALL void StoreUnAlignPost(T * /*dst*/, UnalignReg &held, AddrReg /*offset*/ = {}) {
    tilekey::reg::store_held(held);
}

template <typename T = DefaultType, typename U>
TK_CALL void Store(T *dst, U &src, uint32_t count = tilekey::reg::BYTES / sizeof(T)) {
    UnalignReg held;
    StoreUnAlign(dst, src, held, count);
    tilekey::reg::store_held(held);
}

} // namespace AscendC::Reg

#endif
