#pragma once

#include "memory/transfer.h"

void reference_load_batch(float *out, const Crop *crops, size_t count, size_t side,
                          const Dataset *dataset);
