// An operator's aclnn functions: the first plans a call of the imported operator, and the second launches it.
#include <tilekey/ascendc/launch/operator.h>

#include <memory>

#include "ascendc/launch/device.hpp"
#include "ascendc/launch/tensors.hpp"

struct aclOpExecutor {
    aclOpExecutor() = default;
    aclOpExecutor(const aclOpExecutor &) = delete;
    ~aclOpExecutor() {
        tk_plan_free(plan);
        for (tk_tensor *tensor : tensors)
            tk_tensor_free(tensor);
    }

    tk_plan *plan = nullptr;
    std::vector<tk_tensor *> tensors; // the inputs, and then the outputs
    uint64_t workspace_size = 0;
    bool is_repeatable = false;
};

namespace tilekey {

namespace {

std::map<const aclOpExecutor *, std::unique_ptr<aclOpExecutor>> &executors() {
    static auto *const live = new std::map<const aclOpExecutor *, std::unique_ptr<aclOpExecutor>>;
    return *live;
}

tk_status import(const char *folder, const char *name, tk_op **op, tk_error *error) {
    static auto *const imported = new std::map<std::pair<std::string, std::string>, tk_op *>;
    tk_op *&known = (*imported)[{folder, name ? name : ""}];
    tk_import_options options = device().program;
    options.name = name;
    tk_status status = known ? TK_OK : tk_import(folder, &options, &known, nullptr, error);
    *op = known;
    return status;
}

// The tensors of one call, by IR index.
class Operands {
public:
    Operands(const tk_op *op, std::initializer_list<Operand> given) : op_(op) {
        for (const Operand &operand : given)
            members_.push_back(operand.list     ? operand.list->members
                               : operand.tensor ? std::vector{operand.tensor}
                                                : std::vector<const aclTensor *>{});
    }

    // Adds each tensor to `executor`, and to `inputs` or `outputs`.
    tk_status bind(aclOpExecutor &executor, std::vector<tk_input> &inputs, std::vector<tk_input> &outputs,
                   tk_error *error) const {
        for (size_t i = 0; i < members_.size(); i++)
            for (const aclTensor *member : members_[i]) {
                const TensorContents &contents = *member->contents;
                const char *name = operand(i).name;
                bool is_input = i < tk_op_input_count(op_);
                tk_tensor *tensor = nullptr;
                tk_status status = contents.is_on_host && is_input
                                       ? copy(contents, dtype_for(i), &tensor, error)
                                       : wrap(contents, &tensor, error);
                if (tensor)
                    executor.tensors.push_back(tensor);
                if (status != TK_OK)
                    return tk_error_set(error, status, "%s: '%s': %s", tk_op_name(op_), name, error->message);
                (is_input ? inputs : outputs)
                    .push_back({name, tensor, is_input ? nullptr : tk_tensor_get_info(tensor)});
            }
        return TK_OK;
    }

private:
    const tk_operand &operand(size_t index) const {
        return *tk_op_operand(op_, device().platform->name, index);
    }

    bool fits_device_tensors(size_t signature) const {
        for (size_t i = 0; i < members_.size(); i++) {
            const TensorContents *first = members_[i].empty() ? nullptr : members_[i][0]->contents;
            if (first && !first->is_on_host && signature < operand(i).dtype_count &&
                operand(i).dtypes[signature] != first->info.dtype)
                return false;
        }
        return true;
    }

    // A scalar or an array keeps its dtype if some signature lets it, and else takes the first that fits.
    tk_dtype dtype_for(size_t index) const {
        tk_dtype own = members_[index][0]->contents->info.dtype, chosen = own;
        for (size_t signature = operand(index).dtype_count; signature-- > 0;)
            if (fits_device_tensors(signature) && (chosen = operand(index).dtypes[signature]) == own)
                break;
        return chosen;
    }

    static tk_status copy(const TensorContents &contents, tk_dtype dtype, tk_tensor **out, tk_error *error) {
        tk_tensor_info info = contents.info;
        info.dtype = dtype;
        tk_status status = tk_tensor_new(&info, nullptr, out, error);
        for (size_t i = 0; status == TK_OK && i < tk_tensor_count(*out); i++)
            status = tk_scalar_store(dtype, tk_tensor_data(*out), i,
                                     tk_scalar_load(contents.info.dtype, contents.values.data(), i), error);
        return status;
    }

    static tk_status wrap(const TensorContents &contents, tk_tensor **out, tk_error *error) {
        if (tk_shape_count(&contents.info.shape) == 0)
            return tk_tensor_new(&contents.info, nullptr, out, error);
        if (!contents.is_dense)
            return tk_error_set(error, TK_UNSUPPORTED,
                                "its strides are not those of a dense tensor; copy it to one");
        auto found = allocation_at(contents.data);
        if (found == device().allocations.end())
            return tk_error_set(error, TK_INVALID, "its data is not in memory from aclrtMalloc");
        size_t size = found->second.size, offset = std::min<size_t>(contents.data - found->first, size);
        return tk_tensor_wrap(&contents.info, contents.data, size - offset, nullptr, nullptr, nullptr, out,
                              error);
    }

    const tk_op *op_;
    std::vector<std::vector<const aclTensor *>> members_;
};

std::vector<tk_attr> name_attributes(const tk_op *op, std::initializer_list<Attribute> given) {
    std::vector<tk_attr> attrs;
    for (size_t i = 0; i < given.size(); i++)
        if (const Attribute &attribute = given.begin()[i]; attribute.is_given)
            attrs.emplace_back(attribute.value).name = tk_op_attr(op, i)->attr.name;
    return attrs;
}

tk_status plan(const tk_op *op, std::initializer_list<Operand> operands,
               std::initializer_list<Attribute> attributes, aclOpExecutor &executor, tk_error *error) {
    size_t count = attributes.size();
    if (operands.size() != tk_op_input_count(op) + tk_op_output_count(op) || tk_op_attr(op, count) ||
        (count > 0 && !tk_op_attr(op, count - 1)))
        return tk_error_set(error, TK_MISMATCH, "the OpDef of %s has changed; compile the program again",
                            tk_op_name(op));
    std::vector<tk_input> inputs, outputs;
    outputs.reserve(1); // null would mean that every optional output is present
    if (tk_status status = Operands(op, operands).bind(executor, inputs, outputs, error))
        return status;
    std::vector<tk_attr> attrs = name_attributes(op, attributes);
    tk_call call{sizeof call,
                 inputs.data(),
                 inputs.size(),
                 attrs.data(),
                 attrs.size(),
                 device().platform,
                 device().is_deterministic,
                 outputs.data(),
                 outputs.size(),
                 false,
                 TK_LOG_WARNINGS};
    tk_options options{sizeof options, nullptr, print_warning, nullptr};
    return tk_plan_new(op, &call, &options, &executor.plan, error);
}

aclnnStatus refuse_executor(const char *call) {
    return fail_call(
        ACLNN_ERR_PARAM_INVALID,
        "%s: the executor has been launched or destroyed; get another, or make it repeatable first", call);
}

} // namespace

Attribute::Attribute(const aclTensor *array) : is_given(array) {
    if (!array)
        return;
    const TensorContents &contents = *array->contents;
    value.count = tk_shape_count(&contents.info.shape);
    const void *values = contents.values.data();
    if (contents.info.dtype == TK_INT64)
        value.kind = TK_ATTR_LIST_INT, value.integers = static_cast<const int64_t *>(values);
    else if (contents.info.dtype == TK_FLOAT32)
        value.kind = TK_ATTR_LIST_FLOAT, value.reals = static_cast<const float *>(values);
    else
        value.kind = TK_ATTR_LIST_BOOL, value.booleans = static_cast<const bool *>(values);
}

aclnnStatus plan_operator(const char *folder, const char *name, std::initializer_list<Operand> operands,
                          std::initializer_list<Attribute> attributes, uint64_t *workspace_size,
                          aclOpExecutor **executor) {
    if (!workspace_size || !executor)
        return fail_call(ACLNN_ERR_PARAM_NULLPTR,
                         "GetWorkspaceSize needs places for the size and the executor");
    LockedDevice locked;
    tk_op *op;
    tk_error error;
    auto made = std::make_unique<aclOpExecutor>();
    if (import(folder, name, &op, &error) != TK_OK)
        return fail_call(ACLNN_ERR_INNER, "%s", error.message);
    if (plan(op, operands, attributes, *made, &error) != TK_OK)
        return fail_call(ACLNN_ERR_PARAM_INVALID, "%s", error.message);
    size_t count;
    const size_t *sizes = tk_tiling_workspaces(tk_plan_tiling(made->plan), &count);
    for (size_t i = 0; i < count; i++)
        made->workspace_size += sizes[i];
    *workspace_size = made->workspace_size;
    *executor = made.get();
    executors()[*executor] = std::move(made);
    return ACLNN_SUCCESS;
}

// The launch has a workspace of its own, which checked mode knows. The program's is only judged.
aclnnStatus launch_operator(void *workspace, uint64_t workspace_size, aclOpExecutor *executor,
                            aclrtStream stream) {
    LockedDevice locked;
    if (!executors().count(executor))
        return refuse_executor("aclnn");
    const char *name = tk_op_name(tk_plan_tiling(executor->plan)->op);
    if (executor->workspace_size > (workspace ? workspace_size : 0))
        return fail_call(ACLNN_ERR_PARAM_INVALID, "aclnn%s: it needs a workspace of %zu bytes, but got %zu",
                         name, size_t{executor->workspace_size}, size_t{workspace ? workspace_size : 0});
    run_guarded(name, {}, stream,
                [&](tk_runtime *runtime, const tk_launch_options &options, tk_error *error) {
                    return tk_launch(runtime, executor->plan, executor->tensors.data(),
                                     executor->tensors.size(), &options, error);
                });
    if (!executor->is_repeatable)
        executors().erase(executor);
    return ACLNN_SUCCESS;
}

} // namespace tilekey

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor *executor) {
    tilekey::LockedDevice locked;
    if (!tilekey::executors().count(executor))
        return tilekey::refuse_executor(__func__);
    executor->is_repeatable = true;
    return ACLNN_SUCCESS;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor) {
    tilekey::LockedDevice locked;
    return tilekey::executors().erase(executor) ? ACLNN_SUCCESS : tilekey::refuse_executor(__func__);
}
