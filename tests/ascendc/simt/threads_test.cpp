// Where threads stand, how they wait for one another, and their atomics.
#include "../kernel/rig.hpp"

#include <thread>

namespace {

Rig on_950(uint32_t blocks = 1) {
    Rig rig;
    rig.platform = "950";
    rig.blocks = blocks;
    return rig;
}

// Gives what `body` returns in each thread.
template <typename Body>
std::vector<int64_t> in_threads(dim3 threads, Body body) {
    std::vector<int64_t> results(size_t{threads.x} * threads.y * threads.z, -1);
    on_950().passes([&] {
        tilekey::simt::run_block(0, 1, threads, [&] {
            uint32_t number = tilekey::simt::thread_number();
            results[number] = body(static_cast<int>(number));
        });
    });
    return results;
}

// The last argument is a formula in i.
#define EXPECT_ALL(results, ...)                                                                             \
    do {                                                                                                     \
        const std::vector<int64_t> all = results;                                                            \
        for (int i = 0; i < static_cast<int>(all.size()); i++)                                               \
            ck_assert_msg(all[i] == (__VA_ARGS__), "thread %d has %lld", i, static_cast<long long>(all[i])); \
    } while (0)

void number_threads(float *y, int scale) {
    uint32_t in_block = threadIdx.x + Simt::GetThreadNum<0>() * Simt::GetThreadIdx<1>();
    y[blockIdx.x * blockDim.x * blockDim.y + in_block] =
        float(scale * (in_block + 100 * blockIdx.x) + gridDim.x);
}

} // namespace

TEST(vf_call_runs_every_thread_of_every_block) {
    Rig rig = on_950(4);
    rig.passes([&] {
        asc_vf_call<number_threads>(dim3(16, 2), rig.y.data(), 1);
        Simt::VF_CALL<number_threads>(Simt::Dim3{8, 4}, rig.y.data() + 128, 2);
    });
    for (int i = 0; i < LENGTH; i++)
        ck_assert_int_eq(int(rig.y[i]), (i / 128 + 1) * (i % 32 + i % 128 / 32 * 100) + 4);
}

TEST(indices_have_three_axes_even_after_a_barrier) {
    for (bool waits : {false, true})
        EXPECT_ALL(in_threads({5, 3, 4},
                              [=](int) {
                                  if (waits)
                                      asc_syncthreads();
                                  return threadIdx.x + 10 * threadIdx.y + 100 * threadIdx.z;
                              }),
                   i % 5 + i / 5 % 3 * 10 + i / 15 * 100);
    on_950().passes([] {
        tilekey::simt::run_block(23, {4, 3, 2}, 1,
                                 [] { ck_assert(blockIdx.x == 3 && blockIdx.y == 2 && blockIdx.z == 1); });
    });
}

TEST(barriers_order_a_scan_and_ignore_threads_that_have_ended) {
    constexpr int ended = 37, count = 300;
    int shared[count];
    auto scan = [&](int i) {
        if (i < ended)
            return 0;
        shared[i] = 1;
        for (int step = 1; step < count; step *= 2) {
            asc_syncthreads();
            int before = i - step >= ended ? shared[i - step] : 0;
            Simt::ThreadBarrier();
            shared[i] += before;
        }
        return shared[i];
    };
    EXPECT_ALL(in_threads(count, scan), i < ended ? 0 : i - ended + 1);
}

TEST(shuffles_stay_in_their_groups) {
    EXPECT_ALL(in_threads(64, [](int i) { return asc_shfl(i, 21, 16); }), i / 16 * 16 + 5);
    EXPECT_ALL(in_threads(64, [](int i) { return asc_shfl_up(float(i), 3); }), i % 32 < 3 ? i : i - 3);
    EXPECT_ALL(in_threads(64, [](int i) { return Simt::WarpShflDownSync(int64_t{-i}, 2, 8); }),
               i % 8 >= 6 ? -i : -i - 2);
    EXPECT_ALL(in_threads(64, [](int i) { return asc_shfl_xor(half(i), 8, 8); }), i & 8 ? i - 8 : i);
    auto butterfly = [](int i) {
        for (int step = 16; step > 0; step /= 2)
            i += asc_shfl_xor(i, step);
        return i;
    };
    EXPECT_ALL(in_threads(64, butterfly), i / 32 * 1024 + 496);
}

TEST(votes_and_reductions_take_the_lanes_that_are_there) {
    EXPECT_ALL(in_threads(40, [](int i) { return asc_ballot(i % 2); }), i < 32 ? 0xAAAAAAAA : 0xAA);
    EXPECT_ALL(in_threads(64, [](int i) { return asc_all(i != 40) + 2 * asc_any(i == 3); }), i < 32 ? 3 : 0);
    EXPECT_ALL(in_threads(40, [](int i) { return asc_reduce_max(float(-i)) + asc_reduce_min(i); }), 0);
    EXPECT_ALL(in_threads(64, [](int) { return uint32_t(lanemask_le()) + laneid(); }),
               uint32_t((2ULL << i % 32) - 1 + i % 32));
    auto branching = [](int i) {
        int64_t odd_sum = 0;
        if (i % 2)
            odd_sum = asc_reduce_add(i);
        return odd_sum + (int64_t{asc_activemask()} << 16);
    };
    EXPECT_ALL(in_threads(32, branching), i % 2 * 256 + (0xFFFFFFFFLL << 16));
}

TEST(a_thread_that_fails_stops_those_that_wait) {
    int past_the_end = 0;
    auto kernel = [&] {
        tilekey::simt::run_block(0, 1, 100, [&] {
            asc_syncthreads();
            ascendc_assert(threadIdx.x != 70);
            asc_syncthreads();
            past_the_end++;
        });
    };
    EXPECT_PART(on_950().run(false, kernel), "threadIdx.x != 70");
    ck_assert_int_eq(past_the_end, 0);
}

TEST(bad_launches_are_refused) {
    auto launch = [](dim3 threads, void (*body)()) {
        return on_950().run(false, [=] { tilekey::simt::run_block(0, 1, threads, body); });
    };
    ck_assert(launch(TK_SIMT_MAX_THREADS, [] { asc_syncthreads(); }).empty());
    EXPECT_PART(launch(TK_SIMT_MAX_THREADS + 1, [] {}), "a block has at most 2048");
    EXPECT_PART(launch({65536, 65536, 2}, [] {}), "a block has at most 2048");
    EXPECT_PART(launch(1, [] { asc_shfl(1, 0, 12); }), "no power of two");
    EXPECT_PART(launch(1, [] { tilekey::simt::run_block(0, 1, 1, [] {}); }), "cannot start threads");
    EXPECT_PART(on_950().run(false, [] { asc_syncthreads(); }), "is not running");
}

TEST(atomics_give_what_was_there) {
    uint32_t word = 12;
    const uint32_t seen[] = {
        asc_atomic_add(&word, 3),     asc_atomic_sub(&word, 5),   asc_atomic_max(&word, 11),
        asc_atomic_min(&word, 7),     asc_atomic_and(&word, 5),   asc_atomic_or(&word, 9),
        asc_atomic_xor(&word, 3),     asc_atomic_inc(&word, 15),  asc_atomic_inc(&word, 15),
        asc_atomic_dec(&word, 6),     asc_atomic_dec(&word, 6),   asc_atomic_cas(&word, 4, 1),
        Simt::AtomicCas(&word, 5, 1), Simt::AtomicExch(&word, 8), word};
    const uint32_t wanted[] = {12, 15, 10, 11, 7, 5, 13, 14, 15, 0, 6, 5, 5, 1, 8};
    ck_assert_mem_eq(seen, wanted, sizeof wanted);

    half2 pair = make_half2(1, 5);
    asc_atomic_add(&pair, make_half2(2, -1));
    asc_atomic_max(&pair, make_half2(0, 7));
    ck_assert(pair.x == 3 && pair.y == 7);
}

TEST(atomics_lose_nothing_between_threads_of_the_host) {
    constexpr int each = 50000;
    float sum = 0;
    auto add = [&] {
        for (int i = 0; i < each; i++)
            asc_atomic_add(&sum, 1);
    };
    std::thread other(add);
    add();
    other.join();
    ck_assert_float_eq(sum, 2 * each);
}
