// opbase's helpers for tiling functions.
#include <tilekey/ascendc/host/arithmetic.h>
#include <tilekey/ascendc/host/half.h>
#include <tilekey/ascendc/host/tiling_base.h>
#include <tilekey/ascendc/host/tiling_utils.h>

#include <algorithm>

#include <tilekey/ascendc/host/log.h>

#include "ascendc/chip_figures.hpp"
#include "types/half.h"

namespace Ops::Base {

// ---- Numbers ----

uint16_t fp16_t::bits_of(double number) {
    return tk_float16_from_double(number);
}

fp16_t::operator float() const {
    return tk_float16_to_float(val);
}

uint16_t bfloat16::bits_of(float number) {
    return tk_bfloat16_from_float(number);
}

bfloat16::operator float() const {
    return tk_bfloat16_to_float(value);
}

static SplitResult split(int64_t length, int64_t piece) {
    int64_t count = CeilDiv(length, piece);
    return {static_cast<int32_t>(count), piece, length - (count - 1) * piece};
}

bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult &result) {
    if (length <= 0 || parts <= 0)
        return false;
    result = split(length, CeilDiv<int64_t>(length, parts));
    return true;
}

bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult &result) {
    if (length <= 0 || factor <= 0)
        return false;
    result = split(length, factor);
    if (result.splitCount == 1)
        result.splitFactor = 0;
    return true;
}

// ---- Contexts ----

static bool works_on_registers(fe::PlatFormInfos *platform) {
    NpuArch arch = platform_ascendc::PlatformAscendC(platform).GetCurNpuArch();
    return arch == NpuArch::DAV_3510 || arch == NpuArch::DAV_5102;
}

bool IsRegbaseSocVersion(const gert::TilingContext *context) {
    return works_on_registers(context->GetPlatformInfo());
}

bool IsRegbaseSocVersion(const gert::TilingParseContext *context) {
    return works_on_registers(context->GetPlatformInfo());
}

const gert::Shape &EnsureNotScalar(const gert::Shape &shape) {
    static const gert::Shape one_element{1};
    return shape.IsScalar() ? one_element : shape;
}

// ---- TilingBaseClass ----

TilingBaseClass::~TilingBaseClass() = default;

ge::graphStatus TilingBaseClass::DoTiling() {
    ge::graphStatus status = context_ ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    auto run = [&](auto... steps) { ((status = status ? status : (this->*steps)()), ...); };
    run(&TilingBaseClass::GetShapeAttrsInfo, &TilingBaseClass::GetPlatformInfo);
    if (status == ge::GRAPH_SUCCESS && !IsCapable())
        return ge::GRAPH_PARAM_INVALID;
    run(&TilingBaseClass::DoOpTiling, &TilingBaseClass::DoLibApiTiling, &TilingBaseClass::GetWorkspaceSize,
        &TilingBaseClass::PostTiling);
    if (status == ge::GRAPH_SUCCESS) {
        context_->SetTilingKey(GetTilingKey());
        DumpTilingInfo();
    }
    return status;
}

uint32_t TilingBaseClass::CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
    return tilekey::mixed_blocks(slices, cube_cores, vector_cores);
}

int64_t TilingBaseClass::DefaultTilingInfoDump() {
    if (tilekey::log_wants(DLOG_DEBUG))
        tilekey::log_line(DLOG_DEBUG, nullptr, 0, "", "the TilingData's words: %s",
                          GetTilingDataDebugStr().c_str());
    return 0;
}

std::string TilingBaseClass::GetTilingDataDebugStr() const {
    const gert::TilingData &data = *context_->GetRawTilingData();
    std::string text;
    for (size_t i = 0; i < std::min(data.GetDataSize(), data.GetCapacity()) / sizeof(int32_t); i++)
        text += (i ? ", " : "") + std::to_string(static_cast<const int32_t *>(data.GetData())[i]);
    return text;
}

std::string TilingBaseClass::GetTilingContextDebugStr() const {
    std::string text;
    for (size_t i = 0; i < context_->GetComputeNodeInputNum(); i++)
        text += "input " + GetTensorDebugStr(context_->GetInputShape(i), context_->GetInputDesc(i)) + "; ";
    for (size_t i = 0; i < context_->GetComputeNodeOutputNum(); i++)
        text += "output " + GetTensorDebugStr(context_->GetOutputShape(i), context_->GetOutputDesc(i)) + "; ";
    return text;
}

std::string TilingBaseClass::GetTensorDebugStr(const gert::StorageShape *shape,
                                               const gert::CompileTimeTensorDesc *desc) const {
    if (!shape || !desc)
        return "absent";
    return ToString(desc->GetDataType()) + " " + ToString(shape->GetStorageShape()) + " " +
           ToString(desc->GetStorageFormat());
}

std::string TilingBaseClass::GetShapeDebugStr(const gert::Shape &shape) const {
    return ToString(shape);
}

} // namespace Ops::Base
