// The vendor's inner forms of some calls, which take pointers. They are not documented, but its own kernels
// use them.
#ifndef TILEKEY_ASCENDC_KERNEL_POINTERS_H
#define TILEKEY_ASCENDC_KERNEL_POINTERS_H

#include <tilekey/ascendc/kernel/arrange.h>
#include <tilekey/ascendc/kernel/copy.h>
#include <tilekey/ascendc/kernel/fill.h>
#include <tilekey/ascendc/kernel/system.h>

namespace tilekey {

template <typename T>
AscendC::LocalTensor<T> local_at(T *address) {
    return {view_of(address, dtype_of<T>), 0};
}

template <typename T>
AscendC::GlobalTensor<T> global_at(T *address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
}

} // namespace tilekey

namespace AscendC {

template <typename T>
TK_CALL void DataCopyGM2UBImpl(T *dst, T *src, const DataCopyParams &rows) {
    DataCopy(tilekey::local_at(dst), tilekey::global_at(src), rows);
}

template <typename T>
TK_CALL void DataCopyUB2GMImpl(T *dst, T *src, const DataCopyParams &rows) {
    DataCopy(tilekey::global_at(dst), tilekey::local_at(src), rows);
}

template <typename T, typename Rows = DataCopyExtParams, typename Padding = DataCopyPadExtParams<T>>
TK_CALL void DataCopyPadGm2UBImpl(T *dst, T *src, const Rows &rows, const Padding &padding) {
    DataCopyPad(tilekey::local_at(dst), tilekey::global_at(src), rows, padding);
}

template <typename T, typename Rows = DataCopyExtParams>
TK_CALL void DataCopyPadUB2GMImpl(T *dst, T *src, const Rows &rows) {
    DataCopyPad(tilekey::global_at(dst), tilekey::local_at(src), rows);
}

template <typename T>
TK_CALL void DuplicateImpl(T *dst, const tilekey::Same<T> &value, int32_t count) {
    Duplicate(tilekey::local_at(dst), value, count);
}

template <typename T>
TK_CALL void TransDataTo5HDImpl(T *const dst[], T *const src[], const TransDataTo5HDParams &how) {
    TransDataTo5HD<T>(reinterpret_cast<const uint64_t *>(dst), reinterpret_cast<const uint64_t *>(src), how);
}

inline int64_t GetBlockIdxImpl() {
    return GetBlockIdx();
}

} // namespace AscendC

#endif
