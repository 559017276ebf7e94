// Where a block stands in its launch, and what it may ask about the chip.
#ifndef TILEKEY_ASCENDC_KERNEL_SYSTEM_H
#define TILEKEY_ASCENDC_KERNEL_SYSTEM_H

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

} // namespace AscendC

#endif
