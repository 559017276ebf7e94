// Where a block stands in its launch, and what it may ask about the chip.
#ifndef TILEKEY_ASCENDC_KERNEL_SYSTEM_H
#define TILEKEY_ASCENDC_KERNEL_SYSTEM_H

#include <ctime>

#include <tilekey/ascendc/kernel/block.h>
#include <tilekey/ascendc/kernel/constants.h>

inline uint8_t *GetSysWorkSpacePtr() {
    return tilekey::block().system_workspace;
}

namespace AscendC {

using ::GetSysWorkSpacePtr;

inline void SetSysWorkspaceForce(uint8_t *workspace) {
    tilekey::block().system_workspace = workspace;
}

inline void SetSysWorkspace(uint8_t *workspace) {
    if (!GetSysWorkSpacePtr())
        SetSysWorkspaceForce(workspace);
}

// An operator's entry point is given the user's part already.
inline uint8_t *GetUserWorkspace(uint8_t *workspace) {
    bool is_whole =
        workspace == GetSysWorkSpacePtr() && tilekey::view_of(workspace, TK_UINT8).size >= RESERVED_WORKSPACE;
    return is_whole ? workspace + RESERVED_WORKSPACE : workspace;
}

inline int64_t GetBlockIdx() {
    return tk_block_index(tilekey::core());
}

inline int64_t GetBlockNum() {
    return tk_block_count(tilekey::core());
}

// Each block is one vector core.
constexpr int64_t GetSubBlockIdx() {
    return 0;
}

constexpr int64_t GetSubBlockNum() {
    return 1;
}

constexpr int64_t GetTaskRatio() {
    return 1;
}

constexpr int64_t GetTaskRation() {
    return 1;
}

constexpr int16_t GetDataBlockSizeInBytes() {
    return ONE_BLK_SIZE;
}

constexpr uint32_t GetVecLen() {
    return __NPU_ARCH__ == 3510 ? TK_REPEAT_BYTES : 0;
}

constexpr uint32_t GetUBSizeInBytes() {
    return __NPU_ARCH__ == 3510 ? TOTAL_UB_SIZE : 0;
}

constexpr uint32_t GetRuntimeUBSize() {
    return GetUBSizeInBytes();
}

inline void GetArchVersion(uint32_t &version) {
    version = __CCE_AICORE__;
}

// The device's counter ticks 50 times in a microsecond, and the 950's 1000 times.
inline int64_t GetSystemCycle() {
    timespec now{};
    timespec_get(&now, TIME_UTC);
    return (now.tv_sec * 1000000000 + now.tv_nsec) / (__NPU_ARCH__ == 3510 ? 1 : 20);
}

TK_CALL void InitSocState() {
    tilekey::call(tk_set_atomic, TK_ATOMIC_NONE);
    tilekey::call(tk_set_vector_mask, tk_mask{});
}

// They let the next kernel start early, and here kernels run one after another.
template <auto...>
void SetNextTaskStart() {}
template <auto...>
void WaitPreTaskEnd() {}

// The device's own check of addresses needs to be told of each tensor. The core knows them all.
template <typename T>
void OOMCheckAddrRange(T *, uint64_t) {}

// It only keeps the device's compiler from moving code.
inline void Barrier() {}

} // namespace AscendC

// ---- The compiler's own names for the same ----

inline int64_t get_block_idx() {
    return AscendC::GetBlockIdx();
}

inline int64_t get_block_num() {
    return AscendC::GetBlockNum();
}

namespace tilekey {

// Kernels have variables of these names too, so they cannot be macros.
template <int64_t read()>
struct Builtin {
    operator int64_t() const { return read(); }
};

} // namespace tilekey

inline constexpr tilekey::Builtin<get_block_idx> block_idx;
inline constexpr tilekey::Builtin<get_block_num> block_num;

#endif
