// Reductions, gathers, transpositions and sorts, against plain loops.
#include <algorithm>

#include "rig.hpp"

namespace {

int scrambled(int i) {
    return i * 37 % 256;
}

int sum_of(int first, int count) {
    return count * (2 * first + count - 1) / 2;
}

} // namespace

TEST(reductions_of_everything) {
    Rig().passes([] {
        auto a = counting<float>(256), mixed = made<float>(256, scrambled), dst = filled<float>(8),
             work = filled<float>(64);
        uint64_t odd[2] = {0xA, 0};
        ReduceSum(dst, a, work, 100);
        EXPECT_EACH(dst, 1, sum_of(0, 100));
        ck_assert(GetAccVal<float>() == float(sum_of(0, 100)));
        ReduceSum(dst, a, work, 3, 2, 16);
        EXPECT_EACH(dst, 1, sum_of(0, 3) + sum_of(128, 3));
        ReduceMin(dst, a, work, odd, 2, 8);
        EXPECT_EACH(dst, 1, 1);
        ReduceMax(dst, mixed, work, 256, true);
        EXPECT_EACH(dst, 1, 255);
        ck_assert_int_eq(scrambled(dst.ReinterpretCast<int32_t>().GetValue(1)), 255);
    });
}

TEST(reductions_of_repeats_blocks_and_pairs) {
    Rig().passes([] {
        auto a = counting<float>(256), dst = filled<float>(128);
        WholeReduceSum(dst, a, 10, 3, 2, 1, 4);
        EXPECT_EACH(dst, 6, i % 2 ? -7 : sum_of(i * 16, 10));
        WholeReduceMax(dst, a, 10, 4, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        EXPECT_EACH(dst, 4, i * 64 + 9);
        ReduceRepeat<ReduceType::MIN>(dst, a, 10, 4, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
        EXPECT_EACH(dst, 4, i * 64);
        BlockReduceSum(dst, a, 2, 64, 1, 1, 8);
        EXPECT_EACH(dst, 16, sum_of(i * 8, 8));
        BlockReduceMax(dst, a, 1, 64, 1, 2, 8);
        EXPECT_EACH(dst, 8, i * 16 + 7);
        PairReduceSum(dst, a, 4, 64, 1, 1, 8);
        EXPECT_EACH(dst, 128, 4 * i + 1);
        auto part = filled<float>(128);
        PairReduceSum(part, a, 2, 5, 2, 1, 8);
        EXPECT_EACH(part, 128, i % 64 < 2 ? 2 * (i / 64 * 64 + i % 64 * 2) + 1 : i % 64 == 2 ? i + 2 : -7);
    });
}

TEST(gathers_and_scatter) {
    Rig rig;
    rig.platform = "950";
    rig.passes([] {
        auto a = counting<float>(264), dst = filled<float>(256);
        auto offsets = made<uint32_t>(256, [](int i) { return scrambled(i) * 4; });
        uint64_t bits[2] = {0x8000000000000106, 0};
        Gather(dst, a, offsets, 0, bits, 2, 16);
        EXPECT_EACH(dst, 256, i % 128 < 64 && bits[0] >> i % 64 & 1 ? scrambled(i / 128 * 64 + i % 64) : -7);
        Gather(dst, a, offsets, 32, 256);
        EXPECT_EACH(dst, 256, scrambled(i) + 8);
        Scatter(dst, a, offsets, 0, 256);
        EXPECT_EACH(made<float>(256, [&](int at) { return dst.GetValue(scrambled(at)); }), 256, i);
        Scatter(dst, a, offsets, 0, 3, 2, 1);
        ck_assert(dst.GetValue(scrambled(66)) == 10 && dst.GetValue(scrambled(67)) == 67);

        auto backwards = made<uint32_t>(16, [](int i) { return (15 - i) * 32; });
        Gatherb(dst, a, backwards, 2, {1, 8});
        EXPECT_EACH(dst, 128, (15 - i / 8) * 8 + i % 8);
        auto spread = filled<float>(128);
        Gatherb(spread, a, backwards, 1, {2, 16});
        EXPECT_EACH(spread, 128, i / 8 % 2 ? -7 : (15 - i / 16) * 8 + i % 8);
    });
}

TEST(gather_mask_packs_each_repeat_after_the_last) {
    Rig().passes([] {
        auto a = counting<float>(512), dst = filled<float>(256);
        uint64_t kept = 0;
        GatherMask(dst, a, 2, false, 0, {1, 2, 8, 0}, kept);
        ck_assert(kept == 64);
        EXPECT_EACH(dst, 65, i < 64 ? 2 * i + 1 : -7);
        GatherMask(dst, a, 7, true, 70, {1, 3, 16, 0}, kept);
        ck_assert(kept == 210 && AscendCUtils::GetRsvdCnt() == 210);
        EXPECT_EACH(dst, 210, i / 70 * 128 + i % 70);
        auto bits = made<uint32_t>(16, [](int i) { return i == 0 ? 0x101 : i == 8 ? 0x202 : 0; });
        GatherMask(dst, a, bits, true, 12, {2, 2, 8, 1}, kept);
        ck_assert(kept == 4);
        EXPECT_EACH(dst, 4, i / 2 * 65 + i % 2 * 16);
        Adds(dst, a, 0, 2, 2, {}); // the mask no longer counts elements
        EXPECT_EACH(dst[64], 2, 64 + i);
    });
}

TEST(transpositions) {
    Rig().passes([] {
        auto a = counting<int16_t>(256), dst = filled<int16_t>(256), again = filled<int16_t>(256);
        Transpose(dst, a);
        EXPECT_EACH(dst, 256, i % 16 * 16 + i / 16);
        uint64_t to[16], from[16];
        LocalTensor<int16_t> rows[16], columns[16];
        for (int i = 0; i < 16; i++) {
            to[i] = again[i * 16].GetPhyAddr();
            from[i] = dst.GetPhyAddr(i * 16);
            rows[i] = a[(15 - i) * 16];
            columns[i] = dst[i * 16];
        }
        TransDataTo5HD<int16_t>(to, from, {});
        EXPECT_EACH(again, 256, i);
        TransDataTo5HD(columns, rows, {});
        EXPECT_EACH(dst, 256, (15 - i % 16) * 16 + i / 16);
    });
}

TEST(sorting_and_merging) {
    Rig().passes([] {
        auto score = [](int i) { return scrambled(i) / 3; }; // with ties
        auto scores = made<float>(128, score), groups = filled<float>(256), merged = filled<float>(256),
             values = filled<float>(128);
        auto indices = counting<uint32_t>(128), order = filled<uint32_t>(128, 0);
        std::vector<int> want(128);
        for (int i = 0; i < 128; i++)
            want[i] = i;
        auto sort = [&](int first, int count) {
            std::stable_sort(&want[first], &want[first] + count,
                             [&](int a, int b) { return score(a) > score(b); });
        };
        auto expect_records = [&](const LocalTensor<float> &records, int count) {
            Extract(values, order, records, 4);
            EXPECT_EACH(order, count, want[i]);
            EXPECT_EACH(values, count, score(want[i]));
        };
        Sort32(groups, scores, indices, 4);
        for (int first = 0; first < 128; first += 32)
            sort(first, 32);
        expect_records(groups, 128);

        const uint16_t lengths[4] = {32, 32, 32, 32};
        MrgSortSrcList<float> lists(groups, groups[64], groups[128], groups[192]);
        MrgSort(merged, lists, MrgSort4Info(lengths, false, 3, 2));
        sort(0, 64);
        sort(64, 64);
        expect_records(merged, 128);

        uint32_t taken[4], counted[4] = {};
        MrgSort<float, true>(merged, lists, lengths, taken, 15, 1);
        sort(0, 128);
        int total = 0;
        while (++counted[want[total++] / 32] < 32) {
        }
        ck_assert(std::equal(taken, taken + 4, counted));
        expect_records(merged, total);

        Sort<float, true>(merged, scores, indices, groups, 4);
        expect_records(merged, 128);
    });
}

TEST(garbage_passes_through_a_merge_from_where_it_is_met) {
    auto kernel = [](int read) {
        auto sound = made<float>(8, [](int i) { return 1e30F - float(i) * 1e29F; }), dst = filled<float>(16);
        LocalTensor<float> garbage(tk_init_buffer(tilekey::core(), TK_FLOAT32, 8), 32);
        const uint16_t lengths[4] = {4, 4};
        MrgSort(dst, MrgSortSrcList<float>(sound, garbage, sound, sound), MrgSort4Info(lengths, false, 3, 1));
        dst.GetValue(read);
    };
    ck_assert(Rig().run(true, [&] { kernel(6); }).empty());
    EXPECT_PART(Rig().run(true, [&] { kernel(8); }), "which is garbage");
}

TEST(images_are_transposed_and_back) {
    Rig().passes([] {
        auto x = counting<float>(96), y = filled<float>(96), z = filled<float>(96);
        auto scratch = filled<uint8_t>(32);
        Transpose(y, x, scratch, {2, 3, 2, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
        EXPECT_EACH(y, 96, i / 48 * 48 + i % 3 * 16 + i % 48 / 3);
        Transpose(z, y, scratch, {2, 3, 2, 8, TransposeType::TRANSPOSE_NHWC2NCHW});
        EXPECT_EACH(z, 96, i);
    });
}

TEST(inner_forms_take_pointers) {
    Rig rig;
    rig.passes([&] {
        auto y = filled<float>(32);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): as kernels do
        auto *local = reinterpret_cast<float *>(y.GetPhyAddr());
        DataCopyGM2UBImpl(local, rig.xGm.GetPhyAddr(8 + block_idx), {1, 2, 0, 0});
        DuplicateImpl(local + 16, 3.0f, 8);
        PipeBarrier<PIPE_ALL>();
        EXPECT_EACH(y, 32, i < 16 ? i + 8 : i < 24 ? 3 : -7);
    });
}
