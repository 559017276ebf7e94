// A tensor of a call: its shapes, its dtype and formats, and its data if the host may read that.
#ifndef TILEKEY_ASCENDC_HOST_TENSOR_H
#define TILEKEY_ASCENDC_HOST_TENSOR_H

#include <memory>

#include <tilekey/ascendc/host/shape.h>
#include <tilekey/ascendc/host/type_utils.h>

namespace gert {

// Which axes of its format a shape of lower rank leaves out: "1001" makes [C, H] into [1, C, H, 1].
class ExpandDimsType {
public:
    ExpandDimsType() {}
    explicit ExpandDimsType(const char *pattern);

    bool operator==(const ExpandDimsType &other) const {
        return rank_ == other.rank_ && added_ == other.added_;
    }

    uint64_t GetFullSize() const { return rank_; }
    bool IsExpandIndex(uint64_t axis) const { return added_ >> axis & 1; }
    void SetExpandIndex(uint64_t axis) { added_ |= uint64_t{1} << axis; }

    ge::graphStatus Expand(const Shape &shape, Shape &expanded) const;
    ge::graphStatus Expand(Shape &shape) const { return Expand(Shape(shape), shape); }

private:
    uint64_t rank_ = 0, added_ = 0;
};

struct StorageFormat {
    StorageFormat() {}
    StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType &expansion)
        : origin_(origin), storage_(storage), expansion_(expansion) {}

    bool operator==(const StorageFormat &other) const {
        return origin_ == other.origin_ && storage_ == other.storage_ && expansion_ == other.expansion_;
    }
    bool operator!=(const StorageFormat &other) const { return !(*this == other); }

    ge::Format GetOriginFormat() const { return origin_; }
    ge::Format GetStorageFormat() const { return storage_; }
    ExpandDimsType GetExpandDimsType() const { return expansion_; }
    void SetOriginFormat(ge::Format format) { origin_ = format; }
    void SetStorageFormat(ge::Format format) { storage_ = format; }
    void SetExpandDimsType(const ExpandDimsType &expansion) { expansion_ = expansion; }

private:
    ge::Format origin_ = ge::FORMAT_ND, storage_ = ge::FORMAT_ND;
    ExpandDimsType expansion_;
};

// All but the shapes and the data.
class CompileTimeTensorDesc : public StorageFormat {
public:
    ge::DataType GetDataType() const { return dtype_; }
    void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
    const StorageFormat &GetFormat() const { return *this; }
    StorageFormat &MutableFormat() { return *this; }

private:
    ge::DataType dtype_ = ge::DT_FLOAT;
};

enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };
enum TensorVersion : uint8_t { kTensorV1, kTensorV2 };
using TensorAddress = void *;

// Where a tensor's data is. It owns nothing.
class TensorData {
public:
    explicit TensorData(TensorAddress address = nullptr, void * = nullptr, size_t bytes = 0,
                        TensorPlacement placement = kTensorPlacementEnd)
        : address_(address), bytes_(bytes), placement_(placement) {}

    TensorAddress GetAddr() const { return address_; }
    size_t GetSize() const { return bytes_; }
    TensorPlacement GetPlacement() const { return placement_; }

private:
    TensorAddress address_;
    size_t bytes_;
    TensorPlacement placement_;
};

// The shapes come first, because tests pass a StorageShape where a Tensor is wanted.
class Tensor : public StorageShape, public CompileTimeTensorDesc {
public:
    Tensor() {}
    Tensor(const StorageShape &shape, const StorageFormat &format, ge::DataType dtype);
    Tensor(const StorageShape &shape, const StorageFormat &format, TensorPlacement placement,
           ge::DataType dtype, TensorAddress data);

    // One block of `total_size` bytes: a Tensor, and after it room for `count` elements.
    static std::unique_ptr<uint8_t[]> CreateFollowing(int64_t count, ge::DataType dtype, size_t &total_size);

    const StorageShape &GetShape() const { return *this; }
    StorageShape &GetShape() { return *this; }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }

    // Null unless the input is value-dependent and was given with its data.
    const void *GetAddr() const { return placement_ == kFollowing ? this + 1 : data_; }
    void *GetAddr() { return placement_ == kFollowing ? this + 1 : data_; }
    template <typename T>
    const T *GetData() const {
        return static_cast<const T *>(GetAddr());
    }
    template <typename T>
    T *GetData() {
        return static_cast<T *>(GetAddr());
    }

    TensorData GetTensorData() const {
        return TensorData(const_cast<void *>(GetAddr()), nullptr, bytes_, placement_);
    }
    void SetData(const TensorData &data) {
        data_ = data.GetAddr(), bytes_ = data.GetSize(), placement_ = data.GetPlacement();
    }

    size_t GetSize() const { return bytes_; }
    void SetSize(size_t bytes) { bytes_ = bytes; }
    TensorPlacement GetPlacement() const { return placement_; }
    void SetPlacement(TensorPlacement placement) { placement_ = placement; }
    TensorVersion GetVersion() const { return version_; }

protected:
    TensorVersion version_ = kTensorV1;

private:
    TensorPlacement placement_ = kTensorPlacementEnd;
    void *data_ = nullptr;
    size_t bytes_ = 0;
};

// A view: a tensor with strides and an offset, both in elements.
class TensorV2 : public Tensor {
public:
    TensorV2() { version_ = kTensorV2; }
    TensorV2(const Tensor &tensor, const Stride &stride, int64_t offset)
        : Tensor(tensor), stride_(stride), offset_(offset) {
        version_ = kTensorV2;
    }

    const Stride &GetStride() const { return stride_; }
    Stride &MutableStride() { return stride_; }
    int64_t GetOffset() const { return offset_; }
    void SetOffset(int64_t offset) { offset_ = offset; }

private:
    Stride stride_;
    int64_t offset_ = 0;
};

} // namespace gert

#endif
