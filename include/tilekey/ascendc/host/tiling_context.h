// What a tiling function sees and sets, and the TilingParse function that runs before it.
#ifndef TILEKEY_ASCENDC_HOST_TILING_CONTEXT_H
#define TILEKEY_ASCENDC_HOST_TILING_CONTEXT_H

#include <tilekey/ascendc/host/node.h>

namespace fe {
class PlatFormInfos;
}

namespace gert {

// The bytes for the kernel: the head of a block that they follow. Only CreateCap makes one.
class TilingData {
public:
    TilingData(const TilingData &) = delete;
    static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);

    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    const void *GetData() const { return this + 1; }
    void *GetData() { return this + 1; }

    // Takes the next `size` bytes, or gives null if there is no room.
    void *Expand(size_t size);

    template <typename T>
    ge::graphStatus Append(const T &item) {
        return append(&item, sizeof item, 1);
    }
    template <typename T>
    ge::graphStatus Append(const T *items, size_t count) {
        return append(items, sizeof *items, count);
    }
    template <typename T>
    TilingData &operator<<(const T &item) {
        return Append(item), *this;
    }

private:
    explicit TilingData(size_t capacity) : capacity_(capacity) {}
    ge::graphStatus append(const void *items, size_t item_size, size_t count);

    size_t capacity_, size_ = 0;
};

struct Dim3 {
    uint32_t x, y, z;
    Dim3(uint32_t width, uint32_t height = 1, uint32_t depth = 1) : x(width), y(height), z(depth) {}
};

} // namespace gert

namespace tilekey {

// What a tiling function is given besides its node. It all belongs to the caller.
struct TilingSetup {
    fe::PlatFormInfos *platform = nullptr;
    const void *compile_info = nullptr;
    gert::TilingData *data = nullptr;
    gert::ContinuousVector *workspaces = nullptr; // of size_t
    int32_t deterministic = 0, deterministic_level = 0;
};

} // namespace tilekey

namespace gert {

class TilingContext : public ExtendedKernelContext {
public:
    TilingContext(const ComputeNodeInfo &node, const tilekey::TilingSetup &setup)
        : ExtendedKernelContext(node), setup_(setup) {}

    fe::PlatFormInfos *GetPlatformInfo() const { return setup_.platform; }
    int32_t GetDeterministic() const { return setup_.deterministic; }
    int32_t GetDeterministicLevel() const { return setup_.deterministic_level; }
    const void *GetCompileInfo() const { return setup_.compile_info; }
    template <typename T>
    const T *GetCompileInfo() const {
        return static_cast<const T *>(setup_.compile_info);
    }

    const StorageShape *GetInputShape(size_t index) const { return input(index); }
    const StorageShape *GetRequiredInputShape(size_t ir) const { return input(ir, 0); }
    const StorageShape *GetOptionalInputShape(size_t ir) const { return input(ir, 0); }
    const StorageShape *GetDynamicInputShape(size_t ir, size_t n) const { return input(ir, n); }
    const StorageShape *GetOutputShape(size_t index) const { return output(index); }

    // A contiguous tensor is no view: its strides are null, and its offset is -1.
    bool InputIsView(size_t index) const { return stride(input(index)); }
    bool RequiredInputIsView(size_t ir) const { return stride(input(ir, 0)); }
    bool OptionalInputIsView(size_t ir) const { return stride(input(ir, 0)); }
    bool DynamicInputIsView(size_t ir, size_t n) const { return stride(input(ir, n)); }
    bool OutputIsView(size_t index) const { return stride(output(index)); }
    const Stride *GetInputStride(size_t index) const { return stride(input(index)); }
    const Stride *GetRequiredInputStride(size_t ir) const { return stride(input(ir, 0)); }
    const Stride *GetOptionalInputStride(size_t ir) const { return stride(input(ir, 0)); }
    const Stride *GetDynamicInputStride(size_t ir, size_t n) const { return stride(input(ir, n)); }
    const Stride *GetOutputStride(size_t index) const { return stride(output(index)); }
    int64_t GetInputOffset(size_t index) const { return offset(input(index)); }
    int64_t GetRequiredInputOffset(size_t ir) const { return offset(input(ir, 0)); }
    int64_t GetOptionalInputOffset(size_t ir) const { return offset(input(ir, 0)); }
    int64_t GetDynamicInputOffset(size_t ir, size_t n) const { return offset(input(ir, n)); }
    int64_t GetOutputOffset(size_t index) const { return offset(output(index)); }

    TilingData *GetRawTilingData() { return setup_.data; }
    // Also sets the size to the struct's. Null if that is past the capacity.
    template <typename T>
    T *GetTilingData() {
        return static_cast<T *>(take_data(sizeof(T), __PRETTY_FUNCTION__));
    }

    // The name of the last struct that GetTilingData gave, or "".
    std::string data_type() const;

    // Also sets how many there are.
    size_t *GetWorkspaceSizes(size_t count);
    size_t GetWorkspaceNum() const { return setup_.workspaces ? setup_.workspaces->GetSize() : 0; }

    ge::graphStatus SetTilingKey(uint64_t key) { return set(key_, key); }
    ge::graphStatus SetBlockDim(uint32_t blocks) { return set(blocks_, blocks); }
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return set(blocks_, blocks); }
    ge::graphStatus SetAicpuBlockDim(uint32_t blocks) { return set(aicpu_blocks_, blocks); }
    ge::graphStatus SetAicpuNumBlocks(uint32_t blocks) { return set(aicpu_blocks_, blocks); }
    ge::graphStatus SetScheduleMode(uint32_t mode) { return set(schedule_mode_, mode); }
    ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return set(local_memory_, bytes); }
    ge::graphStatus SetDynUBufSize(uint32_t bytes) { return set(local_memory_, bytes); }
    ge::graphStatus SetTilingCond(int32_t condition) { return set(condition_, condition); }
    ge::graphStatus SetNeedAtomic(bool needed) { return set(needs_atomic_, needed); }
    ge::graphStatus SetSimtGridDim(const Dim3 &grid) { return set(simt_grid_, grid); }
    ge::graphStatus SetSimtBlockDim(const Dim3 &block) { return set(simt_block_, block); }

    uint64_t GetTilingKey() const { return key_; }
    uint32_t GetBlockDim() const { return blocks_; }
    uint32_t GetSimdNumBlocks() const { return blocks_; }
    uint32_t GetAicpuBlockDim() const { return aicpu_blocks_; }
    uint32_t GetAicpuNumBlocks() const { return aicpu_blocks_; }
    uint32_t GetScheduleMode() const { return schedule_mode_; }
    uint32_t GetLocalMemorySize() const { return local_memory_; }
    uint32_t GetDynUBufSize() const { return local_memory_; }
    int32_t GetTilingCond() const { return condition_; }
    bool NeedAtomic() const { return needs_atomic_; }
    const Dim3 *GetSimtGridDim() const { return &simt_grid_; }
    const Dim3 *GetSimtBlockDim() const { return &simt_block_; }

private:
    static const Stride *stride(const Tensor *tensor);
    static int64_t offset(const Tensor *tensor);
    void *take_data(size_t size, const char *caller);
    template <typename T>
    static ge::graphStatus set(T &field, T value) {
        field = value;
        return ge::GRAPH_SUCCESS;
    }

    tilekey::TilingSetup setup_;
    const char *data_taker_ = ""; // the signature of GetTilingData, which ends in "T = NAME]"
    uint64_t key_ = 0;
    uint32_t blocks_ = 0, aicpu_blocks_ = 0, schedule_mode_ = 0, local_memory_ = 0;
    int32_t condition_ = 0;
    bool needs_atomic_ = false;
    Dim3 simt_grid_{0, 0, 0}, simt_block_{0, 0, 0};
};

// Fills in the compile info, which is the operator's own struct of facts about the chip.
class TilingParseContext : public ExtendedKernelContext {
public:
    TilingParseContext(const ComputeNodeInfo &node, fe::PlatFormInfos *platform, const char *json,
                       void *compile_info)
        : ExtendedKernelContext(node), platform_(platform), json_(json), compile_info_(compile_info) {}

    fe::PlatFormInfos *GetPlatformInfo() const { return platform_; }
    const char *GetCompiledJson() const { return json_; }
    template <typename T>
    T *GetCompiledInfo() {
        return static_cast<T *>(compile_info_);
    }

private:
    fe::PlatFormInfos *platform_;
    const char *json_;
    void *compile_info_;
};

} // namespace gert

#endif
