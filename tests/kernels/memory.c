#include "memory/reference.h"
#include "tests/kernels/kernels.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void check_copy(size_t n)
{
    float *in = guarded_random(n), *out = guarded_blank(n);

    transfers()->copy(out, in, n);
    assert_close(out, in, n, 0);
    ck_assert_uint_eq(transfers()->read(in, n), reference_read(in, n));
}

KERNEL_TEST(copies_and_reads_reach_every_element)
{
    for_awkward_lengths(check_copy);
    check_copy(STREAMED_LENGTH);
}

static void check_batch(size_t side, size_t margin)
{
    const size_t stored = side + margin, bytes = 2 * stored * stored * IMAGE_CHANNELS,
                 n = 2 * side * side * IMAGE_CHANNELS;
    const Dataset dataset = {
        guarded(random_bytes(bytes), bytes), 2, stored, {10, 120, 250}, {60, 70, 80}};
    const Crop crops[] = {{1, (uint32_t)margin, (uint32_t)margin}, {0, 0, (uint32_t)margin / 2}};
    float *out = guarded_blank(n);
    AUTO_FREE float *expected = blank_floats(n);

    transfers()->load_batch(out, crops, 2, side, &dataset);
    reference_load_batch(expected, crops, 2, side, &dataset);
    assert_close(out, expected, n, 1e-6);
    release_guarded();
}

KERNEL_TEST(a_batch_matches_the_reference)
{
    for (size_t side = 1; side < 20; side++)
        check_batch(side, side % 4);
    check_batch(851, 2);
}

START_TEST(a_draw_takes_no_image_twice_and_reaches_every_offset)
{
    enum { IMAGES = 200 };
    const Dataset dataset = {.count = IMAGES, .side = 10};
    uint32_t order[IMAGES];
    Crop crops[IMAGES];
    bool taken[IMAGES] = {false};
    unsigned offsets = 0, in_place = 0;
    uint64_t random = 1;

    for (uint32_t i = 0; i < IMAGES; i++)
        order[i] = i;
    draw_crops(crops, IMAGES / 2, 8, &dataset, order, &random);
    draw_crops(crops, IMAGES, 8, &dataset, order, &random);
    for (size_t i = 0; i < IMAGES; i++) {
        ck_assert(!taken[crops[i].image] && crops[i].top < 3 && crops[i].left < 3);
        taken[crops[i].image] = true;
        offsets |= 1U << (crops[i].top * 3 + crops[i].left);
        in_place += crops[i].image == i;
    }
    ck_assert_uint_eq(offsets, 511);
    ck_assert_uint_lt(in_place, 10);
}
END_TEST

START_TEST(memory_is_aligned)
{
    for (size_t bytes = 0; bytes < 8 * MIB; bytes = 3 * bytes + 1) {
        AUTO_FREE char *memory = allocate(bytes, 1);

        ck_assert_uint_eq((uintptr_t)memory % CACHE_LINE, 0);
    }
}
END_TEST

START_TEST(a_size_that_overflows_is_not_allocated)
{
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    free(allocate(SIZE_MAX / 2 + 2, 2));
}
END_TEST

void add_memory_tests(TCase *tests)
{
    add_kernel_test(tests, copies_and_reads_reach_every_element);
    add_kernel_test(tests, a_batch_matches_the_reference);
    tcase_add_test(tests, a_draw_takes_no_image_twice_and_reaches_every_offset);
    tcase_add_test(tests, memory_is_aligned);
    tcase_add_test_raise_signal(tests, a_size_that_overflows_is_not_allocated, SIGABRT);
}
