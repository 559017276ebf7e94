// ListTensorDesc: how a kernel reads a dynamic input or output. tilekey/tensor_list.h shows the bytes.
#ifndef TILEKEY_ASCENDC_KERNEL_TENSOR_LIST_H
#define TILEKEY_ASCENDC_KERNEL_TENSOR_LIST_H

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/tensor_list.h>

namespace tilekey {

// Each fails the block, at its caller's line, if the list is malformed or lacks what is asked for.
tk_list_desc read_list(const void *address);
void *list_data(const tk_list_desc &list, uint32_t index);
tk_shape list_shape(const tk_list_desc &list, uint32_t index, const uint64_t *destination);

} // namespace tilekey

namespace AscendC {

template <typename T>
class GlobalTensor;

template <typename T>
class TensorDesc {
public:
    // GetDesc writes the shape there.
    void SetShapeAddr(uint64_t *shape) { shape_ = shape; }

    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    T *GetDataPtr() const { return data_; }

    TK_CALL uint64_t GetShape(uint32_t axis) const {
        if (axis >= rank_)
            tilekey::fail("GetShape: there is no axis %u in a tensor of rank %u", axis, rank_);
        return shape_[axis];
    }

    TK_CALL GlobalTensor<T> GetDataObj() const {
        uint64_t count = 1;
        for (uint32_t axis = 0; axis < rank_; axis++)
            count *= shape_[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, count);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint64_t *shape_ = nullptr;
    T *data_ = nullptr;
    uint32_t rank_ = 0, index_ = 0;
};

// The list knows its own length and rank, so the two sizes that a kernel may state are not needed.
class ListTensorDesc {
public:
    ListTensorDesc() = default;
    TK_CALL ListTensorDesc(void *data, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) { Init(data); }
    TK_CALL void Init(void *data, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) {
        list_ = tilekey::read_list(data);
    }

    uint32_t GetSize() const { return static_cast<uint32_t>(list_.count); }

    template <typename T>
    TK_CALL T *GetDataPtr(uint32_t index) const {
        return static_cast<T *>(tilekey::list_data(list_, index));
    }

    template <typename T>
    TK_CALL void GetDesc(TensorDesc<T> &desc, uint32_t index) const {
        tk_shape shape = tilekey::list_shape(list_, index, desc.shape_);
        for (size_t axis = 0; axis < shape.rank; axis++)
            desc.shape_[axis] = static_cast<uint64_t>(shape.dims[axis]);
        desc.data_ = GetDataPtr<T>(index);
        desc.rank_ = static_cast<uint32_t>(shape.rank);
        desc.index_ = index;
    }

private:
    tk_list_desc list_{};
};

} // namespace AscendC

#endif
