// Loads and stores, in every distribution and way of addressing.
#include "registers.hpp"

namespace {

constexpr auto UPDATE = PostLiteral::POST_MODE_UPDATE;
constexpr auto BLOCKS = DataCopyMode::DATA_BLOCK_COPY;
constexpr int UNTOUCHED = 251;

int at(int i) {
    return i % 241 + 1;
}

template <typename T, LoadDist dist, typename Formula>
void check_load(Formula want) {
    RegTensor<T> loaded;
    LoadAlign<T, dist>(loaded, address_of(made<T>(512, at)));
    EXPECT_LANES(loaded, want(i));
}

// `want` gives the lane that an element comes from, or -1.
template <typename T, StoreDist dist, typename Formula>
void check_store(int mask_width, Formula want) {
    LocalTensor<T> out = filled<T>(512, UNTOUCHED);
    auto stored = LANES(T, at(i));
    StoreAlign<T, dist>(address_of(out), stored, some_lanes(mask_width));
    EXPECT_EACH(out, 512, want(i) < 0 ? UNTOUCHED : at(want(i)));
}

template <typename T, LoadDist apart, StoreDist together>
void check_two_registers() {
    constexpr int count = 512 / sizeof(T);
    LocalTensor<T> out = filled<T>(count);
    RegTensor<T> evens, odds;
    DataCopy<T, apart>(evens, odds, address_of(made<T>(count, at)));
    EXPECT_LANES(evens, at(2 * i));
    EXPECT_LANES(odds, at(2 * i + 1));
    DataCopy<T, together>(address_of(out), odds, evens, CreateMask<T, MaskPattern::VL1>());
    EXPECT_EACH(out, count, at(i ^ 1));
}

} // namespace

KERNEL_TEST(loads_have_their_distributions) {
    using D = LoadDist;
    check_load<float, D::DIST_NORM>(OF_I(at(i)));
    check_load<uint8_t, D::DIST_BRC_B8>(OF_I(at(0)));
    check_load<half, D::DIST_BRC_B16>(OF_I(at(0)));
    check_load<float, D::DIST_BRC_B32>(OF_I(at(0)));
    check_load<uint8_t, D::DIST_US_B8>(OF_I(at(i / 2)));
    check_load<half, D::DIST_US_B16>(OF_I(at(i / 2)));
    check_load<uint8_t, D::DIST_DS_B8>(OF_I(at(2 * i)));
    check_load<half, D::DIST_DS_B16>(OF_I(at(2 * i)));
    check_load<uint8_t, D::DIST_UNPACK_B8>(OF_I(i % 2 ? 0 : at(i / 2)));
    check_load<half, D::DIST_UNPACK_B16>(OF_I(i % 2 ? 0 : at(i / 2)));
    check_load<float, D::DIST_UNPACK_B32>(OF_I(i % 2 ? 0 : at(i / 2)));
    check_load<uint8_t, D::DIST_UNPACK4_B8>(OF_I(i % 4 ? 0 : at(i / 4)));
    check_load<half, D::DIST_BLK>(OF_I(at(i % 16)));
    check_load<half, D::DIST_E2B_B16>(OF_I(at(i / 16)));
    check_load<float, D::DIST_E2B_B32>(OF_I(at(i / 8)));
}

KERNEL_TEST(stores_have_their_distributions_and_obey_the_mask) {
    using D = StoreDist;
    check_store<uint8_t, D::DIST_NORM>(1, OF_I(i < 256 && some(i) ? i : -1));
    check_store<int64_t, D::DIST_NORM>(8, OF_I(i < 32 && some(i) ? i : -1));
    check_store<half, D::DIST_NORM_B32>(4, OF_I(i < 128 && some(i / 2) ? i : -1));
    check_store<half, D::DIST_FIRST_ELEMENT_B16>(2, OF_I(i == 0 ? 0 : -1));
    check_store<uint8_t, D::DIST_PACK_B16>(2, OF_I(i < 128 && some(i) ? 2 * i : -1));
    check_store<half, D::DIST_PACK_B32>(4, OF_I(i < 64 && some(i) ? 2 * i : -1));
    check_store<float, D::DIST_PACK_B64>(8, OF_I(i < 32 && some(i) ? 2 * i : -1));
    check_store<uint8_t, D::DIST_PACK4_B32>(4, OF_I(i < 64 && some(i) ? 4 * i : -1));
    check_two_registers<uint8_t, LoadDist::DIST_DINTLV_B8, D::DIST_INTLV_B8>();
    check_two_registers<half, LoadDist::DIST_DINTLV_B16, D::DIST_INTLV_B16>();
    check_two_registers<float, LoadDist::DIST_DINTLV_B32, D::DIST_INTLV_B32>();
}

// Unchecked, every access but a block's first may take the short way.
KERNEL_TEST(halves_pass_through_floats_under_a_whole_mask) {
    static constexpr CastTrait low{RegLayout::ZERO, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                                   RoundMode::CAST_RINT};
    LocalTensor<half> in = made<half>(192, at), out = filled<half>(208);
    RegTensor<half> halves;
    RegTensor<float> floats;
    MaskReg all = CreateMask<float>();
    for (int first = 0; first < 192; first += 64) {
        LoadAlign<half, LoadDist::DIST_UNPACK_B16>(halves, address_of(in) + first);
        Cast<float, half, low>(floats, halves, all);
        Muls(floats, floats, 0.5F, all);
        Cast<half, float, low>(halves, floats, all);
        StoreAlign<half, StoreDist::DIST_PACK_B32>(address_of(out) + first, halves, all);
    }
    EXPECT_EACH(out, 208, i < 192 ? at(i) / 2.0 : -7);
}

KERNEL_TEST(addresses_step_and_take_offsets) {
    LocalTensor<int64_t> in = made<int64_t>(160, OF_I(i * 0x100000003)), out = filled<int64_t>(160);
    int64_t *from = address_of(in), *to = address_of(out);
    Two<int64_t> wide;
    for (uint32_t left = 100; left > 0;) {
        MaskReg mask = UpdateMask<int64_t, RegTraitNumTwo>(left);
        LoadAlign<int64_t, UPDATE>(wide, from, 64);
        StoreAlign<int64_t, UPDATE>(to, wide, 64, mask);
    }
    EXPECT_LANES(wide, (64 + i) * 0x100000003);
    EXPECT_EACH(out, 160, i < 100 ? i * 0x100000003 : -7);
    ck_assert(from == address_of(in) + 128 && to == address_of(out) + 128);

    RegTensor<int64_t> one;
    AddrReg offset = CreateAddrReg<int64_t>(2, 40, 3, 4);
    LoadAlign(one, address_of(in), offset);
    EXPECT_LANES(one, (92 + i) * 0x100000003);
    StoreAlign(address_of(out) + 32, one, offset, CreateMask<int64_t>());
    EXPECT_EACH(out[124], 33, i < 32 ? (92 + i) * 0x100000003 : -7);
}

KERNEL_TEST(blocks_have_a_stride) {
    LocalTensor<float> in = counting<float>(256), out = filled<float>(256);
    float *from = address_of(in), *to = address_of(out);
    RegTensor<float> blocks;
    uint32_t count = 17;
    MaskReg mask = UpdateMask<float>(count);
    LoadAlign<float, BLOCKS, UPDATE>(blocks, from, 3, 2, mask);
    EXPECT_LANES(blocks, i < 24 ? i / 8 * 24 + i % 8 : 0);
    ck_assert(from == address_of(in) + 16);
    StoreAlign<float, BLOCKS, PostLiteral::POST_MODE_NORMAL>(to, blocks, 2, 1, mask);
    EXPECT_EACH(out[8], 64, i < 33 && i % 16 < 8 ? i / 16 * 24 + i % 8 : -7);
    ck_assert(to == address_of(out));
    auto offsets = LANES(uint32_t, (7 - i % 8) * 64);
    GatherB(blocks, address_of(in), offsets, CreateMask<float>());
    EXPECT_LANES(blocks, 112 - 2 * (i - i % 8) + i % 8);
}

KERNEL_TEST(elements_go_by_index) {
    auto index = [](int i) { return i * 5 % 128; };
    auto shorts = LANES(uint16_t, some(i) ? index(i) : 60000);
    LocalTensor<int8_t> bytes = made<int8_t>(128, OF_I(-i)), out = filled<int8_t>(128);
    RegTensor<int16_t> gathered;
    Gather(gathered, address_of(bytes), shorts, some_lanes(2));
    EXPECT_LANES(gathered, some(i) ? uint8_t(-index(i)) : 0);
    Scatter(address_of(out), reinterpret_cast<RegTensor<int8_t> &>(gathered), shorts, some_lanes(2));
    EXPECT_EACH(out, 128, some(i * 77 % 128) ? -i : -7); // 77 undoes the factor of 5

    auto words = LANES(uint32_t, 63 - i);
    LocalTensor<int64_t> wide = made<int64_t>(64, OF_I(-i)), reversed = filled<int64_t>(64);
    Two<int64_t> two;
    DataCopyGather(two, address_of(wide), words, CreateMask<uint32_t>());
    EXPECT_LANES(two, i - 63);
    auto one = LANES(int64_t, i);
    DataCopyScatter(address_of(reversed), one, words, CreateMask<int64_t>());
    EXPECT_EACH(reversed, 64, i < 32 ? -7 : 63 - i);
}

KERNEL_TEST(an_unaligned_store_holds_back_its_last_block) {
    LocalTensor<float> in = counting<float>(256), out = filled<float>(256);
    float *from = address_of(in) + 3, *to = address_of(out) + 5;
    RegTensor<float> floats;
    UnalignReg loading, storing;
    LoadUnAlignPre(loading, from);
    for (uint32_t count : {1, 64, 2, 3}) {
        DataCopyUnAlign(floats, loading, from, count);
        DataCopyUnAlign(to, floats, storing, count);
    }
    EXPECT_EACH(out, 256, i >= 5 && i < 72 ? i - 2 : -7);
    StoreUnAlignPost(to, storing, 0);
    EXPECT_EACH(out, 256, i >= 5 && i < 75 ? i - 2 : -7);

    Load(floats, address_of(in) + 1);
    Store(address_of(out) + 101, floats, 10);
    EXPECT_EACH(out[100], 20, i >= 1 && i <= 10 ? i : -7);
}

KERNEL_TEST(squeezed_lanes_are_stored_end_to_end) {
    LocalTensor<int32_t> out = filled<int32_t>(128);
    RegTensor<int32_t> numbers;
    UnalignReg storing;
    ClearSpr<SpecialPurposeReg::AR>();
    for (int first : {0, 66}) {
        Arange(numbers, first);
        Squeeze<int32_t, GatherMaskMode::STORE_REG>(numbers, numbers, CreateMask<int32_t, MaskPattern::M3>());
        StoreUnAlign(address_of(out), numbers, storing);
    }
    StoreUnAlignPost(address_of(out), storing);
    ck_assert_int_eq(GetSpr<SpecialPurposeReg::AR>(), 44 * sizeof(int32_t));
    EXPECT_EACH(out, 128, i < 44 ? 3 * i : -7);
}

KERNEL_TEST(masks_are_loaded_and_stored) {
    auto byte_of = [](int i, int stride) {
        int byte = 0;
        for (int k = 0; k < 8; k++)
            byte |= some((8 * i + k) * stride) << k;
        return byte;
    };
    LocalTensor<uint8_t> in = made<uint8_t>(64, OF_I(byte_of(i, 1))), out = filled<uint8_t>(96, 0);
    MaskReg mask;
    LoadAlign<uint8_t, MaskDist::DIST_US>(mask, address_of(in));
    EXPECT_BITS(mask, some(i / 2));
    LoadAlign<uint8_t, MaskDist::DIST_DS>(mask, address_of(in));
    EXPECT_BITS(mask, some(2 * i));
    LoadAlign(mask, address_of(in));
    EXPECT_BITS(mask, some(i));

    auto *to = reinterpret_cast<uint32_t *>(address_of(out));
    StoreAlign<uint32_t, UPDATE>(to, mask, 32);
    StoreAlign<uint32_t, UPDATE, MaskDist::DIST_PACK>(to, mask, 16);
    UnalignReg storing;
    StoreUnAlign(to, mask, storing);
    StoreUnAlignPost(to, storing, 0);
    EXPECT_EACH(out, 96,
                i < 32   ? byte_of(i, 1)
                : i < 48 ? byte_of(i - 32, 2)
                : i < 56 ? byte_of(i - 48, 4)
                         : 0);
}
