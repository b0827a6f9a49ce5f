#define GEMM_REAL float
#include "gemm/driver.h"

const Sgemm SIMD_TABLE(sgemm) = {multiply};
