#include "memory/transfer.h"

#include "base/widen.h"

static void copy(float *out, const float *in, size_t n)
{
    MAP(out, n, get(in, at));
}

static uint32_t read_all(const float *in, size_t n)
{
    const size_t length = stream_part(n);
    Words bits[STREAMS] = {0};
    uint32_t all = 0;

    for (size_t next = 0; next < length; next += LANES) {
        FOR_STREAMS(next, length, bits[part] ^= (Words)get(in, at))
    }
    Words rest = bits[0] ^ bits[1] ^ bits[2] ^ bits[3];
    FOR_SPANS_FROM(STREAMS * length, n, rest ^= (Words)get(in, at));
    for (size_t lane = 0; lane < LANES; lane++)
        all ^= rest[lane];
    return all;
}

/* The channels' factors, repeated along a run of this many values. */
#define RUN ((size_t)IMAGE_CHANNELS * 256)

typedef struct {
    float scale[RUN], offset[RUN];
} Normaliser;

static void normalise_row(float *out, const uint8_t *pixels, size_t n, size_t total,
                          const Normaliser *by)
{
    for (size_t done = 0; done < n; done += RUN, out += RUN, pixels += RUN) {
        const size_t count = min_size(RUN, n - done);

        MAP_PART(out, count, total,
                 to_floats(get_bytes(pixels, at) & 0xff) * get(by->scale, at) +
                     get(by->offset, at));
    }
}

static void load_batch(float *out, const Crop *crops, size_t count, size_t side,
                       const Dataset *dataset)
{
    const size_t n = side * IMAGE_CHANNELS, total = count * side * n,
                 ld = dataset->side * IMAGE_CHANNELS;
    Normaliser by;

    for (size_t channel = 0; channel < IMAGE_CHANNELS; channel++) {
        const float scale = 1 / dataset->deviation[channel],
                    offset = -dataset->mean[channel] * scale;

        for (size_t i = channel; i < min_size(RUN, n); i += IMAGE_CHANNELS) {
            by.scale[i] = scale;
            by.offset[i] = offset;
        }
    }
    for (const Crop *crop = crops; crop < crops + count; crop++) {
        const uint8_t *row = dataset->pixels + (crop->image * dataset->side + crop->top) * ld +
                             (size_t)crop->left * IMAGE_CHANNELS;

        for (size_t y = 0; y < side; y++, row += ld, out += n)
            normalise_row(out, row, n, total, &by);
    }
    end_output(total);
}

const Transfers SIMD_TABLE(transfers) = {copy, read_all, load_batch};
