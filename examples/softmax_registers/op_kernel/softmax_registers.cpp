// Three passes over each row: its largest element, the exponentials and their sum, and the scaling. All
// compute in float, 64 lanes at a time.
#include "kernel_operator.h"
#include "softmax_registers_data.h"

using namespace AscendC;

constexpr uint32_t LANES = VECTOR_REG_WIDTH / sizeof(float);
constexpr Reg::CastTrait LOW_HALVES{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                    RoundMode::CAST_RINT};
using Floats = Reg::RegTensor<float>;

template <typename T>
__simd_callee__ inline void LoadFloats(Floats &floats, __ubuf__ T *address, Reg::MaskReg &mask) {
    if constexpr (IsSameType<T, float>::value) {
        Reg::LoadAlign(floats, address);
    } else {
        Reg::RegTensor<T> halves;
        Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK_B16>(halves, address);
        Reg::Cast<float, T, LOW_HALVES>(floats, halves, mask);
    }
}

template <typename T>
__simd_callee__ inline void StoreFloats(__ubuf__ T *address, Floats &floats, Reg::MaskReg &mask) {
    if constexpr (IsSameType<T, float>::value) {
        Reg::StoreAlign(address, floats, mask);
    } else {
        Reg::RegTensor<T> halves;
        Reg::Cast<T, float, LOW_HALVES>(halves, floats, mask);
        Reg::StoreAlign<T, Reg::StoreDist::DIST_PACK_B32>(address, halves, mask);
    }
}

template <typename T>
__simd_vf__ inline void SoftmaxRow(__ubuf__ T *y, __ubuf__ T *x, __ubuf__ float *powers, uint32_t length) {
    const uint16_t steps = CeilDivision(length, LANES);
    Reg::MaskReg all = Reg::CreateMask<float>();
    Floats lanes, largest, sum, scale;

    Reg::Duplicate(largest, NumericLimits<float>::NegativeInfinity());
    uint32_t left = length;
    for (uint16_t i = 0; i < steps; i++) {
        Reg::MaskReg mask = Reg::UpdateMask<float>(left);
        LoadFloats(lanes, x + i * LANES, mask);
        Reg::Max<float, Reg::MaskMergeMode::MERGING>(largest, largest, lanes, mask);
    }
    Reg::Reduce<ReduceType::MAX>(largest, largest, all);
    Reg::Duplicate(largest, largest, all);

    Reg::Duplicate(sum, 0);
    left = length;
    for (uint16_t i = 0; i < steps; i++) {
        Reg::MaskReg mask = Reg::UpdateMask<float>(left);
        LoadFloats(lanes, x + i * LANES, mask);
        Reg::ExpSub(lanes, lanes, largest, mask);
        Reg::Add(sum, sum, lanes, all);
        Reg::StoreAlign(powers + i * LANES, lanes, mask);
    }
    Reg::Reduce<ReduceType::SUM>(sum, sum, all);
    Reg::Duplicate(sum, sum, all);
    Reg::Duplicate(scale, 1);
    Reg::Div(scale, scale, sum, all);

    Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
    left = length;
    for (uint16_t i = 0; i < steps; i++) {
        Reg::MaskReg mask = Reg::UpdateMask<float>(left);
        Floats power;
        Reg::LoadAlign(power, powers + i * LANES);
        Reg::Mul(power, power, scale, mask);
        StoreFloats(y + i * LANES, power, mask);
    }
}

// Each block takes every GetBlockNum()th tile of rows.
template <typename T>
__aicore__ inline void SoftmaxTiles(GM_ADDR x, GM_ADDR y, const SoftmaxData &data) {
    GlobalTensor<T> source, target;
    source.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x));
    target.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y));
    TPipe pipe;
    TQue<TPosition::VECIN, 1> arriving;
    TQue<TPosition::VECOUT, 1> leaving;
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(arriving, 2, data.tile_rows * data.pitch * sizeof(T));
    pipe.InitBuffer(leaving, 2, data.tile_rows * data.pitch * sizeof(T));
    pipe.InitBuffer(scratch, data.pitch * sizeof(float));
    auto *powers = reinterpret_cast<__ubuf__ float *>(scratch.Get<float>().GetPhyAddr());

    for (uint64_t first = GetBlockIdx() * data.tile_rows; first < data.rows;
         first += GetBlockNum() * data.tile_rows) {
        const uint16_t count = data.rows - first < data.tile_rows ? data.rows - first : data.tile_rows;
        const DataCopyExtParams rows{count, static_cast<uint32_t>(data.length * sizeof(T)), 0, 0, 0};
        LocalTensor<T> in = arriving.AllocTensor<T>();
        DataCopyPad(in, source[first * data.length], rows, DataCopyPadExtParams<T>{false, 0, 0, 0});
        arriving.EnQue(in);

        in = arriving.DeQue<T>();
        LocalTensor<T> out = leaving.AllocTensor<T>();
        auto *from = reinterpret_cast<__ubuf__ T *>(in.GetPhyAddr());
        auto *to = reinterpret_cast<__ubuf__ T *>(out.GetPhyAddr());
        for (uint32_t at = 0; at < count * data.pitch; at += data.pitch)
            asc_vf_call<SoftmaxRow<T>>(to + at, from + at, powers, data.length);
        arriving.FreeTensor(in);
        leaving.EnQue(out);

        out = leaving.DeQue<T>();
        DataCopyPad(target[first * data.length], out, rows);
        leaving.FreeTensor(out);
    }
}

extern "C" __global__ __aicore__ void softmax_registers(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                        GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(SoftmaxData);
    GET_TILING_DATA(data, tiling);
    SoftmaxTiles<DTYPE_X>(x, y, data);
}
