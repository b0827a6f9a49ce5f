#include "memory/reference.h"

#include <string.h>

uint32_t reference_read(const float *in, size_t n)
{
    uint32_t all = 0, bits;

    for (size_t i = 0; i < n; i++) {
        memcpy(&bits, &in[i], sizeof bits);
        all ^= bits;
    }
    return all;
}

void reference_load_batch(float *out, const Crop *crops, size_t count, size_t side,
                          const Dataset *dataset)
{
    for (size_t i = 0; i < count * side * side; i++) {
        const Crop *crop = &crops[i / side / side];
        size_t y = crop->top + i / side % side, x = crop->left + i % side;
        size_t pixel = (crop->image * dataset->side + y) * dataset->side + x;

        for (size_t channel = 0; channel < IMAGE_CHANNELS; channel++)
            *out++ = ((float)dataset->pixels[pixel * IMAGE_CHANNELS + channel] -
                      dataset->mean[channel]) /
                     dataset->deviation[channel];
    }
}
