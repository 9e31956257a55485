// Macros that let a header compile as both GLSL and C++. Such a header may contain only constants, plain structs and
// pure functions, and must not use swizzles.
#ifndef LUME_SHARED_PRELUDE_H
#define LUME_SHARED_PRELUDE_H

#ifdef __cplusplus
#include <glm/glm.hpp>
#define LUME_SHARED_BEGIN    \
    namespace lume::shared { \
    using namespace glm;
#define LUME_SHARED_END }
#define LUME_FN inline
#define LUME_CONST constexpr
#define LUME_IN(Type) const Type&
#else
#define LUME_SHARED_BEGIN
#define LUME_SHARED_END
#define LUME_FN
#define LUME_CONST const
#define LUME_IN(Type) Type
#endif

#endif
