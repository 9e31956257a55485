#pragma once

#include <algorithm>

#include "engine/core/image.h"

namespace lume {

/// The half-open pixel rectangle [left, right) x [top, bottom).
struct Rect {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    [[nodiscard]] static Rect from_size(Size size) { return {0, 0, size.width, size.height}; }

    [[nodiscard]] Size size() const { return {right - left, bottom - top}; }
    [[nodiscard]] bool empty() const { return right <= left || bottom <= top; }
    [[nodiscard]] Rect translate(int x, int y) const { return {left + x, top + y, right + x, bottom + y}; }
    [[nodiscard]] Rect expand(int margin) const {
        return {left - margin, top - margin, right + margin, bottom + margin};
    }
    friend bool operator==(const Rect&, const Rect&) = default;
};

/// Returns the intersection. If `a` and `b` are disjoint, it is empty() and its size() may be negative.
[[nodiscard]] inline Rect intersect_rects(const Rect& a, const Rect& b) {
    return {std::max(a.left, b.left), std::max(a.top, b.top), std::min(a.right, b.right), std::min(a.bottom, b.bottom)};
}

/// Returns the bounding rectangle of `a` and `b`. An empty argument is ignored.
[[nodiscard]] inline Rect unite_rects(const Rect& a, const Rect& b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom)};
}

}  // namespace lume
