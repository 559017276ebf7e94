// Softmax along the last axis, for the 950, of rows that fit the unified buffer. See docs/register-api.md.
#include "../op_kernel/softmax_registers_data.h"
#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {
constexpr uint64_t BLOCK_BYTES = 32, TILE_BYTES = 16384, MAX_LENGTH = 8192;

static ge::graphStatus Tile(gert::TilingContext *context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const gert::Shape &shape = context->GetInputShape(0)->GetStorageShape();
    const uint64_t length = shape.GetDimNum() == 0 ? 1 : shape.GetDim(shape.GetDimNum() - 1);
    if (length > MAX_LENGTH) {
        OP_LOGE(context->GetNodeName(), "a row has %lu elements, and at most %lu fit", length, MAX_LENGTH);
        return ge::GRAPH_FAILED;
    }
    const uint64_t size = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    const uint64_t row_bytes =
        std::max<uint64_t>((length * size + BLOCK_BYTES - 1) / BLOCK_BYTES, 1) * BLOCK_BYTES;

    auto *data = context->GetTilingData<SoftmaxData>();
    data->rows = length == 0 ? 0 : shape.GetShapeSize() / length;
    data->length = length;
    data->pitch = row_bytes / size;
    data->tile_rows = std::max<uint64_t>(TILE_BYTES / row_bytes, 1);

    const uint64_t tiles = (data->rows + data->tile_rows - 1) / data->tile_rows;
    context->SetBlockDim(std::clamp<uint64_t>(tiles, 1, platform.GetCoreNumAiv()));
    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}
} // namespace optiling

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext *context) {
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

class SoftmaxRegisters : public OpDef {
public:
    explicit SoftmaxRegisters(const char *name) : OpDef(name) {
        Input("x")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y")
            .ParamType(REQUIRED)
            .DataType({ge::DT_FLOAT, ge::DT_FLOAT16})
            .Format({ge::FORMAT_ND, ge::FORMAT_ND});
        SetInferShape(InferShape);
        AICore().SetTiling(optiling::Tile).AddConfig("ascend950");
    }
};

OP_ADD(SoftmaxRegisters);
} // namespace ops
