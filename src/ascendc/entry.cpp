// A host module's entry: it turns the library's plain calls into contexts, and runs the operator's functions.
// No exception gets past it, unless a watcher is there to hear of it.
#include <algorithm>
#include <stdexcept>

#include <tilekey/ascendc/host/log.h>
#include <tilekey/ascendc/host/shape_utils.h>

#include "ascendc/chip_figures.hpp"
#include "ascendc/operator.hpp"
#include "ascendc/watch.hpp"

namespace tilekey {
namespace {

// Operators clear the whole buffer, so each byte of it costs time in every plan. Real structs stay under 32
// KiB.
constexpr size_t DATA_CAPACITY = 64 * 1024;
constexpr size_t WORKSPACE_CAPACITY = 16;

// The log and the chip, for as long as the operator's code runs.
class Surroundings : Log {
public:
    explicit Surroundings(const tk_host_setting &setting)
        : Log(setting.least_level),
          platform(chip_figures(*setting.platform, setting.short_soc, setting.npu_arch)), setting_(setting),
          current_(platform) {}

    fe::PlatFormInfos platform;

private:
    void write(int level, const char *file, int line, const char *text) override {
        setting_.log(setting_.context, static_cast<tk_host_level>(std::min(level, DLOG_ERROR)),
                     {file, static_cast<uint32_t>(line), 0}, text);
    }

    const tk_host_setting &setting_;
    CurrentPlatform current_;
};

// `work` takes the platform, and says whether the operator agreed.
template <typename Work>
tk_host_outcome run_guarded(const tk_host_setting &setting, Work work) {
    auto run = [&] {
        Surroundings surroundings(setting);
        return work(surroundings.platform) ? TK_HOST_DONE : TK_HOST_REFUSED;
    };
    if (setting.watcher.tell) {
        Watch watch(setting.watcher);
        return run();
    }
    const char *cause = "throws an exception";
    char text[1024];
    try {
        return run();
    } catch (const std::exception &exception) {
        std::snprintf(text, sizeof text, "%s: %s", cause, exception.what());
        cause = text;
    } catch (...) {
    }
    setting.log(setting.context, TK_HOST_ERROR, {}, cause);
    return TK_HOST_BROKE;
}

// ---- The node ----

void copy_shape(const tk_shape &from, gert::Shape &to) {
    to.SetDimNum(from.rank);
    std::copy_n(from.dims, from.rank, &to[0]);
}

gert::Tensor tensor_of(const tk_host_tensor &given) {
    const tk_tensor_info &info = given.info;
    gert::StorageShape shape;
    copy_shape(info.origin_shape, shape.MutableOriginShape());
    copy_shape(info.shape, shape.MutableStorageShape());
    gert::StorageFormat format(static_cast<ge::Format>(info.origin_format),
                               static_cast<ge::Format>(info.format), {});
    return {shape, format, given.data ? gert::kOnHost : gert::kOnDeviceHbm,
            static_cast<ge::DataType>(info.dtype), const_cast<void *>(given.data)};
}

struct Node : gert::ComputeNodeInfo {
    Node(const tk_op_desc &prototype, const tk_host_call &call) {
        type = name = prototype.name;
        for (size_t i = 0; i < prototype.input_count + prototype.output_count; i++) {
            Ports &ports = i < prototype.input_count ? inputs : outputs;
            ports.declare(call.counts[i]);
            for (size_t member = 0; member < call.counts[i]; member++)
                ports.tensors.push_back(&tensors.emplace_back(tensor_of(call.tensors[tensors.size()])));
        }
        for (size_t i = 0; i < prototype.attr_count; i++)
            attrs.append(call.attrs[i]);
    }

    std::list<gert::Tensor> tensors;
};

// ---- Inference ----

bool is_unsettled(const gert::Tensor *output) {
    return Ops::Base::IsUnknownShape(output->GetOriginShape()) ||
           Ops::Base::IsUnknownRank(output->GetOriginShape());
}

// An output whose shape depends on the data is allocated at its upper bound.
bool bound_shapes(const Implementation &functions, Node &node) {
    std::list<gert::Tensor> inferred = node.tensors, least = node.tensors;
    std::vector<gert::Tensor *> lower_bounds;
    for (gert::Tensor &tensor : least)
        lower_bounds.push_back(&tensor);
    gert::InferShapeRangeContext context(node, lower_bounds);
    if (functions.infer_shape_range(&context) != ge::GRAPH_SUCCESS)
        return false;

    auto before = std::next(inferred.begin(), static_cast<ptrdiff_t>(node.GetInputsNum()));
    for (size_t i = 0; i < node.GetOutputsNum(); i++, ++before) {
        const gert::Shape *most = context.GetOutputShapeRange(i)->GetMax();
        node.outputs.at(i)->MutableOriginShape() =
            most && is_unsettled(&*before) ? *most : before->GetOriginShape();
    }
    return true;
}

bool run_inference(const Implementation &functions, Node &node) {
    gert::InferDataTypeContext dtypes(node);
    if (functions.infer_datatype && functions.infer_datatype(&dtypes) != ge::GRAPH_SUCCESS)
        return false;
    gert::InferShapeContext shapes(node);
    if (functions.infer_shape && functions.infer_shape(&shapes) != ge::GRAPH_SUCCESS)
        return false;
    const std::vector<gert::Tensor *> &outputs = node.outputs.tensors;
    return !functions.infer_shape_range || std::none_of(outputs.begin(), outputs.end(), is_unsettled) ||
           bound_shapes(functions, node);
}

tk_host_outcome infer(const tk_host_operator *host, const tk_host_call *call) {
    return run_guarded(call->setting, [&](fe::PlatFormInfos &) {
        Node node(host->prototype, *call);
        if (!run_inference(static_cast<const HostOperator *>(host)->functions, node))
            return false;
        for (size_t i = 0; i < node.GetOutputsNum(); i++) {
            const gert::Shape &shape = node.outputs.at(i)->GetOriginShape();
            tk_tensor_info &info = call->tensors[node.GetInputsNum() + i].info;
            info.dtype = static_cast<tk_dtype>(node.outputs.at(i)->GetDataType());
            info.origin_shape.rank = shape.GetDimNum();
            std::copy_n(&shape[0], TK_SHAPE_MAX_RANK, info.origin_shape.dims);
        }
        return true;
    });
}

// ---- Tiling ----

using CompileInfo = std::unique_ptr<void, void (*)(void *)>;

bool parse(const Implementation &functions, const Node &node, fe::PlatFormInfos &platform,
           CompileInfo &info) {
    if (!functions.compile_info_creator)
        return true;
    info.reset(functions.compile_info_creator());
    // An Ascend C operator has no compiler's JSON to parse.
    gert::TilingParseContext context(node, &platform, "{}", info.get());
    return !functions.tiling_parse || functions.tiling_parse(&context) == ge::GRAPH_SUCCESS;
}

tk_host_outcome tile(const tk_host_operator *host, const tk_host_call *call, tk_host_tiling_fn *take) {
    const Implementation &functions = static_cast<const HostOperator *>(host)->functions;
    return run_guarded(call->setting, [&](fe::PlatFormInfos &platform) {
        Node node(host->prototype, *call);
        CompileInfo info(nullptr, functions.compile_info_deleter);
        if (!parse(functions, node, platform, info))
            return false;

        auto data_block =
            gert::TilingData::CreateCap(std::max(DATA_CAPACITY, functions.max_tiling_data_size));
        auto workspace_block = gert::ContinuousVector::Create<size_t>(WORKSPACE_CAPACITY);
        auto *data = reinterpret_cast<gert::TilingData *>(data_block.get());
        auto *workspaces = reinterpret_cast<gert::ContinuousVector *>(workspace_block.get());
        gert::TilingContext context(
            node, {&platform, info.get(), data, workspaces, call->deterministic, call->deterministic});
        if (functions.tiling(&context) != ge::GRAPH_SUCCESS)
            return false;

        std::string data_type = context.data_type();
        tk_host_tiling result = {
            context.GetTilingKey(),    context.GetBlockDim(),
            context.GetScheduleMode(), static_cast<const size_t *>(workspaces->GetData()),
            workspaces->GetSize(),     data->GetData(),
            data->GetDataSize(),       data->GetCapacity(),
            data_type.c_str()};
        take(call->setting.context, &result);
        return true;
    });
}

// ---- Operators ----

const char *type_at(size_t index) {
    return index < registries().defs.size() ? registries().defs[index].type : nullptr;
}

tk_host_operator *open_operator(size_t index, const char *config, const tk_host_setting *setting) {
    HostOperator *opened = nullptr;
    run_guarded(*setting, [&](fe::PlatFormInfos &) {
        ops::OpDef def = registries().defs[index].make(type_at(index));
        auto host = std::make_unique<HostOperator>();
        host->functions = functions_of(def);
        host->infers_shapes = host->functions.infer_shape;
        host->tiles = host->functions.tiling;
        describe_prototype(def, config, *host);
        describe_structs(def.declared.type, *host);
        opened = host.release();
        return true;
    });
    return opened;
}

void close_operator(tk_host_operator *host) {
    delete static_cast<HostOperator *>(host);
}

} // namespace
} // namespace tilekey

const tk_host_module tilekey_host_module = {TK_HOST_BRIDGE_VERSION,  tilekey::type_at, tilekey::open_operator,
                                            tilekey::close_operator, tilekey::infer,   tilekey::tile};
