#pragma once

/// Marks a function whose loops the compiler auto-vectorises. The function, with its callees inlined, is compiled once
/// per x86-64 level listed below, and the dynamic loader selects one version. Kernels that the compiler cannot
/// auto-vectorise use Highway instead.
/// The versions give bit-identical results only under -ffp-contract=off, which only analysis/stereo and
/// analysis/shapetime set. In other modules the v3 and v4 versions fuse multiplies and adds, so rounding depends on the
/// CPU.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define LUME_VECTORISED [[gnu::target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4"), gnu::flatten]]
#else
#define LUME_VECTORISED
#endif
