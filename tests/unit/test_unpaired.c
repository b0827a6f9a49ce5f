#include "gate/stats/unpaired.h"
#include "tests/unit/unit.h"

#include <glib.h>
#include <math.h>

START_TEST(the_interval_is_welchs)
{
    /* Logs 0, 1, 2 against 3, 4, 5: a standard error of sqrt(2/3), with 4 degrees of freedom. */
    Location a = unpaired_locate_runs((double[]){1, exp(1), exp(2)}, 3);
    Location b = unpaired_locate_runs((double[]){exp(3), exp(4), exp(5)}, 3);
    Estimate estimate =
        unpaired_estimate(&(UnpairedTest){.error_rate = 0.025}, &a, &b, log(b.centre / a.centre));

    ck_assert_double_eq_tol(estimate.centre, 3, 1e-12);
    ck_assert_double_eq_tol(estimate.low, 3 - 2.776445 * sqrt(2.0 / 3), 1e-4);
    ck_assert_double_eq_tol(estimate.worst, 3 + 2.131847 * sqrt(2.0 / 3), 1e-4);
}
END_TEST

START_TEST(one_sample_bounds_nothing)
{
    Location one = unpaired_locate_samples((double[]){5}, 1);
    Location many = unpaired_locate_samples((double[]){1, 1, 1}, 3);
    Estimate estimate = unpaired_estimate(&(UnpairedTest){.error_rate = 0.01}, &many, &one, log(5));

    ck_assert(estimate.low == -INFINITY && estimate.worst == INFINITY);
}
END_TEST

START_TEST(an_outlier_among_samples_moves_nothing)
{
    Location location =
        unpaired_locate_samples((double[]){99, 100, 101, 100, 99, 101, 100, 100, 100, 9000}, 10);

    ck_assert_double_eq(location.centre, 100);
    ck_assert_double_lt(location.error, 0.005);
}
END_TEST

static Location draw_runs(GRand *random, size_t count, double deviation)
{
    double values[16];

    for (size_t i = 0; i < count; i++)
        values[i] = exp(deviation * sqrt(-2 * log(1 - g_rand_double(random))) *
                        cos(2 * G_PI * g_rand_double(random)));
    return unpaired_locate_runs(values, count);
}

START_TEST(the_error_rate_holds)
{
    enum { TRIALS = 5000 };
    static const size_t runs[][2] = {{2, 2}, {3, 3}, {5, 5}, {2, 10}, {3, 10}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int wrong = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        Location a = draw_runs(random, runs[_i][0], 0.1);
        Location b = draw_runs(random, runs[_i][1], 0.1);
        wrong +=
            unpaired_estimate(&(UnpairedTest){.error_rate = 0.01}, &a, &b, log(b.centre / a.centre))
                .low > 0;
    }
    ck_assert_int_le(wrong, TRIALS / 80);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, the_interval_is_welchs);
    tcase_add_test(tests, one_sample_bounds_nothing);
    tcase_add_test(tests, an_outlier_among_samples_moves_nothing);
    tcase_add_loop_test(tests, the_error_rate_holds, 0, 5);
}
