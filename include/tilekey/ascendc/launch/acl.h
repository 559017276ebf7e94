// The part of the vendor's runtime, ACL, that a program needs in order to launch: devices, contexts, streams,
// events and memory. All work is done by the time its call returns. A call that fails says why on stderr.
#ifndef TILEKEY_ASCENDC_LAUNCH_ACL_H
#define TILEKEY_ASCENDC_LAUNCH_ACL_H

#include <stddef.h>
#include <stdint.h>

#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))

using aclError = int;
using aclrtContext = void *;
using aclrtStream = void *;
using aclrtEvent = void *;
using aclFloat16 = uint16_t;

constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000,
                   ACL_ERROR_REPEAT_INITIALIZE = 100002, ACL_ERROR_RT_PARAM_INVALID = 107000,
                   ACL_ERROR_RT_INVALID_DEVICEID = 107001, ACL_ERROR_RT_CONTEXT_NULL = 107002,
                   ACL_ERROR_BAD_ALLOC = 200000, ACL_ERROR_RT_MEMORY_ALLOCATION = 207001,
                   ACL_ERROR_INTERNAL_ERROR = 500000, ACL_ERROR_FAILURE = 500001,
                   ACL_ERROR_RT_VECTOR_CORE_TIMEOUT = 507034, ACL_ERROR_RT_VECTOR_CORE_EXCEPTION = 507035;

// clang-format off
// The numbers are those of tk_dtype and tk_format.
enum aclDataType {
    ACL_DT_UNDEFINED = -1, ACL_FLOAT, ACL_FLOAT16, ACL_INT8, ACL_INT32, ACL_UINT8, ACL_INT16 = 6, ACL_UINT16,
    ACL_UINT32, ACL_INT64, ACL_UINT64, ACL_DOUBLE, ACL_BOOL, ACL_STRING, ACL_COMPLEX64 = 16, ACL_COMPLEX128,
    ACL_BF16 = 27, ACL_INT4 = 29, ACL_UINT1, ACL_COMPLEX32 = 33, ACL_HIFLOAT8, ACL_FLOAT8_E5M2,
    ACL_FLOAT8_E4M3FN, ACL_FLOAT8_E8M0, ACL_FLOAT6_E3M2, ACL_FLOAT6_E2M3, ACL_FLOAT4_E2M1, ACL_FLOAT4_E1M2
};
enum aclFormat {
    ACL_FORMAT_UNDEFINED = -1, ACL_FORMAT_NCHW, ACL_FORMAT_NHWC, ACL_FORMAT_ND, ACL_FORMAT_NC1HWC0,
    ACL_FORMAT_FRACTAL_Z, ACL_FORMAT_NC1HWC0_C04 = 12, ACL_FORMAT_HWCN = 16, ACL_FORMAT_NDHWC = 27,
    ACL_FORMAT_FRACTAL_NZ = 29, ACL_FORMAT_NCDHW, ACL_FORMAT_NDC1HWC0 = 32, ACL_FRACTAL_Z_3D,
    ACL_FORMAT_NC = 35, ACL_FORMAT_NCL = 47
};
enum aclrtMemMallocPolicy {
    ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY,
    ACL_MEM_MALLOC_HUGE_FIRST_P2P, ACL_MEM_MALLOC_HUGE_ONLY_P2P, ACL_MEM_MALLOC_NORMAL_ONLY_P2P,
    ACL_MEM_TYPE_LOW_BAND_WIDTH = 0x100, ACL_MEM_TYPE_HIGH_BAND_WIDTH = 0x1000
};
enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE,
    ACL_MEMCPY_DEFAULT
};
enum aclrtDevAttr {
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101, ACL_DEV_ATTR_CUBE_CORE_NUM, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201
};
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtLastErrLevel { ACL_RT_THREAD_LEVEL };
enum aclSysParamOpt { ACL_OPT_DETERMINISTIC };
// clang-format on

constexpr uint32_t ACL_EVENT_SYNC = 1, ACL_EVENT_TIME_LINE = 8;
constexpr uint32_t ACL_STREAM_FAST_LAUNCH = 1, ACL_STREAM_FAST_SYNC = 2;

// A program and its shared libraries must have one device between them, so they export its calls.
#pragma GCC visibility push(default)
extern "C" {

// ---- Devices. There are eight, which share one memory. ----

aclError aclInit(const char *config_path);
aclError aclFinalize();
aclError aclrtSetDevice(int32_t id);
aclError aclrtResetDevice(int32_t id);
aclError aclrtGetDevice(int32_t *id);
aclError aclrtGetDeviceCount(uint32_t *count);
aclError aclrtGetDeviceInfo(uint32_t id, aclrtDevAttr attribute, int64_t *value);
aclError aclrtGetRunMode(aclrtRunMode *mode);
const char *aclrtGetSocName();
aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value);
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value);

// Both give what last failed on this thread, and forget it.
const char *aclGetRecentErrMsg();
aclError aclrtGetLastError(aclrtLastErrLevel level);

// ---- Contexts, streams and events ----

aclError aclrtCreateContext(aclrtContext *context, int32_t id);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtGetCurrentContext(aclrtContext *context);

aclError aclrtCreateStream(aclrtStream *stream);
aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t priority, uint32_t flags);
aclError aclrtDestroyStream(aclrtStream stream);
aclError aclrtDestroyStreamForce(aclrtStream stream);

// Each fails if a kernel has failed since the last. Until then that stream's later launches are left out.
aclError aclrtSynchronizeStream(aclrtStream stream);
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t milliseconds);
aclError aclrtSynchronizeDevice();
aclError aclrtSynchronizeEvent(aclrtEvent event);

aclError aclrtCreateEvent(aclrtEvent *event);
aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t flags);
aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t flags);
aclError aclrtDestroyEvent(aclrtEvent event);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end);

// ---- Memory ----

aclError aclrtMalloc(void **address, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocAlign32(void **address, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtFree(void *address);
aclError aclrtMallocHost(void **address, size_t size);
aclError aclrtFreeHost(void *address);

aclError aclrtMemcpy(void *dst, size_t room, const void *src, size_t count, aclrtMemcpyKind kind);
aclError aclrtMemcpyAsync(void *dst, size_t room, const void *src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream);
aclError aclrtMemcpy2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width,
                       size_t height, aclrtMemcpyKind kind);
aclError aclrtMemset(void *dst, size_t room, int32_t value, size_t count);
aclError aclrtMemsetAsync(void *dst, size_t room, int32_t value, size_t count, aclrtStream stream);

// ---- Descriptions of data ----

float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);
size_t aclDataTypeSize(aclDataType dtype);

struct aclDataBuffer;
aclDataBuffer *aclCreateDataBuffer(void *data, size_t size);
aclError aclDestroyDataBuffer(const aclDataBuffer *buffer);
void *aclGetDataBufferAddr(const aclDataBuffer *buffer);
size_t aclGetDataBufferSizeV2(const aclDataBuffer *buffer);

struct aclTensorDesc;
aclTensorDesc *aclCreateTensorDesc(aclDataType dtype, int rank, const int64_t *dims, aclFormat format);
void aclDestroyTensorDesc(const aclTensorDesc *desc);
aclDataType aclGetTensorDescType(const aclTensorDesc *desc);
aclFormat aclGetTensorDescFormat(const aclTensorDesc *desc);
size_t aclGetTensorDescSize(const aclTensorDesc *desc);
size_t aclGetTensorDescElementCount(const aclTensorDesc *desc);
size_t aclGetTensorDescNumDims(const aclTensorDesc *desc);
aclError aclGetTensorDescDimV2(const aclTensorDesc *desc, size_t axis, int64_t *length);
}
#pragma GCC visibility pop

#endif
