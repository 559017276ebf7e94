// opbase's base class for one way of tiling an operator. An operator tries several, until one is capable.
#ifndef TILEKEY_ASCENDC_HOST_TILING_BASE_H
#define TILEKEY_ASCENDC_HOST_TILING_BASE_H

#include <tilekey/ascendc/host/platform.h>
#include <tilekey/ascendc/host/tiling_context.h>

#ifdef ASCENDC_OP_TEST
#define ASCENDC_EXTERN_C extern "C"
#else
#define ASCENDC_EXTERN_C
#endif

namespace Ops::Base {

struct AiCoreParams {
    uint64_t ubSize = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext *context) : context_(context) {}
    virtual ~TilingBaseClass();

    // Runs the steps below in their order, until one fails. GRAPH_PARAM_INVALID asks for the next way.
    ge::graphStatus DoTiling();
    virtual void Reset(gert::TilingContext *context) { context_ = context; }

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;
    virtual void DumpTilingInfo() { DefaultTilingInfoDump(); }

    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores);

    int64_t DefaultTilingInfoDump(); // logs the TilingData, at the debug level
    std::string GetTilingDataDebugStr() const;
    std::string GetTilingContextDebugStr() const;
    std::string GetTensorDebugStr(const gert::StorageShape *shape,
                                  const gert::CompileTimeTensorDesc *desc) const;
    std::string GetShapeDebugStr(const gert::Shape &shape) const;

    gert::TilingContext *context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};

} // namespace Ops::Base

#endif
