#include "tensor/elementwise.h"
#include "tensor/reference.h"
#include "tests/kernels/kernels.h"

#include <math.h>

static void check_elementwise(size_t n)
{
    float *a = guarded_random(n), *b = guarded_random(n), *out = guarded_blank(n);
    AUTO_FREE float *expected = blank_floats(n);

    elementwise()->fill(out, n, -3);
    reference_fill(expected, n, -3);
    assert_close(out, expected, n, 0);
    elementwise()->fill_random(out, n, 5, 2, 7);
    reference_fill_random(expected, n, 5, 2, 7);
    assert_close(out, expected, n, 1e-6);
    elementwise()->add(out, a, b, n);
    reference_add(expected, a, b, n);
    assert_close(out, expected, n, 0);
    reference_multiply(expected, a, b, n);
    elementwise()->multiply(a, a, b, n);
    assert_close(a, expected, n, 0);
}

KERNEL_TEST(elementwise_kernels_match_the_reference)
{
    for_awkward_lengths(check_elementwise);
    check_elementwise(STREAMED_LENGTH);
}

KERNEL_TEST(random_fill_is_uniform_and_neighbours_are_unrelated)
{
    enum { BINS = 16, PAIRS = 65536 };
    AUTO_FREE float *values = random_between(2 * (size_t)PAIRS, 0, BINS);
    double counts[BINS][BINS] = {0}, chi_square = 0, expected = (double)PAIRS / BINS / BINS;

    for (size_t i = 0; i < PAIRS; i++)
        counts[(int)values[2 * i]][(int)values[2 * i + 1]]++;
    for (size_t i = 0; i < (size_t)BINS * BINS; i++)
        chi_square += pow(counts[i / BINS][i % BINS] - expected, 2) / expected;
    /* 255 degrees of freedom, and four standard deviations. */
    ck_assert_double_eq_tol(chi_square, 255, 90);
}

/* Has size 1 along the axes in the set `repeated`. */
static Tensor random_tensor(const size_t size[TENSOR_RANK], unsigned repeated)
{
    Tensor tensor;

    for (size_t axis = 0; axis < TENSOR_RANK; axis++)
        tensor.size[axis] = repeated >> axis & 1 ? 1 : size[axis];
    tensor.data = guarded_random(tensor_elements(&tensor));
    return tensor;
}

static void check_broadcast(const size_t size[TENSOR_RANK], unsigned a_repeats, unsigned b_repeats)
{
    Tensor a = random_tensor(size, a_repeats), b = random_tensor(size, b_repeats);
    Tensor out = random_tensor(size, 0), expected = random_tensor(size, 0);

    ck_assert(broadcast()->add(&out, &a, &b));
    reference_broadcast(reference_add, &expected, &a, &b);
    assert_close(out.data, expected.data, tensor_elements(&out), 0);
    ck_assert(broadcast()->multiply(&out, &a, &b));
    reference_broadcast(reference_multiply, &expected, &a, &b);
    assert_close(out.data, expected.data, tensor_elements(&out), 0);
    release_guarded();
}

KERNEL_TEST(every_way_to_broadcast_matches_the_reference)
{
    static const size_t sizes[][TENSOR_RANK] = {{2, 3, 5, 19}, {3, 1, 17, 1}, {2, 0, 3, 4}};

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (unsigned repeats = 0; repeats < 256; repeats++)
            check_broadcast(sizes[i], repeats % 16, repeats / 16);
    }
}

KERNEL_TEST(sizes_that_do_not_broadcast_are_refused)
{
    float values[6] = {0};
    Tensor out = {values, {1, 1, 2, 3}}, other = {values, {1, 1, 3, 2}};

    ck_assert(!broadcast()->add(&out, &out, &other));
    ck_assert(!broadcast()->multiply(&out, &other, &out));
}

void add_tensor_tests(TCase *tests)
{
    add_kernel_test(tests, elementwise_kernels_match_the_reference);
    add_kernel_test(tests, random_fill_is_uniform_and_neighbours_are_unrelated);
    add_kernel_test(tests, every_way_to_broadcast_matches_the_reference);
    add_kernel_test(tests, sizes_that_do_not_broadcast_are_refused);
}
