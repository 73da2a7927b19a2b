#pragma once

/// Before a function: builds it a second time for x86-64 processors with AVX2 and BMI2, and picks one of the
/// two when the program starts. Both give the same results.
/// Clang leaves out the inline functions that such a clone calls, and then cannot link it.
#if defined(__x86_64__) && !defined(__clang__)
#define FAREFLOW_ALSO_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define FAREFLOW_ALSO_AVX2
#endif
