// The device's memory, and ACL's calls on it.
#include <cstdlib>
#include <cstring>

#include <sys/mman.h>
#include <unistd.h>

#include "ascendc/launch/device.hpp"

namespace tilekey {

namespace {

size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

// The device allocates whole blocks, and one more.
size_t with_slack(size_t size) {
    return round_up(size, TK_BLOCK_BYTES) + TK_BLOCK_BYTES;
}

// A page that nothing may touch follows, to stop a plain pointer that runs on.
size_t mapped_size(size_t size) {
    return round_up(with_slack(size), getpagesize()) + getpagesize();
}

// As the vendor's runtime does, this goes by the address, whatever kind of copy the program names.
aclError check_range(const char *call, const char *name, const void *address, size_t count, bool is_written) {
    auto found = allocation_at(address);
    if (!address)
        return fail_call(ACL_ERROR_INVALID_PARAM, "%s: '%s' is null", call, name);
    if (found == device().allocations.end())
        return ACL_SUCCESS;
    size_t offset = static_cast<const char *>(address) - found->first, size = found->second.size;
    if (count > with_slack(size) - offset)
        return fail_call(ACL_ERROR_RT_PARAM_INVALID,
                         "%s: '%s' is at byte %zu of an allocation of %zu, so it has no room for %zu", call,
                         name, offset, size, count);
    found->second.is_new &= !is_written;
    return ACL_SUCCESS;
}

aclError check_destination(const char *call, void *dst, size_t room, size_t count) {
    if (count > room)
        return fail_call(ACL_ERROR_INVALID_PARAM,
                         "%s: %zu bytes do not fit in the %zu that 'dst' is said to have", call, count, room);
    return check_range(call, "dst", dst, count, true);
}

aclError check_stream(const char *call, aclrtStream stream) {
    LockedDevice locked;
    return find_handle(call, stream, Handle::STREAM) ? ACL_SUCCESS : ACL_ERROR_RT_PARAM_INVALID;
}

} // namespace

void *allocate(size_t size, bool is_new) {
    if (size > PTRDIFF_MAX)
        return nullptr;
    size_t length = mapped_size(size);
    void *address = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED)
        return nullptr;
    mprotect(static_cast<char *>(address) + length - getpagesize(), getpagesize(), PROT_NONE);
    LockedDevice()->allocations[static_cast<char *>(address)] = {size, is_new};
    return address;
}

bool deallocate(void *address) {
    LockedDevice locked;
    auto found = locked->allocations.find(static_cast<char *>(address));
    if (found == locked->allocations.end())
        return false;
    munmap(address, mapped_size(found->second.size));
    locked->allocations.erase(found);
    return true;
}

Device::Allocations::iterator allocation_at(const void *address) {
    Device::Allocations &all = device().allocations;
    auto found = all.upper_bound(static_cast<const char *>(address));
    if (found == all.begin())
        return all.end();
    --found;
    size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(found->first);
    return offset < with_slack(found->second.size) ? found : all.end();
}

} // namespace tilekey

using namespace tilekey;

static aclError judge_allocation(const char *call, const void *address, size_t size) {
    if (size == 0)
        return fail_call(ACL_ERROR_INVALID_PARAM, "%s: the size is 0", call);
    return address
               ? ACL_SUCCESS
               : fail_call(ACL_ERROR_RT_MEMORY_ALLOCATION, "%s: there is no room for %zu bytes", call, size);
}

aclError aclrtMalloc(void **address, size_t size, aclrtMemMallocPolicy) {
    TK_NEEDS(address);
    *address = size ? allocate(size, true) : nullptr;
    return judge_allocation(__func__, *address, size);
}

aclError aclrtMallocAlign32(void **address, size_t size, aclrtMemMallocPolicy policy) {
    return aclrtMalloc(address, size, policy);
}

aclError aclrtFree(void *address) {
    if (!address)
        return ACL_ERROR_INVALID_PARAM; // programs free what they may not have allocated, so this is quiet
    if (!deallocate(address))
        return fail_call(ACL_ERROR_RT_PARAM_INVALID, "%s: %p is not from aclrtMalloc, or was freed", __func__,
                         address);
    return ACL_SUCCESS;
}

aclError aclrtMallocHost(void **address, size_t size) {
    TK_NEEDS(address);
    *address = size && size <= PTRDIFF_MAX ? std::aligned_alloc(64, round_up(size, 64)) : nullptr;
    if (*address)
        std::memset(*address, 0,
                    size); // the vendor's pages come fresh from the system, and programs count on it
    return judge_allocation(__func__, *address, size);
}

aclError aclrtFreeHost(void *address) {
    LockedDevice locked;
    if (allocation_at(address) != locked->allocations.end())
        return fail_call(ACL_ERROR_RT_PARAM_INVALID, "%s: %p is device memory; use aclrtFree", __func__,
                         address);
    std::free(address);
    return address ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError aclrtMemcpy(void *dst, size_t room, const void *src, size_t count, aclrtMemcpyKind) {
    if (count == 0)
        return ACL_SUCCESS;
    LockedDevice locked;
    aclError status = check_range(__func__, "src", src, count, false);
    if (!status && !(status = check_destination(__func__, dst, room, count)))
        std::memmove(dst, src, count);
    return status;
}

aclError aclrtMemcpyAsync(void *dst, size_t room, const void *src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
    aclError status = check_stream(__func__, stream);
    return status ? status : aclrtMemcpy(dst, room, src, count, kind);
}

aclError aclrtMemcpy2d(void *dst, size_t dst_pitch, const void *src, size_t src_pitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
    aclError status = ACL_SUCCESS;
    for (size_t row = 0; !status && row < height; row++)
        status = aclrtMemcpy(static_cast<char *>(dst) + row * dst_pitch, dst_pitch,
                             static_cast<const char *>(src) + row * src_pitch, width, kind);
    return status;
}

aclError aclrtMemset(void *dst, size_t room, int32_t value, size_t count) {
    LockedDevice locked;
    aclError status = check_destination(__func__, dst, room, count);
    if (!status)
        std::memset(dst, value, count);
    return status;
}

aclError aclrtMemsetAsync(void *dst, size_t room, int32_t value, size_t count, aclrtStream stream) {
    aclError status = check_stream(__func__, stream);
    return status ? status : aclrtMemset(dst, room, value, count);
}
