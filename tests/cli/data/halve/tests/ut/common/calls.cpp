#include "calls.h"

#include <gtest/gtest.h>

#include "op_tiling_context_builder.h"
#include "platform/platform_infos_def.h"

const gert::OpImplKernelRegistry::OpImplFunctionsV2 &Halve() {
    return *gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl("Halve");
}

int64_t BlocksFor(int64_t rows) {
    gert::Tensor x({{rows, 8}, {rows, 8}}, {}, ge::DT_FLOAT16), y = x;
    fe::PlatFormInfos platform;
    int32_t info = 7;
    gert::OpTilingContextBuilder builder;
    builder.OpType("Halve").OpName("halve").IONum(1, 1).InputTensors({&x}).OutputTensors({&y});
    auto holder = builder.CompileInfo(&info).PlatformInfo(&platform).TilingDataSize(16).Build();
    gert::TilingContext *context = holder.GetContext();
    if (Halve().tiling(context) != ge::GRAPH_SUCCESS)
        return -1;
    EXPECT_EQ(context->GetTilingKey(), 2u);
    EXPECT_EQ(*static_cast<int32_t *>(context->GetRawTilingData()->GetData()), 7);
    return context->GetBlockDim();
}
