// Float vectors with one pixel per lane. Compiled once per instruction set.
#if defined(LUME_TIMELAPSE_SIMD_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LUME_TIMELAPSE_SIMD_VECTOR_INL_H
#undef LUME_TIMELAPSE_SIMD_VECTOR_INL_H
#else
#define LUME_TIMELAPSE_SIMD_VECTOR_INL_H
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <new>

#include "analysis/timelapse/encode/srgb_codes.h"
#include "analysis/timelapse/preprocess/tile.h"

HWY_BEFORE_NAMESPACE();
namespace lume::timelapse::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr std::size_t kMaxLanes = 16;
using FloatTag = hn::CappedTag<float, kMaxLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ByteTag = hn::Rebind<std::uint8_t, FloatTag>;
using V = hn::Vec<FloatTag>;
using RgbVector = std::array<V, 3>;
inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(FloatTag()));

/// Returns `value` in every lane.
HWY_INLINE V broadcast(float value) {
    return hn::Set(FloatTag(), value);
}
HWY_INLINE V load(const float* source) {
    return hn::LoadU(FloatTag(), source);
}
HWY_INLINE void store(V value, float* destination) {
    hn::StoreU(value, FloatTag(), destination);
}
HWY_INLINE V clamp(V value, float lower_bound, float upper_bound) {
    return hn::Min(hn::Max(value, broadcast(lower_bound)), broadcast(upper_bound));
}
HWY_INLINE V clamp_min(V value, float lower_bound) {
    return hn::Max(value, broadcast(lower_bound));
}
HWY_INLINE V square(V value) {
    return value * value;
}
HWY_INLINE V sum_channels(const RgbVector& colour) {
    return colour[0] + colour[1] + colour[2];
}
/// Returns 1 in the lanes where a > b, and 0 in the others.
HWY_INLINE V is_greater(V a, V b) {
    return hn::IfThenElseZero(a > b, broadcast(1));
}

HWY_INLINE V load_bytes(const std::uint8_t* source) {
    return hn::ConvertTo(FloatTag(), hn::PromoteTo(IntTag(), hn::LoadU(ByteTag(), source)));
}

/// Rounds to the nearest integer and saturates to 0..255.
HWY_INLINE void store_bytes(V value, std::uint8_t* destination) {
    hn::StoreU(hn::DemoteTo(ByteTag(), hn::NearestInt(value)), ByteTag(), destination);
}

/// Returns a vector whose lane i is `get_value(first_slot + i)`.
template <typename GetValue>
HWY_INLINE V gather(int first_slot, GetValue get_value) {
    std::array<float, kLanes> values{};
    for (int lane = 0; lane < kLanes; ++lane) values[lane] = get_value(first_slot + lane);
    return load(values.data());
}

/// Assigns lane i of `vector` to the reference `get_destination(first_slot + i)`.
template <typename GetDestination>
HWY_INLINE void scatter(V vector, int first_slot, GetDestination get_destination) {
    std::array<float, kLanes> values{};
    store(vector, values.data());
    for (int lane = 0; lane < kLanes; ++lane) get_destination(first_slot + lane) = values[lane];
}

/// An uninitialised, vector-aligned heap array of vectors or of structs of vectors.
template <typename Element>
class AlignedArray {
public:
    explicit AlignedArray(std::size_t count)
        : floats_(hwy::AllocateAligned<float>(count * sizeof(Element) / sizeof(float))) {
        if (!floats_) throw std::bad_alloc();
    }
    HWY_INLINE Element& operator[](std::size_t index) { return reinterpret_cast<Element*>(floats_.get())[index]; }

private:
    hwy::AlignedFreeUniquePtr<float[]> floats_;
};

/// Returns the linear colour in `bin` of the pixels from `first_slot` on. `srgb_to_linear` has 256 entries.
HWY_INLINE RgbVector load_linear_colour(const TileProfiles& profiles, int bin, int first_slot,
                                        const float* srgb_to_linear) {
    RgbVector colour;
    for (int channel = 0; channel < 3; ++channel) {
        const auto codes = hn::PromoteTo(IntTag(), hn::LoadU(ByteTag(), profiles.get_codes(bin, channel) + first_slot));
        colour[channel] = hn::GatherIndex(FloatTag(), srgb_to_linear, codes);
    }
    return colour;
}

}  // namespace lume::timelapse::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
