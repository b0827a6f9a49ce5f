#define GEMM_REAL double
#include "gemm/driver.h"

const Dgemm SIMD_TABLE(dgemm) = {multiply};
