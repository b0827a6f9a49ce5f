#include "gate/baseline/rename.h"
#include "gate/baseline/window.h"
#include "gate/model/case.h"
#include "tests/unit/noise.h"
#include "tests/unit/unit.h"

#include <math.h>

enum { SIZE = 30, TRIALS = 2000 };

/* The caller frees the standing. */
static Standing *judge(const double *values, unsigned count, double head, Better better)
{
    g_autoptr(WindowTest) test = window_test_new(SIZE, 1);
    g_autoptr(Record) record = record_new(RECORD_IMPORTED, "c", 0, NULL);
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_autoptr(Case) c = case_new("s", "s");
    Run run = {.name = &(RecordName){.setup = "here"}, .record = record};

    for (unsigned i = 0; i < count; i++) {
        Point point = {&run, {.unit = c->primary.unit, .median = values[i]}};
        g_array_append_val(points, point);
    }
    c->primary.better = better;
    c->primary.sides[SIDE_HEAD].median = head;

    Standing *standing = schema_new(&standing_schema);
    window_judge(test, &(Track){.points = points}, NULL, "here", &c->primary, 0.02, standing);
    return standing;
}

static Verdict verdict_of(const double *values, unsigned count, double head, Better better)
{
    Standing *standing = judge(values, count, head, better);
    Verdict verdict = standing->verdict;
    schema_free(&standing_schema, standing);
    return verdict;
}

static unsigned count_flagged(double spread, double slowdown)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    unsigned flagged = 0;

    for (int trial = 0; trial < TRIALS; trial++) {
        double values[SIZE + 1];
        for (size_t i = 0; i <= SIZE; i++)
            values[i] = 100 * exp(spread * noise_normal(random));
        flagged += verdict_of(values, SIZE, values[SIZE] * (1 + slowdown), BETTER_LOWER) ==
                   VERDICT_REGRESSED;
    }
    return flagged;
}

/* From scipy.stats.t.isf(0.0005, 5), on the logarithms. */
START_TEST(the_band_is_a_prediction_interval)
{
    Standing *standing = judge((double[]){100, 103, 98, 101, 97, 102}, 6, 130, BETTER_LOWER);

    ck_assert_double_eq_tol(standing->band[0], 84.31662, 1e-4);
    ck_assert_double_eq_tol(standing->band[1], 118.94303, 1e-4);
    ck_assert_double_eq_tol(standing->limit, 1.02 * standing->band[1], 1e-9);
    ck_assert_int_eq(standing->verdict, VERDICT_REGRESSED);
    schema_free(&standing_schema, standing);
}
END_TEST

START_TEST(the_limit_follows_the_machine)
{
    ck_assert_uint_ge(count_flagged(0.005, 0.05), TRIALS * 95 / 100);
    ck_assert_uint_le(count_flagged(0.005, 0.02), TRIALS / 200);
    ck_assert_uint_le(count_flagged(0.1, 0), TRIALS / 200);
    ck_assert_uint_ge(count_flagged(0.1, 1), TRIALS * 95 / 100);
}
END_TEST

START_TEST(a_rate_regresses_downwards)
{
    const double rates[] = {100, 100.1, 99.9, 100, 100.2, 99.8};
    ck_assert_int_eq(verdict_of(rates, 6, 90, BETTER_HIGHER), VERDICT_REGRESSED);
    ck_assert_int_eq(verdict_of(rates, 6, 110, BETTER_HIGHER), VERDICT_IMPROVED);
}
END_TEST

START_TEST(a_count_of_zero_is_a_baseline_too)
{
    const double zeros[6] = {0};
    ck_assert_int_eq(verdict_of(zeros, 6, 0, BETTER_LOWER), VERDICT_UNCHANGED);
    ck_assert_int_eq(verdict_of(zeros, 6, 1, BETTER_LOWER), VERDICT_REGRESSED);
}
END_TEST

static const struct {
    const char *from, *to, *name, *renamed;
} RENAMES[] = {
    {"old", "new", "old", "new"},         {"a/*/n=*", "b/*/size=*", "a/x.y/n=8", "b/x.y/size=8"},
    {"a/*", "a/v2/*", "a/x", "a/v2/x"},   {"a/*", "a/v2/*", "a/v2/x", NULL},
    {"a/old_*", "a/*", "a/old_x", "a/x"}, {"f(\\*)<ü>", "g[*]", "f(\\é)<ü>", "g[é]"},
    {"a/*", "b/*", "c/x", NULL},
};

START_TEST(a_rule_renames_by_its_wildcards)
{
    Rule rule = {.renamed_from = (char *)RENAMES[_i].from, .match = (char *)RENAMES[_i].to};
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    g_ptr_array_add(rules, &rule);

    g_autoptr(GPtrArray) names = rename_successors(rules, RENAMES[_i].name);
    ck_assert_pstr_eq(names->len ? names->pdata[0] : NULL, RENAMES[_i].renamed);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, the_band_is_a_prediction_interval);
    tcase_add_test(tests, the_limit_follows_the_machine);
    tcase_add_test(tests, a_rate_regresses_downwards);
    tcase_add_test(tests, a_count_of_zero_is_a_baseline_too);
    tcase_add_loop_test(tests, a_rule_renames_by_its_wildcards, 0, G_N_ELEMENTS(RENAMES));
}
