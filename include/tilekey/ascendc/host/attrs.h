// A call's attributes, by their position in the OpDef, and the lists that hold some of them.
#ifndef TILEKEY_ASCENDC_HOST_ATTRS_H
#define TILEKEY_ASCENDC_HOST_ATTRS_H

#include <memory>
#include <vector>

#include <tilekey/ascendc/host/status.h>
#include <tilekey/attr.h>

namespace gert {

// The head of a block whose elements follow it. Only Create makes one.
class ContinuousVector {
public:
    ContinuousVector(const ContinuousVector &) = delete;

    template <typename T>
    static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
        return create(capacity, sizeof(T));
    }

    size_t GetCapacity() const { return capacity_; }
    size_t GetSize() const { return size_; }
    ge::graphStatus SetSize(size_t size);
    const void *GetData() const { return this + 1; }
    void *MutableData() { return this + 1; }

private:
    explicit ContinuousVector(size_t capacity) : capacity_(capacity) {}
    static std::unique_ptr<uint8_t[]> create(size_t capacity, size_t element_size);

    size_t capacity_, size_ = 0;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
    const T *GetData() const { return static_cast<const T *>(ContinuousVector::GetData()); }
    T *MutableData() { return static_cast<T *>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector : TypedContinuousVector<const ContinuousVector *> {
public:
    using ContinuousVector::GetSize;
    const ContinuousVector *Get(size_t index) const { return index < GetSize() ? GetData()[index] : nullptr; }
};

// An attribute is read as whatever type its reader names, unchecked, as on the device. Past the last is null.
class RuntimeAttrs {
public:
    // Copies the value. A dtype becomes an integer.
    void append(const tk_attr &attr);

    size_t GetAttrNum() const { return values_.size(); }

    template <typename T>
    const T *GetAttrPointer(size_t index) const {
        return static_cast<const T *>(at(index));
    }

    const int64_t *GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float *GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool *GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char *GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const TypedContinuousVector<int64_t> *GetListInt(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
    }
    const TypedContinuousVector<float> *GetListFloat(size_t index) const {
        return GetAttrPointer<TypedContinuousVector<float>>(index);
    }
    const ContinuousVectorVector *GetListListInt(size_t index) const {
        return GetAttrPointer<ContinuousVectorVector>(index);
    }

private:
    const void *at(size_t index) const;
    const void *keep_bytes(const void *bytes, size_t size);
    template <typename T>
    const ContinuousVector *keep_list(const T *items, size_t count);

    std::vector<const void *> values_;
    std::vector<std::unique_ptr<uint8_t[]>> blocks_;
};

} // namespace gert

#endif
