// Buffers, copies and blocks: that a kernel meets the device's memory, and what checked mode says of it.
#include <unistd.h>

#include "rig.hpp"

namespace {

template <HardEvent event>
void order() {
    SetFlag<event>(0);
    WaitFlag<event>(0);
}

} // namespace

TEST(tiles_go_round_the_queues) {
    Rig rig;
    rig.blocks = 2;
    rig.writes_y = true;
    rig.passes([&] {
        TPipe pipe;
        TQue<TPosition::VECIN, 1> in;
        TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> both;
        pipe.InitBuffer(in, 2, 128);
        pipe.InitBuffer(both, 1, 128);
        for (int64_t at = GetBlockIdx() * 32; at < LENGTH; at += GetBlockNum() * 32) {
            LocalTensor<float> a = in.AllocTensor<float>(), b = both.AllocTensor<float>();
            DataCopy(a, rig.xGm[at], 32);
            DataCopy(b, rig.xGm[at], {1, 4, 0, 0});
            in.EnQue(a);
            both.EnQue<TPosition::GM, TPosition::VECIN>(b);
            ck_assert(in.HasTensorInQue() && in.HasIdleBuffer() && !both.HasIdleBuffer() &&
                      a.GetSize() == 32);
            in.DeQue();
            Add(b, a, both.DeQue<TPosition::GM, TPosition::VECIN, float>(), 32);
            in.FreeTensor(a);
            both.EnQue<TPosition::VECOUT, TPosition::GM>(b);
            DataCopy(rig.yGm[at], both.DeQue<TPosition::VECOUT, TPosition::GM, float>(), 32);
            both.FreeTensor(b);
        }
    });
    for (int i = 0; i < LENGTH; i++)
        ck_assert(rig.y[i] == 2 * rig.x[i]);
}

TEST(padded_copies_count_bytes_outside_and_blocks_inside) {
    Rig rig;
    rig.passes([&] {
        auto rows = filled<float>(32);
        DataCopyPad(rows, rig.xGm[1], {2, 12, 8, 1, 0}, {true, 1, 4, 0.5F});
        EXPECT_EACH(rows, 32, i % 16 >= 8 ? -7 : i % 8 >= 1 && i % 8 <= 3 ? (i < 16 ? i : i - 11) : 0.5);
        order<HardEvent::MTE2_MTE3>();
        DataCopyPad(rig.yGm, rows, DataCopyExtParams{2, 8, 1, 4, 0});
        DataCopyPad(rig.yGm[64], rows[16], DataCopyParams{1, 7, 0, 0});
    });
    ck_assert((std::vector<float>(&rig.y[0], &rig.y[6]) == std::vector<float>{0.5, 1, -1, 0.5, 6, -1}));
    ck_assert(rig.y[64] == 0.5 && rig.y[65] == -1.5); // 6.0F, with the last byte of -1.0F
}

TEST(the_950_loops_around_a_copy_and_lets_rows_overlap) {
    Rig rig;
    rig.platform = "950";
    rig.passes([&] {
        auto rows = filled<float>(48), overlapping = filled<float>(16);
        SetLoopModePara({3, 2, 40, 32, 400, 96}, DataCopyMVType::OUT_TO_UB);
        DataCopyPad(rows, rig.xGm, DataCopyParams{1, 32, 0, 0}, {});
        ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
        EXPECT_EACH(rows, 48, i / 24 * 100 + i % 24 / 8 * 10 + i % 8);
        tilekey::copy_padded(overlapping.view(), rig.xGm.view(), {2, 32, -20, 0, false});
        EXPECT_EACH(overlapping, 16, i / 8 * 3 + i % 8);
    });
}

TEST(the_950_copies_compactly_and_along_axes_under_a_mutex) {
    static constexpr NdDmaConfig nearest{true, 1, 0};
    Rig rig;
    rig.platform = "950";
    rig.passes([&] {
        auto packed = filled<float>(8), turned = filled<float>(8), edged = filled<float>(8);
        DataCopyPad<float, PaddingMode::Compact>(packed, rig.xGm, DataCopyExtParams{2, 12, 4, 0, 0},
                                                 {true, 0, 0, 9});
        EXPECT_EACH(packed, 8, i < 6 ? i + i / 3 : 9);
        DataCopy(turned, rig.xGm, NdDmaParams<float, 2>{{{1, 10}, {2, 1}, {3, 2}, {0, 0}, {1, 0}}, 9});
        EXPECT_EACH(turned, 8, i < 6 ? i / 2 + i % 2 * 10 : 9);

        MutexID first = AllocMutexID(), id = AllocMutexID();
        ReleaseMutexID(first);
        ck_assert(id == 1 && AllocMutexID() == 0);
        Mutex::Lock<PIPE_MTE2>(id);
        DataCopy<float, 1, nearest>(edged, rig.xGm[5], {{{1}, {1}, {7}, {0}, {4}}, 9});
        Mutex::Unlock<PIPE_MTE2>(id);
        Mutex::Lock<PIPE_MTE3>(id);
        DataCopy(rig.yGm, edged, 8);
        Mutex::Unlock<PIPE_MTE3>(id);
    });
    ck_assert(rig.y[0] == 5 && rig.y[1] == 5 && rig.y[7] == 11);
}

TEST(unchecked_the_unified_buffer_is_flat) {
    auto overrun = [] {
        TPipe pipe;
        TBuf<> first, second;
        pipe.InitBuffer(first, 20);
        pipe.InitBuffer(second, 32);
        Duplicate(first.Get<float>(), 4, 16);
        EXPECT_EACH(second.Get<float>(), 8, 4);
        EXPECT_EACH(second.Get<float>()[uint32_t(-8)], 8, 4);
    };
    ck_assert(Rig().run(false, overrun).empty());
    EXPECT_PART(Rig().run(true, overrun), "Duplicate: dst reaches element 15 of its buffer");
    EXPECT_PART(Rig().run(false, [] { Duplicate(filled<float>(8), 4, 192 * 256 + 1); }), "out-of-bounds");
}

TEST(unchecked_a_tensor_has_its_slack_and_no_more) {
    Rig rig;
    ck_assert(rig.run(false, [&] { DataCopy(rig.yGm[LENGTH - 8], filled<float>(16), 16); }).empty());
    ck_assert(rig.y.back() == -7);
    EXPECT_PART(rig.run(false, [&] { DataCopy(rig.yGm[LENGTH - 8], filled<float>(24), 24); }),
                "element 271 of 'y'");
}

TEST(a_failed_block_goes_no_further) {
    bool went_on = false;
    EXPECT_PART(Rig().run(false,
                          [&] {
                              TQue<TPosition::VECIN, 1>().DeQue<float>();
                              went_on = true;
                          }),
                "InitBuffer first");
    ck_assert(!went_on);
    EXPECT_PART(Rig().run(false, [] { GlobalTensor<float>().GetValue(0); }), "not a view of any memory");
    EXPECT_PART(Rig().run(false, [] { assert(GetBlockIdx() > 0, "block %d\n", GetBlockIdx()); }),
                "the assertion `GetBlockIdx() > 0` failed: block 0");
}

TEST(a_reset_starts_again_and_keeps_the_bytes) {
    Rig().passes([] {
        TPipe pipe;
        for (int round = 0; round < 100; round++) {
            TQue<TPosition::VECOUT, 2> queue;
            TBuf<> buffer;
            pipe.InitBuffer(buffer, 1024);
            pipe.InitBuffer(queue, 2, 64 * 1024);
            if (round > 0)
                EXPECT_EACH(buffer.Get<int32_t>(), 8, round - 1);
            Duplicate(buffer.Get<int32_t>(), round, 8);
            pipe.Reset();
        }
    });
}

TEST(pools_and_fixed_addresses_share_bytes) {
    Rig().passes([] {
        TPipe pipe;
        TBufPool<TPosition::VECCALC> pool, twin;
        TBuf<> before, inside, shared, after;
        pipe.InitBuffer(before, 32);
        pipe.InitBufPool(pool, 128);
        pipe.InitBufPool(twin, 128, pool);
        pipe.InitBuffer(after, 32);
        pool.InitBuffer(inside, 64);
        Duplicate(inside.Get<float>(), 1, 16);
        Duplicate(after.Get<float>(), 2, 8);
        pool.Reset();
        twin.InitBuffer(shared, 32);
        EXPECT_EACH(shared.Get<float>(), 8, 1);
        EXPECT_EACH(LocalTensor<float>(TPosition::VECCALC, 160, 8), 8, 2);
        LocalTensor<float> rest;
        PopStackBuffer<float, TPosition::LCM>(rest);
        ck_assert(rest.GetPhyAddr() == before.Get<float>().GetPhyAddr() + 192);
        ck_assert_uint_eq(rest.GetLength(), 192 * 1024 - 128 - 192);
    });
    EXPECT_PART(Rig().run(true, [] { LocalMemAllocator<>().Alloc<float, 8>().GetValue(0); }),
                "which is garbage");
    EXPECT_PART(Rig().run(false, [] { LocalTensor<float>(TPosition::VECIN, 192 * 1024, 8); }), "do not fit");
}

TEST(what_a_pointer_writes_is_not_garbage) {
    Rig rig;
    rig.writes_y = true;
    auto kernel = [&](int count) {
        LocalTensor<float> local = LocalMemAllocator<>().Alloc<float, 8>();
        local(0) = 3;
        reinterpret_cast<float *>(local.GetPhyAddr(1))[0] = 4; // NOLINT(performance-no-int-to-ptr)
        rig.workGm(5) = local.GetValue(0) + local.GetValue(1);
        for (int i = 0; i < count; i++)
            rig.y[i] = rig.workGm.GetValue(5);
    };
    rig.passes([&] { kernel(LENGTH); });
    ck_assert(rig.y.back() == 7);
    EXPECT_PART(rig.run(true, [&] { kernel(LENGTH - 2); }), "nothing wrote elements 254 to 255");
    EXPECT_PART(rig.run(true, [&] { rig.workGm.GetValue(5); }), "bytes that nothing wrote in 'workspace'");
}

TEST(each_block_is_itself_after_a_barrier) {
    Rig rig;
    rig.blocks = 3;
    rig.writes_y = true;
    rig.passes([&] {
        TPipe pipe;
        int64_t own = GetBlockIdx();
        if (own == 0)
            InitOutput(rig.yGm, LENGTH, 10);
        SyncAll();
        ck_assert(GetBlockIdx() == own && GetTPipePtr() == &pipe);
        SetAtomicAdd<float>();
        DataCopy(rig.yGm.ReinterpretCast<uint8_t>(), filled<float>(8, int(own)).ReinterpretCast<uint8_t>(),
                 32);
        SetAtomicNone();
        CrossCoreSetFlag<0, PIPE_MTE3>(1);
        CrossCoreWaitFlag(1);
        ck_assert(ReadGmByPassDCache(&rig.y[7]) == 13);
    });
    ck_assert(rig.y[8] == 10 && rig.y.back() == 10);
}

TEST(scalar_atomics_give_what_was_there) {
    Rig rig;
    rig.platform = "950";
    rig.passes([&] {
        float *element = rig.y.data();
        ck_assert(AtomicAdd(element, 4) == -1 && AtomicMax(element, 5) == 3 && AtomicMin(element, 6) == 5);
        ck_assert(AtomicCas(element, 4, 8) == 5 && AtomicCas(element, 5, 9) == 5 &&
                  AtomicExch(element, 2) == 9);
    });
    ck_assert(rig.y[0] == 2);
    EXPECT_PART(rig.run(false, [&] { AtomicAdd(rig.x.data(), 1); }), "input-written");
}

TEST(event_ids_are_taken_and_given_back) {
    EXPECT_PART(Rig().run(false,
                          [] {
                              TPipe pipe;
                              ck_assert(pipe.AllocEventID<HardEvent::V_S>() == 0 &&
                                        pipe.FetchEventID(HardEvent::V_S) == 1);
                              pipe.ReleaseEventID<HardEvent::V_S>(0);
                              for (int id = 0; id <= 8; id++)
                                  ck_assert(pipe.AllocEventID<HardEvent::V_S>() == id);
                          }),
                "all 8 ids");
}

TEST(printing_goes_by_the_types_of_the_values) {
    FILE *file = std::tmpfile();
    int saved = dup(STDOUT_FILENO);
    std::fflush(stdout);
    dup2(fileno(file), STDOUT_FILENO);
    Rig().run(false, [] {
        const uint32_t shape[] = {2, 2};
        AscendC::printf("%d%% %.2f %s %3lx %d\n", INT64_MIN, half(1.5F), "text", 255U);
        DumpTensor(counting<half>(4), 7, 4, ShapeInfo(2, shape));
    });
    dup2(saved, STDOUT_FILENO);
    close(saved);
    char text[256] = {};
    ck_assert(pread(fileno(file), text, sizeof text - 1, 0) > 0);
    std::fclose(file);
    ck_assert_str_eq(
        text, "-9223372036854775808% 1.50 text  ff %d\n"
              "DumpTensor: desc=7, block=0, data_type=float16, position=UB, dump_size=4\n[0, 1,\n 2, 3]\n");
}

TEST(a_slice_is_copied_piece_by_piece) {
    Rig rig;
    rig.passes([&] {
        auto y = filled<float>(40);
        const SliceInfo from[] = {{3, 20, 2, 1, 30}, {1, 3, 1, 1, 8}},
                        to[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}};
        DataCopy(y, rig.xGm, to, from, 2);
        PipeBarrier<PIPE_ALL>();
        EXPECT_EACH(y, 40, i < 32 ? 33 + i / 16 * 60 + i / 8 % 2 * 10 + i % 8 : -7);
    });
}

namespace {

struct OwnPool {
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4)
};

} // namespace

TEST(a_kernels_own_pool_places_its_buffers) {
    Rig().passes([] {
        TPipe pipe;
        TBuf<> first, placed;
        TQue<TPosition::VECIN, 1> queue;
        OwnPool pool;
        pipe.InitBuffer(first, 64);
        pipe.InitBufPool(pool, 256);
        ck_assert(pool.GetCurAddr() == 64);
        placed.InitBufHandle(&pool, 0, pool.GetBufHandle(0), 96, 32);
        queue.InitStartBufHandle(pool.GetBufHandle(1), 2, 64);
        for (uint32_t i = 0; i < 2; i++)
            queue.InitBufHandle(&pool, i, pool.GetBufHandle(1), 128 + 64 * i, 64);
        auto tensor = queue.AllocTensor<float>();
        ck_assert(placed.Get<float>().GetPhyAddr() - first.Get<float>().GetPhyAddr() == 96);
        ck_assert(tensor.GetPhyAddr() - first.Get<float>().GetPhyAddr() == 128);
        queue.FreeTensor(tensor);
    });
}

TEST(a_buffer_that_is_freed_in_its_queue_still_arrives_unless_checked) {
    auto kernel = [] {
        TPipe pipe;
        TQue<TPosition::VECIN, 1> queue;
        pipe.InitBuffer(queue, 2, 32);
        LocalTensor<float> sent = queue.AllocTensor<float>();
        sent.SetValue(0, 5);
        queue.EnQue(sent);
        queue.FreeTensor(sent);
        LocalTensor<float> received = queue.DeQue<float>();
        ck_assert(received.GetValue(0) == 5);
        queue.FreeTensor(received);
    };
    ck_assert(Rig().run(false, kernel).empty());
    EXPECT_PART(Rig().run(true, kernel), "FreeTensor");
}

TEST(a_flag_that_is_left_set_is_a_warning) {
    Rig rig;
    ck_assert(rig.run(true, [] { SetFlag<HardEvent::V_MTE2>(EVENT_ID1); }).empty());
    EXPECT_PART(rig.findings, "flag 1 from V to MTE2 is never waited for");
}
