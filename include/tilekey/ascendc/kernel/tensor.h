// LocalTensor, which is a view of the unified buffer, and GlobalTensor, which is an address.
#ifndef TILEKEY_ASCENDC_KERNEL_TENSOR_H
#define TILEKEY_ASCENDC_KERNEL_TENSOR_H

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/kernel/constants.h>
#include <tilekey/ascendc/kernel/numbers.h>

namespace tilekey {

// GetValue and SetValue, for the unsigned integers, through which a NaN keeps its bits.
template <typename Word>
Word read_bits(const tk_view &view, uint64_t index);
template <typename Word>
void write_bits(const tk_view &view, uint64_t index, Word bits);

// For a scalar that the vector pipe reads, which the scalar pipe need not have waited for.
tk_scalar first_element(const tk_view &view);

// The address of bytes that the kernel may now write by itself. SIZE_MAX takes all that are left.
void *exposed(const tk_view &view, size_t offset, size_t size);

template <typename T>
tk_view viewed_as(tk_view view) {
    view.dtype = dtype_of<T>;
    return view;
}

template <typename T>
TK_CALL T read_element(const tk_view &view, uint64_t index) {
    if constexpr (dtype_of<T> == TK_INT4)
        return static_cast<int32_t>(read_bits<uint8_t>(view, index / 2) >> index % 2 * 4);
    else if constexpr (dtype_of<T> == TK_BOOL)
        return read_bits<uint8_t>(view, index) != 0;
    else
        return bit_cast<T>(read_bits<Bits<T>>(view, index));
}

template <typename T>
TK_CALL void write_element(const tk_view &view, uint64_t index, const T &value) {
    if constexpr (dtype_of<T> == TK_INT4)
        call(tk_set_value, view, index, scalar_of(int8_t{value}));
    else
        write_bits(view, index, bit_cast<Bits<T>>(value));
}

} // namespace tilekey

namespace AscendC {

// clang-format off
enum class TPosition : uint8_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM,
    C2PIPE2GM, C2PIPE2LOCAL, MAX
};
// clang-format on
using QuePosition = TPosition;
enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class DataFormat : uint8_t { ND, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT = 4 };
enum class CacheRwMode { READ = 1, WRITE, RW };
using TTagType = int32_t;

} // namespace AscendC

namespace tilekey {

constexpr bool is_vector_side(AscendC::TPosition position) {
    using AscendC::TPosition;
    return position == TPosition::GM || position == TPosition::VECIN || position == TPosition::VECOUT ||
           position == TPosition::VECCALC;
}

} // namespace tilekey

namespace AscendC {

struct ShapeInfo {
    uint8_t shapeDim = 0, originalShapeDim = 0;
    uint32_t shape[K_MAX_DIM], originalShape[K_MAX_DIM];
    DataFormat dataFormat = DataFormat::ND;

    ShapeInfo() {} // NOLINT(modernize-use-equals-default): every tensor has one, so it is never cleared
    ShapeInfo(uint8_t rank, const uint32_t dims[], DataFormat format = DataFormat::ND)
        : ShapeInfo(rank, dims, rank, dims, format) {}
    ShapeInfo(uint8_t rank, const uint32_t dims[], uint8_t original_rank, const uint32_t original_dims[],
              DataFormat format)
        : shapeDim(::min(rank, K_MAX_DIM)), originalShapeDim(::min(original_rank, K_MAX_DIM)),
          dataFormat(format) {
        __builtin_memcpy(shape, dims, shapeDim * sizeof *dims);
        __builtin_memcpy(originalShape, original_dims, originalShapeDim * sizeof *dims);
    }
};

inline uint64_t GetShapeSize(const ShapeInfo &info) {
    uint64_t size = 1;
    for (int i = 0; i < info.shapeDim; i++)
        size *= info.shape[i];
    return size;
}

template <typename T>
class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() { view_.dtype = tilekey::dtype_of<T>; }
    LocalTensor(const tk_view &view, uint32_t bytes, TPosition position = TPosition::VECCALC)
        : view_(tilekey::viewed_as<T>(view)), bytes_(bytes), position_(position) {}

    TK_CALL LocalTensor(TPosition position, uint32_t address, uint32_t count)
        : LocalTensor(tilekey::call(tk_buffer_at, tilekey::dtype_of<T>, address, count),
                      static_cast<uint32_t>(tilekey::bytes_of<T>(count)), position) {
        if (!tilekey::is_vector_side(position))
            tilekey::fail("a LocalTensor at this TPosition needs the cube unit");
    }

    // For `dst = a + b` and its kin, which take the whole of dst.
    template <typename Expression, typename = decltype(&Expression::template store<T>)>
    TK_CALL void operator=(const Expression &expression) { // NOLINT(misc-unconventional-assign-operator)
        expression.store(*this);
    }

    // As far as a call may reach, which may be past GetSize.
    const tk_view &view() const { return view_; }

    LocalTensor operator[](uint32_t offset) const {
        // Addresses have 32 bits on the device, so an offset that has wrapped steps back.
        auto step = static_cast<int32_t>(tilekey::bytes_of<T>(offset));
        LocalTensor rest(view_, bytes_ - step, position_);
        rest.view_.data = static_cast<char *>(view_.data) + step;
        rest.view_.size = view_.size > size_t(step) ? view_.size - step : 0;
        if (step < 0)
            rest.view_ = tilekey::view_of(rest.view_.data, view_.dtype);
        return rest;
    }

    template <typename U>
    LocalTensor<U> ReinterpretCast() const {
        return {view_, bytes_, position_};
    }

    template <typename U>
    void SetAddrWithOffset(LocalTensor<U> &other, uint32_t offset) {
        *this = other[offset].template ReinterpretCast<T>();
    }

    TK_CALL T GetValue(uint32_t index) const { return tilekey::read_element<T>(view_, index); }
    template <typename U>
    TK_CALL void SetValue(uint32_t index, U value) const {
        tilekey::write_element(view_, index, static_cast<T>(value));
    }

    TK_CALL T &operator()(uint32_t index) const {
        return *static_cast<T *>(tilekey::exposed(view_, tilekey::bytes_of<T>(index), sizeof(T)));
    }

    // The host's address, so that a kernel can make a pointer of it.
    uint64_t GetPhyAddr(uint32_t offset = 0) const {
        return reinterpret_cast<uintptr_t>(tilekey::exposed(view_, tilekey::bytes_of<T>(offset), SIZE_MAX));
    }

    uint32_t GetSize() const { return static_cast<uint32_t>(tilekey::count_in<T>(bytes_)); }
    void SetSize(uint32_t count) { bytes_ = static_cast<uint32_t>(tilekey::bytes_of<T>(count)); }
    uint32_t GetLength() const { return bytes_; }
    void SetBufferLen(uint32_t bytes) { bytes_ = bytes; }
    int32_t GetPosition() const { return static_cast<int32_t>(position_); }
    void SetShapeInfo(const ShapeInfo &info) { shape_ = info; }
    ShapeInfo GetShapeInfo() const { return shape_; }

private:
    tk_view view_{};
    uint32_t bytes_ = 0;
    TPosition position_ = TPosition::VECCALC;
    ShapeInfo shape_;
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = T;

    // The device never looks at the count, and so neither do the checks.
    void SetGlobalBuffer(T *address, uint64_t count = 0) {
        address_ = address;
        count_ = count;
    }

    tk_view view() const { return tilekey::view_of(address_, tilekey::dtype_of<T>); }

    GlobalTensor operator[](uint64_t offset) const {
        GlobalTensor rest;
        rest.SetGlobalBuffer(GetPhyAddr(offset), count_ - offset);
        return rest;
    }

    template <typename U>
    GlobalTensor<U> ReinterpretCast() const {
        GlobalTensor<U> same;
        same.SetGlobalBuffer(reinterpret_cast<U *>(address_),
                             tilekey::count_in<U>(tilekey::bytes_of<T>(count_)));
        return same;
    }

    TK_CALL T GetValue(uint64_t index) const {
        return tilekey::read_element<T>((*this)[index].view(), index % per_byte);
    }
    TK_CALL void SetValue(uint64_t index, T value) const {
        tilekey::write_element((*this)[index].view(), index % per_byte, value);
    }

    T &operator()(uint64_t index) const { return *GetPhyAddr(index); }
    const T *GetPhyAddr() const { return address_; }
    T *GetPhyAddr(uint64_t offset) const {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a kernel may step outside a tensor, and back
        return reinterpret_cast<T *>(reinterpret_cast<uintptr_t>(address_) + tilekey::bytes_of<T>(offset));
    }

    uint64_t GetSize() const { return count_; }
    void SetShapeInfo(const ShapeInfo &info) { shape_ = info; }
    ShapeInfo GetShapeInfo() const { return shape_; }

    // A hint changes no result.
    template <CacheRwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode) {}

private:
    static constexpr uint64_t per_byte = tilekey::is_packed<T> ? 2 : 1;

    T *address_ = nullptr;
    uint64_t count_ = 0;
    ShapeInfo shape_;
};

} // namespace AscendC

#endif
