// Masks, and the calls that move lanes.
#include "registers.hpp"

KERNEL_TEST(masks_have_a_bit_for_each_byte) {
    MaskReg mask = CreateMask<float, MaskPattern::VL3>();
    EXPECT_BITS(mask, i % 4 == 0 && i < 12);
    mask = CreateMask<half, MaskPattern::VL32>();
    EXPECT_BITS(mask, i % 2 == 0 && i < 64);
    mask = CreateMask<float, MaskPattern::VL128>();
    EXPECT_BITS(mask, i % 4 == 0);
    mask = CreateMask<uint8_t, MaskPattern::M3>();
    EXPECT_BITS(mask, i % 3 == 0);
    mask = CreateMask<int64_t, MaskPattern::Q>();
    EXPECT_BITS(mask, i % 8 == 0 && i < 64);
    mask = pset_b16(PAT_H);
    EXPECT_BITS(mask, i % 2 == 0 && i < 128);

    uint32_t count = 64 + 21;
    for (int left : {64, 21, 0}) {
        mask = UpdateMask<int64_t, RegTraitNumTwo>(count);
        EXPECT_BITS(mask, i % 4 == 0 && i / 4 < left);
        ck_assert_uint_eq(count, left == 64 ? 21 : 0);
    }

    SetVectorMask<half>(0x5, 0xF0);
    mask = MoveMask<half>();
    EXPECT_BITS(mask, (i / 2 >= 4 && i / 2 < 8) || i / 2 == 64 || i / 2 == 66);
    auto words = LANES(uint32_t, i * 0x01234567U);
    MaskGenWithRegTensor<uint32_t, 3>(mask, words);
    EXPECT_BITS(mask, lane(words, 6 + i / 128) >> i / 4 % 32 & 1);
}

KERNEL_TEST(masks_combine_bit_by_bit) {
    auto x = [](int i) { return i % 3 == 0; };
    auto y = [](int i) { return i % 5 < 2; };
    MaskReg a = bits(x), b = bits(y), mask = bits(some), d, e;
    MaskAnd(d, a, b, mask);
    EXPECT_BITS(d, some(i) && x(i) && y(i));
    Or(d, a, b, mask);
    EXPECT_BITS(d, some(i) && (x(i) || y(i)));
    Xor(d, a, b, mask);
    EXPECT_BITS(d, some(i) && x(i) != y(i));
    Not(d, a, mask);
    EXPECT_BITS(d, some(i) && !x(i));
    Move(d, a, mask);
    EXPECT_BITS(d, some(i) && x(i));
    Select(d, a, b, mask);
    EXPECT_BITS(d, some(i) ? x(i) : y(i));
    MaskPack(d, mask);
    EXPECT_BITS(d, i < 128 && some(2 * i));
    Pack<HighLowPart::HIGHEST>(d, mask);
    EXPECT_BITS(d, i >= 128 && some(2 * (i - 128)));
    MaskUnPack<HighLowPart::HIGHEST>(d, mask);
    EXPECT_BITS(d, i % 2 == 0 && some(128 + i / 2));
    MaskInterleave<float>(d, e, a, b);
    EXPECT_BITS(e, i / 4 % 2 ? y(128 + i / 8 * 4 + i % 4) : x(128 + i / 8 * 4 + i % 4));
    DeInterleave<float>(d, e, d, e);
    EXPECT_BITS(d, x(i));
    EXPECT_BITS(e, y(i));
}

namespace {

template <typename R>
void check_moves() {
    using T = typename R::ActualT;
    constexpr int count = lanes_in<R>, width = sizeof(T) / R::REG_NUM;
    auto x = [](int i) { return T(uint64_t(i + 1) * 0x0101010301010105); };
    R a = lanes<R>(x), b = lanes<R>(OF_I(x(count + i) + 1)), d, e;
    MaskReg mask = some_lanes(width);
    Select(d, a, b, mask);
    EXPECT_LANES(d, some(i) ? x(i) : lane(b, i));
    d = b;
    Copy(d, a, mask);
    EXPECT_LANES(d, some(i) ? x(i) : lane(b, i));
    Duplicate(d, x(7));
    EXPECT_LANES(d, x(7));
    Duplicate<T, MaskMergeMode::MERGING>(d, x(3), mask);
    EXPECT_LANES(d, x(some(i) ? 3 : 7));
    Duplicate(d, a, mask);
    EXPECT_LANES(d, some(i) ? x(0) : 0);
    Arange(d, 5);
    EXPECT_LANES(d, T(5 + i));
    Arange<T, IndexOrder::DECREASE_ORDER>(d, 5);
    EXPECT_LANES(d, T(5 + count - 1 - i));

    Interleave(d, e, a, b);
    EXPECT_LANES(d, lane(i % 2 ? b : a, i / 2));
    EXPECT_LANES(e, lane(i % 2 ? b : a, (count + i) / 2));
    DeInterleave(d, e, d, e);
    EXPECT_LANES(d, lane(a, i));
    EXPECT_LANES(e, lane(b, i));

    std::vector<int> kept, before;
    for (int i = 0; i < count; i++) {
        before.push_back(int(kept.size()));
        if (some(i))
            kept.push_back(i);
    }
    Squeeze(d, a, mask);
    EXPECT_LANES(d, i < int(kept.size()) ? x(kept[i]) : 0);
    Unsqueeze(d, mask);
    EXPECT_LANES(d, before[i]);
    e = lanes<R>(OF_I(3 * i + 1));
    Gather(d, a, e);
    EXPECT_LANES(d, x((3 * i + 1) % count));
}

} // namespace

KERNEL_TEST(lanes_move_at_each_width) {
    check_moves<RegTensor<uint8_t>>();
    check_moves<RegTensor<int16_t>>();
    check_moves<RegTensor<uint32_t>>();
    check_moves<RegTensor<uint64_t>>();
    check_moves<Two<int64_t>>();
    RegTensor<half> halves;
    Arange(halves, -2.5F);
    EXPECT_LANES(halves, i - 2.5);
}

KERNEL_TEST(packing_halves_and_doubles_the_width) {
    auto words = LANES(int32_t, -70000 * i);
    RegTensor<uint16_t> shorts;
    Pack(shorts, words);
    EXPECT_LANES(shorts, i < 64 ? uint16_t(-70000 * i) : 0);
    Pack<uint16_t, int32_t, HighLowPart::HIGHEST>(shorts, words);
    EXPECT_LANES(shorts, i < 64 ? 0 : uint16_t(-70000 * (i - 64)));
    RegTensor<uint32_t> unsigned_words;
    UnPack<uint32_t, uint16_t, HighLowPart::HIGHEST>(unsigned_words, shorts);
    EXPECT_LANES(unsigned_words, uint16_t(-70000 * i));
    RegTensor<int64_t> one;
    UnPack<int64_t, int32_t, HighLowPart::HIGHEST>(one, words);
    EXPECT_LANES(one, -70000 * (32 + i));
    Two<int64_t> two;
    UnPack(two, words);
    EXPECT_LANES(two, -70000 * i);
    Pack(unsigned_words, two);
    EXPECT_LANES(unsigned_words, uint32_t(-70000 * i));
}
