#pragma once

// Selects the Highway targets; include it first in a *_simd.cpp file. The kernels store vectors in arrays and structs,
// which excludes the sizeless SVE and RVV types. SSSE3 and AVX3_DL gain too little to justify their build time.
#ifndef HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
