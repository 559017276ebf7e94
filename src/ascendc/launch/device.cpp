// The device, and ACL's calls on devices, contexts, streams and events.
#include "ascendc/launch/device.hpp"

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <utility>

#include <tilekey/ascendc/launch/settings.h>

#include "ascendc/chip_figures.hpp"

namespace tilekey {

namespace {

constexpr int32_t DEVICE_COUNT = 8;

thread_local aclError last_error;
thread_local std::string last_message;
thread_local aclrtContext current_context;

// A program's own code is trusted, as on a host with a device. Only a launch's process has a trap.
void tell_trap(void *, tk_watch_event event, const char *text) {
    if (device().is_launch)
        tk_trap_tell(nullptr, event, text);
}

Device *open_device() {
    auto *made = new Device{};
    made->platform = tk_platform_default();
    made->program.struct_size = sizeof made->program;
    made->program.on_diagnostic = print_warning;
    made->program.watcher.tell = tell_trap;
    made->handles[nullptr] = {Handle::STREAM};
    if (&settings) {
        tk_platform_find(settings.platform, &made->platform, nullptr);
        made->program.checkouts = settings.checkouts;
        while (settings.checkouts[made->program.checkout_count])
            made->program.checkout_count++;
    }
    made->program.platform = made->platform;
    return made;
}

// No number is used twice, so a handle that was destroyed is never taken for a newer one.
aclError create(void **handle, const Handle &contents) {
    static uintptr_t count;
    LockedDevice locked;
    *handle = reinterpret_cast<void *>(++count * 16); // NOLINT(performance-no-int-to-ptr)
    locked->handles[*handle] = contents;
    return ACL_SUCCESS;
}

aclError synchronise(Handle &stream) {
    aclError fault = std::exchange(stream.fault, ACL_SUCCESS);
    return fault ? last_error = fault : fault;
}

aclError destroy(const char *call, void *handle, Handle::Kind kind) {
    LockedDevice locked;
    if (!handle)
        return fail_call(ACL_ERROR_INVALID_PARAM, "%s: the handle is null", call);
    Handle *found = find_handle(call, handle, kind);
    aclError status = found ? synchronise(*found) : ACL_ERROR_RT_PARAM_INVALID;
    if (found)
        locked->handles.erase(handle);
    return status;
}

aclError check_device(const char *call, int64_t id) {
    if (id >= 0 && id < DEVICE_COUNT)
        return ACL_SUCCESS;
    return fail_call(ACL_ERROR_RT_INVALID_DEVICEID, "%s: there is no device %lld, only 0 to %d", call,
                     static_cast<long long>(id), DEVICE_COUNT - 1);
}

} // namespace

Device &device() {
    static Device *const only = open_device();
    return *only;
}

fe::PlatFormInfos *program_figures() {
    const tk_platform *chip = device().platform;
    static fe::PlatFormInfos figures =
        chip_figures(*chip, tk_platform_short_soc(chip), tk_platform_npu_arch(chip));
    return &figures;
}

aclError keep_error(aclError code, const std::string &message) {
    last_message = message;
    return last_error = code;
}

aclError fail_call(aclError code, const char *format, ...) {
    char message[sizeof(tk_error::message)];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    print_line(std::string("tilekey: error: ") + message);
    return keep_error(code, message);
}

Handle *find_handle(const char *call, void *handle, Handle::Kind kind) {
    static constexpr const char *names[] = {"context", "stream", "event"};
    auto found = device().handles.find(handle);
    if (found != device().handles.end() && found->second.kind == kind)
        return &found->second;
    fail_call(ACL_ERROR_RT_PARAM_INVALID, "%s: the %s was never created, or has been destroyed", call,
              names[kind]);
    return nullptr;
}

} // namespace tilekey

using namespace tilekey;

// ---- Devices ----

static bool is_initialised;

aclError aclInit(const char *) {
    LockedDevice locked;
    return std::exchange(is_initialised, true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize() {
    LockedDevice locked;
    is_initialised = false;
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t id) {
    static aclrtContext defaults[DEVICE_COUNT];
    LockedDevice locked;
    if (aclError status = check_device(__func__, id))
        return status;
    if (!locked->handles.count(defaults[id]) || !defaults[id])
        create(&defaults[id], {Handle::CONTEXT, id});
    current_context = defaults[id];
    return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t id) {
    return check_device(__func__, id);
}

aclError aclrtGetDevice(int32_t *id) {
    TK_NEEDS(id);
    LockedDevice locked;
    if (!current_context || !locked->handles.count(current_context))
        return ACL_ERROR_RT_CONTEXT_NULL;
    *id = locked->handles[current_context].device_id;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceCount(uint32_t *count) {
    TK_NEEDS(count);
    *count = DEVICE_COUNT;
    return ACL_SUCCESS;
}

aclError aclrtGetDeviceInfo(uint32_t id, aclrtDevAttr attribute, int64_t *value) {
    TK_NEEDS(value);
    const tk_platform *chip = device().platform;
    *value = attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM ? chip->vector_cores : chip->cube_cores;
    return check_device(__func__, id);
}

aclError aclrtGetRunMode(aclrtRunMode *mode) {
    TK_NEEDS(mode);
    *mode = ACL_HOST;
    return ACL_SUCCESS;
}

const char *aclrtGetSocName() {
    return device().platform->name;
}

aclError aclrtSetSysParamOpt(aclSysParamOpt, int64_t value) {
    LockedDevice()->is_deterministic = value != 0;
    return ACL_SUCCESS;
}

aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value) {
    return aclrtSetSysParamOpt(option, value);
}

const char *aclGetRecentErrMsg() {
    static thread_local std::string given;
    given = std::exchange(last_message, "");
    return given.empty() ? nullptr : given.c_str();
}

aclError aclrtGetLastError(aclrtLastErrLevel) {
    return std::exchange(last_error, ACL_SUCCESS);
}

// ---- Contexts ----

aclError aclrtCreateContext(aclrtContext *context, int32_t id) {
    TK_NEEDS(context);
    if (aclError status = check_device(__func__, id))
        return status;
    create(context, {Handle::CONTEXT, id});
    return aclrtSetCurrentContext(*context);
}

aclError aclrtDestroyContext(aclrtContext context) {
    return destroy(__func__, context, Handle::CONTEXT);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
    LockedDevice locked;
    if (!find_handle(__func__, context, Handle::CONTEXT))
        return ACL_ERROR_RT_PARAM_INVALID;
    current_context = context;
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext *context) {
    TK_NEEDS(context);
    *context = current_context;
    return current_context ? ACL_SUCCESS : ACL_ERROR_RT_CONTEXT_NULL;
}

// ---- Streams ----

aclError aclrtCreateStream(aclrtStream *stream) {
    TK_NEEDS(stream);
    return create(stream, {Handle::STREAM});
}

aclError aclrtCreateStreamWithConfig(aclrtStream *stream, uint32_t, uint32_t) {
    return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
    return destroy(__func__, stream, Handle::STREAM);
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
    return destroy(__func__, stream, Handle::STREAM);
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
    LockedDevice locked;
    Handle *found = find_handle(__func__, stream, Handle::STREAM);
    return found ? synchronise(*found) : ACL_ERROR_RT_PARAM_INVALID;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
    return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
    LockedDevice locked;
    aclError status = ACL_SUCCESS;
    for (auto &[handle, contents] : locked->handles)
        status = std::max(status, synchronise(contents));
    return status;
}

// ---- Events ----

aclError aclrtCreateEvent(aclrtEvent *event) {
    TK_NEEDS(event);
    return create(event, {Handle::EVENT});
}

aclError aclrtCreateEventWithFlag(aclrtEvent *event, uint32_t) {
    return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent *event, uint32_t) {
    return aclrtCreateEvent(event);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    return destroy(__func__, event, Handle::EVENT);
}

// Gives `work` an event and a stream, if both are live.
template <typename Work>
static aclError with_event(const char *call, aclrtEvent event, aclrtStream stream, Work work) {
    LockedDevice locked;
    Handle *its_event = find_handle(call, event, Handle::EVENT);
    Handle *its_stream = its_event ? find_handle(call, stream, Handle::STREAM) : nullptr;
    if (!its_stream)
        return ACL_ERROR_RT_PARAM_INVALID;
    work(*its_event, *its_stream);
    return ACL_SUCCESS;
}

// The stream that the event was recorded on, if that is still there.
static Handle *stream_of(const Handle &event) {
    auto found = device().handles.find(event.stream);
    return event.milliseconds != 0 && found != device().handles.end() ? &found->second : nullptr;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    std::chrono::duration<double, std::milli> now = std::chrono::steady_clock::now().time_since_epoch();
    return with_event(__func__, event, stream, [&](Handle &recorded, Handle &) {
        recorded.stream = stream;
        recorded.milliseconds = now.count();
    });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
    return with_event(__func__, event, stream, [](Handle &recorded, Handle &) { recorded.milliseconds = 0; });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
    return with_event(__func__, event, stream, [](Handle &recorded, Handle &waiting) {
        if (const Handle *awaited = stream_of(recorded); awaited && !waiting.fault)
            waiting.fault = awaited->fault;
    });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
    LockedDevice locked;
    const Handle *found = find_handle(__func__, event, Handle::EVENT);
    if (!found)
        return ACL_ERROR_RT_PARAM_INVALID;
    return stream_of(*found) ? synchronise(*stream_of(*found)) : ACL_SUCCESS;
}

aclError aclrtEventElapsedTime(float *milliseconds, aclrtEvent start, aclrtEvent end) {
    TK_NEEDS(milliseconds);
    LockedDevice locked;
    const Handle *first = find_handle(__func__, start, Handle::EVENT);
    const Handle *last = first ? find_handle(__func__, end, Handle::EVENT) : nullptr;
    if (!last)
        return ACL_ERROR_RT_PARAM_INVALID;
    if (first->milliseconds == 0 || last->milliseconds == 0)
        return fail_call(ACL_ERROR_RT_PARAM_INVALID, "%s: record both events first", __func__);
    *milliseconds = static_cast<float>(last->milliseconds - first->milliseconds);
    return ACL_SUCCESS;
}
