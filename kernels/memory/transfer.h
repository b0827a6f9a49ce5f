#pragma once

#include "base/isa.h"

#include <stddef.h>
#include <stdint.h>

enum { IMAGE_CHANNELS = 3 };

/* Square RGB images, one after the other, with the channels last. */
typedef struct {
    const uint8_t *pixels;
    size_t count, side;
    float mean[IMAGE_CHANNELS], deviation[IMAGE_CHANNELS];
} Dataset;

typedef struct {
    uint32_t image, top, left;
} Crop;

/* Draws `count` different images, at most all, and a square of `side` within each. `order` is a
 * permutation of the images' numbers, which is shuffled further, and `random` any seed. */
void draw_crops(Crop *crops, size_t count, size_t side, const Dataset *dataset, uint32_t *order,
                uint64_t *random);

typedef struct {
    void (*copy)(float *out, const float *in, size_t n); /* which must not overlap */
    /* The exclusive or of all elements' bits: the least work that reads them. */
    uint32_t (*read)(const float *in, size_t n);
    /* The crops one after the other, each as (pixel - mean) / deviation. */
    void (*load_batch)(float *out, const Crop *crops, size_t count, size_t side,
                       const Dataset *dataset);
} Transfers;
ISA_DISPATCH(Transfers, transfers);
