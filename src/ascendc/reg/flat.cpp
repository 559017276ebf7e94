#include "ascendc/reg/flat.hpp"

#include <algorithm>

namespace tilekey::reg {

namespace {

alignas(32) constexpr uint8_t no_sources[Flat::CAPACITY] = {};

// Loops have a fixed length, which is what the compiler vectorises at -O2. A Flat has room for the excess.
constexpr size_t RUN = 32;

// The C library's copy uses the widest vectors that the processor has, unless the compiler replaces it.
__attribute__((noinline)) void copy_bytes(void *to, const void *from, size_t size) {
    __asm__("" : "+r"(size));
    std::memcpy(to, from, size);
}

template <typename Word>
Word load_word(const uint8_t *bytes, size_t index) {
    Word word;
    std::memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

template <typename Word>
void store_word(uint8_t *bytes, size_t index, Word word) {
    std::memcpy(bytes + index * sizeof word, &word, sizeof word);
}

template <typename Body>
TK_CALL void for_each(size_t count, Body body) {
    for (size_t first = 0; first < count; first += RUN) {
        TK_EACH_LANE
        for (size_t i = 0; i < RUN; i++)
            body(first + i);
    }
}

template <typename Move, typename... Inputs>
TK_CALL Flat moved(size_t size, Move move, const Inputs &...inputs) {
    Flat result(size);
    move(result.values, inputs.values...);
    result.is_stained = (inputs.is_stained || ...);
    if (result.is_stained)
        move(result.sources, inputs.all_sources()...);
    return result;
}

// Calls `body` with an integer of `width` bytes and one `ratio` times as wide. False if there are none.
template <typename Body>
TK_CALL bool with_words(size_t width, size_t ratio, Body body) {
    switch (ratio == 2 ? width : ratio == 4 && width == 1 ? 0 : SIZE_MAX) {
    case 0: body(uint8_t{}, uint32_t{}); return true;
    case 1: body(uint8_t{}, uint16_t{}); return true;
    case 2: body(uint16_t{}, uint32_t{}); return true;
    case 4: body(uint32_t{}, uint64_t{}); return true;
    default: return false;
    }
}

void pick(uint8_t *out, const uint8_t *in, size_t count, size_t width, size_t ratio, size_t position) {
    auto shift = static_cast<unsigned>(8 * width * position);
    if (with_words(width, ratio, [&](auto narrow, auto wide) {
            using Narrow = decltype(narrow);
            for_each(count, [=](size_t i) {
                store_word(out, i, Narrow(load_word<decltype(wide)>(in, i) >> shift));
            });
        }))
        return;
    for (size_t i = 0; i < count; i++)
        std::memcpy(out + i * width, in + (i * ratio + position) * width, width);
}

void widen(uint8_t *out, const uint8_t *in, size_t count, size_t width, size_t ratio, size_t position) {
    auto shift = static_cast<unsigned>(8 * width * position);
    if (with_words(width, ratio, [&](auto narrow, auto wide) {
            using Wide = decltype(wide);
            for_each(count, [=](size_t i) {
                store_word(out, i, Wide(Wide{load_word<decltype(narrow)>(in, i)} << shift));
            });
        }))
        return;
    std::memset(out, 0, count * width * ratio);
    for (size_t i = 0; i < count; i++)
        std::memcpy(out + (i * ratio + position) * width, in + i * width, width);
}

void zip(uint8_t *out, const uint8_t *evens, const uint8_t *odds, size_t count, size_t width) {
    if (with_words(width, 2, [&](auto narrow, auto /*wide*/) {
            for_each(count, [=](size_t i) {
                store_word(out, 2 * i, load_word<decltype(narrow)>(evens, i));
                store_word(out, 2 * i + 1, load_word<decltype(narrow)>(odds, i));
            });
        }))
        return;
    for (size_t i = 0; i < 2 * count; i++)
        std::memcpy(out + i * width, (i % 2 ? odds : evens) + i / 2 * width, width);
}

void repeat(uint8_t *out, const uint8_t *in, size_t count, size_t width, size_t times) {
    size_t length = width * times;
    if (times == 2)
        return zip(out, in, in, count, width);
    for (size_t i = 0; i < count; i++, in += width, out += length) {
        if (width > 8) {
            for (size_t at = 0; at < length; at += width)
                std::memcpy(out + at, in, width);
            continue;
        }
        uint64_t ones = UINT64_MAX >> (64 - 8 * width),
                 word = (load_word<uint64_t>(in, 0) & ones) * (UINT64_MAX / ones);
        if (length < 8)
            std::memcpy(out, &word, length);
        for (size_t k = 0; k < length / 8; k++)
            store_word(out, k, word);
    }
}

constexpr uint64_t EACH_BYTE = UINT64_MAX / 0xFF;

// Gives each of 256 bits a byte, which is `set` or 0.
void expand(uint8_t *bytes, const uint64_t *words, uint8_t set) {
    for (size_t word = 0; word < Mask::WORDS; word++, bytes += 64) {
        uint64_t bits = words[word];
        if (bits == 0 || bits == UINT64_MAX) {
            std::memset(bytes, bits ? set : 0, 64);
            continue;
        }
        for (size_t i = 0; i < 8; i++, bits >>= 8) {
            uint64_t own_bits = (bits & 0xFF) * EACH_BYTE & 0x8040201008040201;
            store_word(bytes, i, ((own_bits + 0x7F * EACH_BYTE) >> 7 & EACH_BYTE) * set);
        }
    }
}

// The reverse: whether each of 256 bytes is not 0.
void compress(uint64_t *words, const uint8_t *bytes) {
    for (size_t i = 0; i < BYTES / 8; i++) {
        auto word = load_word<uint64_t>(bytes, i);
        uint64_t are_set = (((word & 0x7F * EACH_BYTE) + 0x7F * EACH_BYTE) | word) >> 7 & EACH_BYTE;
        words[i / 8] = words[i / 8] >> 8 | (are_set * 0x0102040810204080 & UINT64_C(0xFF) << 56);
    }
}

bool has_any(const uint8_t *sources) {
    return std::memcmp(sources, no_sources, BYTES) != 0;
}

} // namespace

const uint8_t *Flat::all_sources() const {
    return is_stained ? sources : no_sources;
}

uint8_t Flat::source_in(size_t start, size_t count) const {
    for (size_t i = 0; is_stained && i < count; i++)
        if (sources[start + i])
            return sources[start + i];
    return 0;
}

void Flat::stain(size_t start, size_t count, uint8_t source) {
    if (source == 0)
        return;
    if (!std::exchange(is_stained, true))
        std::memset(sources, 0, size);
    std::memset(sources + start, source, count);
}

void Flat::place(size_t to, const Flat &from, size_t start, size_t count) {
    copy_bytes(values + to, from.values + start, count);
    if (from.is_stained && !std::exchange(is_stained, true))
        std::memset(sources, 0, size);
    if (is_stained)
        copy_bytes(sources + to, from.all_sources() + start, count);
}

// ---- Registers and masks ----

Flat flat_of(const Vector &vector) {
    Flat flat(BYTES);
    copy_bytes(flat.values, vector.state == Vector::UNSET ? no_sources : vector.values, BYTES);
    flat.is_stained = vector.state != Vector::SOUND;
    if (vector.state == Vector::UNSET)
        std::memset(flat.sources, TK_UNSET_REGISTER, BYTES);
    if (vector.state == Vector::STAINED)
        copy_bytes(flat.sources, vector.sources, BYTES);
    return flat;
}

Flat flat_of(Lanes lanes) {
    if (lanes.part_count == 1)
        return flat_of(lanes.parts[0]);
    return zipped(flat_of(lanes.parts[0]), flat_of(lanes.parts[1]), lanes.width / 2);
}

void assign(Vector &dst, const Flat &flat, size_t start) {
    copy_bytes(dst.values, flat.values + start, BYTES);
    dst.state = flat.is_stained && has_any(flat.sources + start) ? Vector::STAINED : Vector::SOUND;
    if (dst.state == Vector::STAINED)
        copy_bytes(dst.sources, flat.sources + start, BYTES);
}

void assign(Lanes dst, const Flat &flat) {
    if (dst.part_count == 1)
        return assign(dst.parts[0], flat);
    for (size_t part = 0; part < 2; part++)
        assign(dst.parts[part], picked(flat, dst.width / 2, 2, part));
}

Flat flat_of(const Mask &mask) {
    Flat flat(BYTES);
    expand(flat.values, mask.bits, UINT8_MAX);
    flat.is_stained = mask.source != 0;
    if (flat.is_stained)
        expand(flat.sources, mask.garbage, static_cast<uint8_t>(mask.source));
    return flat;
}

Mask mask_of(const Flat &flat) {
    Mask mask = NO_BITS;
    compress(mask.bits, flat.values);
    mask.source = flat.source_in(0, BYTES);
    if (mask.source)
        compress(mask.garbage, flat.sources);
    return mask;
}

Flat active_bytes(const Mask &mask, size_t width, size_t part_count) {
    if (part_count == 2)
        return repeated(active_bytes(mask, width / 2), width / 2, 2);
    uint64_t leading = Mask::leading(width), lane = (uint64_t{1} << width) - 1;
    Mask whole_lanes = mask;
    for (size_t i = 0; i < Mask::WORDS; i++) {
        whole_lanes.bits[i] = (mask.bits[i] & leading) * lane;
        whole_lanes.garbage[i] = (mask.garbage[i] & leading) * lane;
    }
    return flat_of(whole_lanes);
}

// ---- Moving ----

Flat zeros(size_t size) {
    Flat flat(size);
    copy_bytes(flat.values, no_sources, size);
    return flat;
}

Flat part_of(const Flat &flat, size_t start, size_t size) {
    Flat part(size);
    part.place(0, flat, start, size);
    return part;
}

Flat joined(const Flat &first, const Flat &second) {
    Flat both(first.size + second.size);
    both.place(0, first, 0, first.size);
    both.place(first.size, second, 0, second.size);
    return both;
}

Flat picked(const Flat &flat, size_t width, size_t ratio, size_t position) {
    if (ratio == 1)
        return part_of(flat, 0, flat.size);
    size_t count = flat.size / width / ratio;
    auto move = [=](uint8_t *out, const uint8_t *in) { pick(out, in, count, width, ratio, position); };
    return moved(count * width, move, flat);
}

Flat spread(const Flat &flat, size_t width, size_t ratio, size_t position) {
    if (ratio == 1)
        return part_of(flat, 0, flat.size);
    auto move = [&](uint8_t *out, const uint8_t *in) {
        widen(out, in, flat.size / width, width, ratio, position);
    };
    return moved(flat.size * ratio, move, flat);
}

Flat repeated(const Flat &flat, size_t width, size_t times) {
    auto move = [&](uint8_t *out, const uint8_t *in) { repeat(out, in, flat.size / width, width, times); };
    return moved(flat.size * times, move, flat);
}

Flat zipped(const Flat &evens, const Flat &odds, size_t width) {
    size_t count = evens.size / width;
    auto move = [=](uint8_t *out, const uint8_t *a, const uint8_t *b) { zip(out, a, b, count, width); };
    return moved(2 * evens.size, move, evens, odds);
}

Flat chosen(const Flat &active, const Flat &set, const Flat &clear) {
    const uint8_t *which = active.values;
    auto blend = [which, size = set.size](uint8_t *out, const uint8_t *a, const uint8_t *b) {
        for_each(size, [=](size_t i) { out[i] = (a[i] & which[i]) | (b[i] & ~which[i]); });
    };
    Flat result = moved(set.size, blend, set, clear);
    stain_lanes(result, 1, active, 1);
    return result;
}

// ---- Computing ----

void stain_lanes(Flat &result, size_t width, const Flat &operand, size_t operand_width) {
    if (!operand.is_stained)
        return;
    size_t count = std::min(result.size / width, operand.size / operand_width);
    for (size_t lane = 0; lane < count; lane++) {
        size_t start = lane * operand_width;
        if (operand_width < 8 && start % 8 == 0 && load_word<uint64_t>(operand.sources + start, 0) == 0)
            lane += 8 / operand_width - 1;
        else
            result.stain(lane * width, width, operand.source_in(start, operand_width));
    }
}

void settle(Lanes dst, const Flat &result, const Mask &mask, bool merging) {
    if (covers(mask, dst))
        assign(dst, result);
    else
        assign(dst, chosen(active_bytes(mask, dst), result, merging ? flat_of(dst) : zeros(result.size)));
}

} // namespace tilekey::reg
