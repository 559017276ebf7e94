// What checked mode finds in register kernels, and what it must let pass.
#include "registers.hpp"

namespace {

using Floats = RegTensor<float>;

MaskReg first(uint32_t count) {
    return UpdateMask<float>(count);
}

LocalTensor<float> fresh(uint32_t count) {
    return {tk_init_buffer(tilekey::core(), TK_FLOAT32, count), count * 4};
}

// A register whose first 8 lanes are data, and the rest from past its buffer.
Floats with_tail() {
    Floats floats;
    LoadAlign(floats, address_of(counting<float>(8)));
    return floats;
}

// Garbage is a fault once a scalar is read from it.
void read_lanes(Floats &floats, uint32_t count) {
    LocalTensor<float> out = fresh(64);
    StoreAlign(address_of(out), floats, first(count));
    for (uint32_t i = 0; i < count; i++)
        out.GetValue(i);
}

// The kernel must pass unchecked, and fail checked with `part` in its message.
void expect_finding(const char *part, const std::function<void()> &kernel, int line) {
    std::string unchecked = rig_950().run(false, kernel);
    ck_assert_msg(unchecked.empty(), "line %d: %s", line, unchecked.c_str());
    expect_part(rig_950().run(true, kernel), part, __FILE__, line);
}

#define EXPECT_FINDING(part, ...)                                                                            \
    expect_finding(                                                                                          \
        part, [] { __VA_ARGS__; }, __LINE__)

} // namespace

KERNEL_TEST(masks_and_select_clear_garbage) {
    Floats tail = with_tail(), ones = LANES(float, 1), zeros = LANES(float, 0), d;
    MaskReg all = CreateMask<float>(), positive;
    read_lanes(tail, 8);
    Exp(d, tail, all);
    read_lanes(d, 8);
    Add(d, tail, ones, first(8));
    read_lanes(d, 64);
    Select(d, tail, ones, first(8));
    read_lanes(d, 64);
    And(d, tail, zeros, all);
    read_lanes(d, 64);
    Reduce(d, tail, first(8));
    read_lanes(d, 64);
    ReduceDataBlock(d, tail, all);
    read_lanes(d, 1);
    Compares<float, CMPMODE::GT>(positive, tail, 0, all);
    And(positive, positive, all, first(8));
    Select(d, ones, zeros, positive);
    read_lanes(d, 64);
    Interleave(d, zeros, ones, tail);
    read_lanes(d, 17);
}

TEST(garbage_follows_its_lane_and_names_its_origin) {
    EXPECT_FINDING(
        "element 8 of its buffer, which is garbage; it comes from bytes past the end of the buffer",
        Floats d = with_tail();
        Muls(d, d, 2, CreateMask<float>()); read_lanes(d, 9));
    EXPECT_FINDING("element 0 of", Floats d = with_tail(); Reduce(d, d, first(9)); read_lanes(d, 1));
    EXPECT_FINDING("element 17 of", Floats d = with_tail(); Floats e = LANES(float, 1);
                   Interleave(d, e, e, d); read_lanes(d, 18));
    EXPECT_FINDING("element 8 of", Floats d = with_tail(); Floats a = LANES(float, 1); MaskReg m = first(64);
                   Compares<float, CMPMODE::GT>(m, d, 0, m); Adds(d, a, 1, m); read_lanes(d, 9));
    EXPECT_FINDING("bytes that nothing wrote in the buffer from the InitBuffer", Floats d;
                   LoadAlign(d, address_of(fresh(64))); read_lanes(d, 1));
    EXPECT_FINDING("a register that nothing set", Floats d; Floats a = LANES(float, 1); Move(d, a, first(3));
                   read_lanes(d, 4));
    EXPECT_FINDING("Gather: an active lane of the index is garbage", Floats d; RegTensor<uint32_t> unset;
                   Gather(d, address_of(counting<float>(8)), unset, first(1)));
    EXPECT_FINDING("read by the Gather", Floats d; auto index = LANES(uint32_t, i);
                   Gather(d, address_of(counting<float>(8)), index, first(9)); read_lanes(d, 9));
}

KERNEL_TEST(what_a_pointer_writes_is_no_garbage) {
    LocalTensor<float> tensor = fresh(64);
    Floats floats = with_tail();
    StoreAlign(address_of(tensor), floats, first(10));
    float *elements = address_of(tensor);
    for (int i = 8; i < 12; i++)
        elements[i] = 0;
    LoadAlign(floats, elements);
    read_lanes(floats, 12);
}

TEST(bounds_and_alignment_are_checked) {
    EXPECT_FINDING("StoreAlign: dst reaches element 8 of its buffer, which has 8", Floats d = LANES(float, 1);
                   LocalTensor<float> small = fresh(8); fresh(64);
                   StoreAlign(address_of(small), d, first(9)));
    EXPECT_FINDING("Scatter: dst reaches element 8", Floats d = LANES(float, 1);
                   auto index = LANES(uint32_t, 8); Scatter(address_of(fresh(8)), d, index, first(1)));
    EXPECT_FINDING("which is in no buffer", Floats d; LoadAlign(d, address_of(fresh(8)) + 8));
    EXPECT_FINDING("LoadAlign: src starts at element 2 of its buffer, 8 bytes past a multiple of 32",
                   Floats d;
                   LoadAlign(d, address_of(counting<float>(128)) + 2));
    EXPECT_FINDING("has been freed", TPipe pipe; TQue<TPosition::VECIN, 1> queue;
                   pipe.InitBuffer(queue, 1, 256); auto tensor = queue.AllocTensor<float>();
                   float *stale = address_of(tensor); queue.FreeTensor(tensor); Floats d;
                   LoadAlign(d, stale));
}

TEST(only_an_active_lane_may_not_leave_the_unified_buffer) {
    auto at_the_end = [](uint32_t count) {
        return [count] {
            float *last = address_of(LocalTensor<float>(TPosition::VECCALC, TOTAL_UB_SIZE - 32, 8));
            Floats floats;
            LoadAlign(floats, last);
            StoreAlign(last, floats, first(count));
            StoreAlign(last + 64, floats, first(0));
        };
    };
    rig_950().passes(at_the_end(8));
    EXPECT_PART(rig_950().run(false, at_the_end(9)), "dst reaches element 63488 of the unified buffer");
    Rig rig = rig_950();
    auto from_global = [&] {
        Floats floats;
        LoadAlign(floats, rig.x.data());
    };
    EXPECT_PART(rig.run(false, from_global), "src does not point into the unified buffer");
}

TEST(a_load_waits_for_a_store_only_with_a_barrier_or_the_same_register) {
    enum Order { NOTHING, BARRIER, WRONG_BARRIER, SAME_REGISTER, NEW_FUNCTION, EXCESS_LANES, USED_EXCESS };
    auto kernel = [](Order order) {
        return [order] {
            float *shared = address_of(counting<float>(128));
            Floats stored = LANES(float, 1), loaded = stored;
            __VEC_SCOPE__ {
                StoreAlign(shared + (order >= EXCESS_LANES ? 8 : 0), stored, first(64));
                if (order == BARRIER)
                    LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
                if (order == WRONG_BARRIER)
                    LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
                if (order != NEW_FUNCTION)
                    LoadAlign(order == SAME_REGISTER ? stored : loaded, shared);
            }
            __VEC_SCOPE__ LoadAlign(stored, shared);
            read_lanes(loaded, order == USED_EXCESS ? 9 : 8);
        };
    };
    for (Order order : {BARRIER, SAME_REGISTER, NEW_FUNCTION, EXCESS_LANES})
        rig_950().passes(kernel(order));
    for (Order order : {NOTHING, WRONG_BARRIER})
        expect_finding("LoadAlign: src is read while the StoreAlign of line", kernel(order), __LINE__);
    expect_finding("stored with no LocalMemBar before the LoadAlign", kernel(USED_EXCESS), __LINE__);
}

TEST(registers_are_on_the_vector_pipe) {
    Rig rig = rig_950();
    auto unordered_load = [&] {
        LocalTensor<float> in = fresh(64);
        DataCopy(in, rig.xGm, 64);
        Floats floats;
        LoadAlign(floats, address_of(in));
    };
    EXPECT_PART(rig.run(true, unordered_load), "src is read on pipe V while the DataCopy");
    auto unordered_refill = [&] {
        LocalTensor<float> in = fresh(256);
        Floats floats;
        for (int at = 0; at < 256; at += 64)
            LoadAlign(floats, address_of(in) + at);
        DataCopy(in[128], rig.xGm, 64);
    };
    EXPECT_PART(rig.run(true, unordered_refill), "while the LoadAlign");
}

TEST(modes_that_are_not_modelled_are_refused) {
    auto unprimed = [] {
        Floats floats;
        UnalignReg loading;
        LoadUnAlign(floats, loading, address_of(counting<float>(64)));
    };
    EXPECT_PART(rig_950().run(false, unprimed), "LoadUnAlign needs a LoadUnAlignPre");
    auto too_long = [] {
        Floats floats = LANES(float, 1);
        Store(address_of(fresh(128)), floats, 65);
    };
    EXPECT_PART(rig_950().run(false, too_long), "65 elements is more than its register has");
}
