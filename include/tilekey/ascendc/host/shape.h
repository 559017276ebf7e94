// Shapes, strides and ranges, as tiling and inference see them.
#ifndef TILEKEY_ASCENDC_HOST_SHAPE_H
#define TILEKEY_ASCENDC_HOST_SHAPE_H

#include <initializer_list>
#include <vector>

#include <tilekey/ascendc/host/status.h>
#include <tilekey/types.h>

namespace ge {

constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2; // the only dimension of a shape whose rank is unknown
inline const std::vector<int64_t> UNKNOWN_SHAPE{UNKNOWN_DIM}, UNKNOWN_RANK{UNKNOWN_DIM_NUM};

} // namespace ge

namespace tilekey {

// A number for each axis: what a shape and its strides have in common.
class Axes {
public:
    static constexpr size_t kMaxDimNum = TK_SHAPE_MAX_RANK;

    Axes() = default;
    explicit Axes(std::initializer_list<int64_t> values);

    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    const int64_t &operator[](size_t axis) const { return values_[axis]; }
    int64_t &operator[](size_t axis) { return values_[axis]; }

protected:
    bool equals(const Axes &other) const;
    int64_t get(size_t axis) const { return axis < kMaxDimNum ? values_[axis] : INT64_MIN; }
    void set(size_t axis, int64_t value);
    void append(int64_t value);

private:
    size_t rank_ = 0;
    int64_t values_[kMaxDimNum] = {};
};

} // namespace tilekey

namespace gert {

struct Shape : tilekey::Axes {
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() {}
    Shape(const std::initializer_list<int64_t> &dims) : Axes(dims) {}

    bool operator==(const Shape &other) const { return equals(other); }
    bool operator!=(const Shape &other) const { return !equals(other); }

    int64_t GetDim(size_t axis) const { return get(axis); }
    // Setting an axis past the rank makes the rank `axis`, which is one too few, as on the device.
    void SetDim(size_t axis, int64_t length) { set(axis, length); }
    Shape &AppendDim(int64_t length) { return append(length), *this; }

    bool IsScalar() const { return GetDimNum() == 0; }
    void SetScalar() { SetDimNum(0); }

    // The product of the dimensions, or kInvalidDimValue if that overflows.
    int64_t GetShapeSize() const;
};

struct Stride : tilekey::Axes {
    static constexpr int64_t kInvalidStrideValue = INT64_MIN;

    Stride() {}
    Stride(const std::initializer_list<int64_t> &strides) : Axes(strides) {}

    bool operator==(const Stride &other) const { return equals(other); }
    bool operator!=(const Stride &other) const { return !equals(other); }

    int64_t GetStride(size_t axis) const { return get(axis); }
    void SetStride(size_t axis, int64_t stride) { set(axis, stride); }
    Stride &AppendStride(int64_t stride) { return append(stride), *this; }
};

// The shape that the user thinks of, and the one that a blocked format stores.
struct StorageShape {
    StorageShape() {}
    StorageShape(const std::initializer_list<int64_t> &origin, const std::initializer_list<int64_t> &storage)
        : origin_(origin), storage_(storage) {}

    bool operator==(const StorageShape &other) const {
        return origin_ == other.origin_ && storage_ == other.storage_;
    }
    bool operator!=(const StorageShape &other) const { return !(*this == other); }

    const Shape &GetShape() const { return origin_; }
    const Shape &GetOriginShape() const { return origin_; }
    const Shape &GetStorageShape() const { return storage_; }
    Shape &MutableShape() { return origin_; }
    Shape &MutableOriginShape() { return origin_; }
    Shape &MutableStorageShape() { return storage_; }

private:
    Shape origin_, storage_;
};

// Bounds that belong to someone else.
template <typename T>
class Range {
public:
    Range() = default;
    Range(T *least, T *most) : least_(least), most_(most) {}
    explicit Range(T *only) : least_(only), most_(only) {}

    bool operator==(const Range &other) const {
        return same(least_, other.least_) && same(most_, other.most_);
    }

    const T *GetMin() const { return least_; }
    const T *GetMax() const { return most_; }
    T *GetMin() { return least_; }
    T *GetMax() { return most_; }
    void SetMin(T *least) { least_ = least; }
    void SetMax(T *most) { most_ = most; }

private:
    static bool same(const T *a, const T *b) { return a == b || (a && b && *a == *b); }

    T *least_ = nullptr, *most_ = nullptr;
};

} // namespace gert

#endif
