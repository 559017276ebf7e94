// What an operator's aclnn functions take: tensors, lists of them, and scalars and arrays on the host.
#ifndef TILEKEY_ASCENDC_LAUNCH_ACLNN_H
#define TILEKEY_ASCENDC_LAUNCH_ACLNN_H

#include <tilekey/ascendc/launch/acl.h>

namespace tilekey {
struct TensorContents;
}

using aclnnStatus = int32_t;

constexpr aclnnStatus OK = 0;
#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000

// An OpDef may ask for an input as a scalar or an array. Each of those is a tensor here, so any input takes
// it.
struct aclTensor {
    tilekey::TensorContents *contents;
};
struct aclScalar : aclTensor {};
struct aclScalarList : aclTensor {};
struct aclIntArray : aclTensor {};
struct aclFloatArray : aclTensor {};
struct aclBoolArray : aclTensor {};
struct aclTensorList;
struct aclOpExecutor;

#pragma GCC visibility push(default)
extern "C" {

aclnnStatus aclnnInit(const char *config_path);
aclnnStatus aclnnFinalize();

// An operator takes only a tensor whose strides are those of a dense one.
aclTensor *aclCreateTensor(const int64_t *dims, uint64_t rank, aclDataType dtype, const int64_t *strides,
                           int64_t offset, aclFormat format, const int64_t *storage_dims,
                           uint64_t storage_rank, void *data);
aclScalar *aclCreateScalar(void *value, aclDataType dtype);
aclIntArray *aclCreateIntArray(const int64_t *values, uint64_t count);
aclFloatArray *aclCreateFloatArray(const float *values, uint64_t count);
aclBoolArray *aclCreateBoolArray(const bool *values, uint64_t count);

// Destroying a list destroys its members.
aclTensorList *aclCreateTensorList(const aclTensor *const *members, uint64_t count);
aclScalarList *aclCreateScalarList(const aclScalar *const *members, uint64_t count);

aclnnStatus aclDestroyTensor(const aclTensor *tensor);
aclnnStatus aclDestroyScalar(const aclScalar *scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray *array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray *array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray *array);
aclnnStatus aclDestroyTensorList(const aclTensorList *list);
aclnnStatus aclDestroyScalarList(const aclScalarList *list);

// The caller frees `*dims` with delete[].
aclnnStatus aclGetViewShape(const aclTensor *tensor, int64_t **dims, uint64_t *rank);
aclnnStatus aclGetDataType(const aclTensor *tensor, aclDataType *dtype);
aclnnStatus aclGetFormat(const aclTensor *tensor, aclFormat *format);
aclnnStatus aclGetTensorListSize(const aclTensorList *list, uint64_t *count);

// An executor serves one launch, unless it is made repeatable. It must then be destroyed.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor *executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor *executor);
}
#pragma GCC visibility pop

#endif
