#pragma once

#include "memory/transfer.h"

uint32_t reference_read(const float *in, size_t n);
void reference_load_batch(float *out, const Crop *crops, size_t count, size_t side,
                          const Dataset *dataset);
