#include "base/sizes.h"
#include "memory/reference.h"
#include "support/bench.h"

#include <stdlib.h>
#include <string.h>

/* Every page is written to, since the kernel hands out none before that. */
static void allocation(pg_bench *b)
{
    const size_t bytes = size_axis(b, "bytes");
    uintptr_t addresses = 0;

    pg_items(b, 1);
    while (pg_timing(b)) {
        char *memory = allocate(bytes, 1);

        for (size_t at = 0; at < bytes; at += 4 * KIB)
            memory[at] = 1;
        pg_keep(memory);
        addresses |= (uintptr_t)memory;
        free(memory);
    }
    if (pg_checking(b) && addresses % CACHE_LINE != 0)
        pg_fail(b, "the memory is not aligned");
}
PG_NAMED_BENCHMARK("allocate", allocation, PG_AXIS("bytes", 256, 65536, 4194304));

static void copy_with_libc(float *out, const float *in, size_t n)
{
    memcpy(out, in, n * sizeof *in);
}

static void copy_with(pg_bench *b, void (*kernel)(float *, const float *, size_t))
{
    const size_t n = stream_length(b, 2);
    AUTO_FREE float *in = random_floats(n), *out = blank_floats(n);

    while (pg_timing(b))
        kernel(out, in, n);
    if (pg_checking(b))
        expect_close(b, out, in, n, 0);
}

/* In L1, L2, L3 and DRAM. */
static const char *const *copy_lengths(void)
{
    static const char *const defaults[] = {"2048", "32768", "524288", "8388608", NULL};

    return stream_lengths_or(defaults);
}

static void copy(pg_bench *b)
{
    copy_with(b, transfers()->copy);
}
PG_BENCHMARK(copy, PG_AXIS_FROM("n", copy_lengths));

/* These three and the copy measure the bandwidth that the streaming kernels are held to. */
static void libc_memcpy(pg_bench *b)
{
    copy_with(b, copy_with_libc);
}
PG_BENCHMARK(libc_memcpy, STREAM_AXIS);

static void libc_memset(pg_bench *b)
{
    const size_t n = stream_length(b, 1);
    AUTO_FREE float *out = blank_floats(n);

    while (pg_timing(b))
        pg_keep(memset(out, 0x3f, n * sizeof *out));
}
PG_BENCHMARK(libc_memset, STREAM_AXIS);

static void read_only(pg_bench *b)
{
    const size_t n = stream_length(b, 1);
    AUTO_FREE float *in = random_floats(n);

    while (pg_timing(b))
        pg_keep(transfers()->read(in, n));
    if (pg_checking(b) && transfers()->read(in, n) != reference_read(in, n))
        pg_fail(b, "the checksum is not the reference's");
}
PG_NAMED_BENCHMARK("read", read_only, STREAM_AXIS);

static void load_batch(pg_bench *b)
{
    const size_t count = size_axis(b, "batch"), side = size_axis(b, "crop");
    const size_t images = 4 * count, stored = side + side / 7,
                 n = count * side * side * IMAGE_CHANNELS;
    AUTO_FREE uint8_t *pixels = random_bytes(images * stored * stored * IMAGE_CHANNELS);
    AUTO_FREE uint32_t *order = allocate(images, sizeof *order);
    AUTO_FREE Crop *crops = allocate(count, sizeof *crops);
    AUTO_FREE float *out = blank_floats(n);
    const Dataset dataset = {pixels, images, stored, {124, 116, 104}, {58, 57, 56}};
    uint64_t random = 1;

    for (uint32_t i = 0; i < images; i++)
        order[i] = i;
    pg_bytes(b, (double)(n * (1 + sizeof *out)));
    pg_items(b, (double)count);
    while (pg_timing(b)) {
        draw_crops(crops, count, side, &dataset, order, &random);
        transfers()->load_batch(out, crops, count, side, &dataset);
    }
    if (pg_checking(b)) {
        AUTO_FREE float *expected = blank_floats(n);

        reference_load_batch(expected, crops, count, side, &dataset);
        expect_close(b, out, expected, n, 1e-6);
    }
}
PG_BENCHMARK(load_batch, PG_AXIS("batch,crop", 32, 28, 4, 224));
