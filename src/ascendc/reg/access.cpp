#include "ascendc/reg/access.hpp"

#include <algorithm>

#include <tilekey/ascendc/reg/aligned.h>
#include <tilekey/ascendc/reg/scope.h>

#include "ascendc/kernel/calling.hpp"

namespace tilekey::reg {

void announce(tk_vector_event event) {
    if (block().is_observed)
        tk_register_event(TK_CALLERS_CORE(), event);
}

bool Access::read(void *to, tk_stain *stains, const void *address, size_t size) const {
    Block &running = block();
    if (!running.is_observed && is_direct(address, size)) {
        std::memcpy(to, address, size);
        return false;
    }
    const tk_register_access access{call, holder, base, address, size, alignment, dtype};
    bool is_stained = tk_register_load(core_at(caller), &access, stains);
    stop_if_failed(running.core);
    tk_view local = tk_unified_buffer(running.core);
    if (!running.is_observed)
        running.registers.unobserved_local = local;
    size_t present = std::min(
        size, size_t(static_cast<char *>(local.data) + local.size - static_cast<const char *>(address)));
    std::memcpy(to, address, present);
    if (present < size)
        std::memset(static_cast<char *>(to) + present, 0, size - present);
    return is_stained;
}

void Access::write(void *address, const void *from, const tk_stain *stains, size_t size,
                   const uint8_t *active) const {
    Block &running = block();
    if (running.is_observed || !is_direct(address, size)) {
        const tk_register_access access{call, holder, base, address, size, alignment, dtype};
        tk_register_store(core_at(caller), &access, active, stains);
        stop_if_failed(running.core);
        if (!running.is_observed)
            running.registers.unobserved_local = tk_unified_buffer(running.core);
    }
    if (!active) {
        std::memcpy(address, from, size);
        return;
    }
    auto *to = static_cast<uint8_t *>(address);
    for (size_t i = 0; i < size; i++)
        to[i] = active[i] ? static_cast<const uint8_t *>(from)[i] : to[i];
}

void Access::read(Flat &to, size_t start, const void *address, size_t size) const {
    tk_stain stains[Flat::CAPACITY];
    if (!read(to.values + start, stains, address, size))
        return;
    if (!std::exchange(to.is_stained, true))
        std::memset(to.sources, 0, to.size);
    for (size_t i = 0; i < size; i++)
        to.sources[start + i] = stains[i].source;
}

// A byte that a bit of garbage may or may not have written is garbage.
void Access::write(void *address, const Flat &from, size_t start, size_t size, const Flat *active) const {
    tk_stain stains[Flat::CAPACITY];
    if (!active)
        return write(address, from.values + start, stains_of(from, start, size, stains), size);
    const uint8_t *first = active->values + start, *end = first + size;
    while (end - first >= 8 && active->word_at(size_t(end - active->values) / 8 - 1, 8) == 0 &&
           (end - active->values) % 8 == 0)
        end -= 8;
    while (first < end && !end[-1])
        end--;
    while (first < end && !*first)
        first++;
    size_t at = first - active->values, length = end - first;
    if (length == 0)
        return;
    const tk_stain *found = stains_of(from, at, length, stains);
    if (active->source_in(at, length)) {
        Flat doubtful = chosen(*active, from, from);
        found = stains_of(doubtful, at, length, stains);
    }
    write(bytes_on(address, ptrdiff_t(at - start)), from.values + at, found, length,
          std::memchr(first, 0, length) ? first : nullptr);
}

void Access::refuse_index(uint8_t source) const {
    if (source == 0)
        return;
    tk_register_refuse_offset(core_at(caller), call, source);
    stop_if_failed(core());
}

const tk_stain *stains_of(const Flat &flat, size_t start, size_t size, tk_stain *stains) {
    if (!flat.source_in(start, size))
        return nullptr;
    for (size_t i = 0; i < size; i++) {
        uint8_t source = flat.sources[start + i];
        stains[i] = {source ? uint8_t{UINT8_MAX} : uint8_t{0}, source};
    }
    return stains;
}

MaskBytes::MaskBytes(const Mask &mask, size_t ratio) : size(BYTES / 8 / ratio) {
    Flat bits = zeros(BYTES);
    bits.place(0, picked(flat_of(mask), 1, ratio), 0, BYTES / ratio);
    Mask kept = mask_of(bits);
    std::memcpy(values, kept.bits, sizeof values);
    for (size_t i = 0; i < size; i++) {
        auto garbage = static_cast<uint8_t>(kept.garbage[i / 8] >> i % 8 * 8);
        stains[i] = {garbage, static_cast<uint8_t>(garbage ? kept.source : 0)};
    }
}

} // namespace tilekey::reg
