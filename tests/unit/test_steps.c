#include "gate/stats/steps.h"
#include "tests/unit/noise.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { LENGTH = 200, PLACE = 120, TRIALS = 200 };

typedef double Shape(size_t index, GRand *random);

typedef struct {
    unsigned found; /* series with a step within 5 values of PLACE */
    unsigned other; /* series with a step anywhere else */
} Tally;

static Tally tally(Shape *shape, double step)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    Tally sum = {0};

    for (int trial = 0; trial < TRIALS; trial++) {
        double values[LENGTH];
        size_t places[LENGTH];
        for (size_t i = 0; i < LENGTH; i++)
            values[i] = shape(i, random) + (i >= PLACE ? step : 0);

        size_t count = steps_find(values, LENGTH, places);
        size_t near = 0;
        for (size_t i = 0; i < count; i++)
            near += step != 0 && places[i] + 5 >= PLACE && places[i] <= PLACE + 5;
        sum.found += near > 0;
        sum.other += count > MIN(near, 1);
    }
    return sum;
}

static double steady(G_GNUC_UNUSED size_t index, GRand *random)
{
    return 0.003 * noise_normal(random);
}

static double noisy(G_GNUC_UNUSED size_t index, GRand *random)
{
    return 0.03 * noise_normal(random);
}

static double outliers(size_t index, GRand *random)
{
    return steady(index, random) + (g_rand_double(random) < 0.05 ? g_rand_double(random) : 0);
}

static double two_modes(size_t index, GRand *random)
{
    return steady(index, random) + (g_rand_double(random) < 0.4 ? 0.5 : 0);
}

static double rare_mode(size_t index, GRand *random)
{
    return steady(index, random) + (g_rand_double(random) < 0.1 ? 0.3 : 0);
}

static double burst(size_t index, GRand *random)
{
    return steady(index, random) + (index >= 50 && index < 54 ? 0.3 : 0);
}

static double slope(size_t index, GRand *random)
{
    return steady(index, random) + 0.001 * (double)index;
}

static const struct {
    Shape *shape;
    double step;
} HISTORIES[] = {{steady, 0.01},    {steady, -0.01},   {noisy, 0.1}, {outliers, 0.02},
                 {two_modes, 0.03}, {rare_mode, 0.02}, {burst, 0.02}};

START_TEST(a_step_is_found_in_its_place)
{
    Tally sum = tally(HISTORIES[_i].shape, HISTORIES[_i].step);
    ck_assert_uint_ge(sum.found, TRIALS * 95 / 100);
    ck_assert_uint_le(sum.other, TRIALS * 3 / 100);
}
END_TEST

START_TEST(no_step_is_made_up)
{
    ck_assert_uint_le(tally(HISTORIES[_i].shape, 0).other, TRIALS / 100);
}
END_TEST

START_TEST(a_slope_is_no_staircase)
{
    size_t places[7];
    ck_assert_uint_eq(steps_find((double[]){0, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06}, 7, places), 0);
    ck_assert_uint_le(tally(slope, 0).other, TRIALS * 5 / 100);
}
END_TEST

START_TEST(exact_values_need_only_three_on_each_side)
{
    size_t places[9];
    ck_assert_uint_eq(steps_find((double[]){0, 0, 0, 0.1, 0.1, 0.1}, 6, places), 1);
    ck_assert_uint_eq(places[0], 3);
    ck_assert_uint_eq(steps_find((double[]){0, 0, 0, 0, 0, 0.1, 0.1}, 7, places), 0);
    ck_assert_uint_eq(steps_find((double[]){0, 0, 0, 0.1, 0.1, 0.1, 0.2, 0.2, 0.2}, 9, places), 2);
}
END_TEST

START_TEST(any_series_gives_rising_places)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);

    for (int trial = 0; trial < 3000; trial++) {
        double values[60];
        size_t places[60];
        size_t length = (size_t)g_rand_int_range(random, 0, 60);
        for (size_t i = 0; i < length; i++)
            values[i] = i > 0 && g_rand_double(random) < 0.1 * (trial % 10)
                            ? values[i - 1]
                            : g_rand_int_range(random, 0, 2 + trial % 7);

        size_t count = steps_find(values, length, places);
        for (size_t i = 0; i < count; i++) {
            ck_assert_uint_ge(places[i], (i > 0 ? places[i - 1] : 0) + STEPS_SHORTEST_LEVEL);
            ck_assert_uint_le(places[i] + STEPS_SHORTEST_LEVEL, length);
        }
    }
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_step_is_found_in_its_place, 0, G_N_ELEMENTS(HISTORIES));
    tcase_add_loop_test(tests, no_step_is_made_up, 1, G_N_ELEMENTS(HISTORIES));
    tcase_add_test(tests, a_slope_is_no_staircase);
    tcase_add_test(tests, exact_values_need_only_three_on_each_side);
    tcase_add_test(tests, any_series_gives_rising_places);
}
