/* From readings to costs, habits and the shape of a round. */
#include "gate/measure/cost.h"
#include "gate/measure/plan.h"
#include "tests/unit/unit.h"

enum { STRIDES = 1500 };

START_TEST(time_lost_to_a_neighbour_is_no_cost)
{
    PgReading reading = {.ns = 4e6, .wall_ns = 4e6, .thread_ns = 1e6, .cpu_ns = 1e6};
    ck_assert_double_eq_tol(cost_ns(&reading, false), 1e6, 1);
}
END_TEST

START_TEST(sleeping_is_a_cost_but_the_run_queue_is_not)
{
    PgReading reading = {
        .ns = 4e6, .wall_ns = 4e6, .thread_ns = 1e6, .waiting_ns = 1e6, .blocks = 3};
    ck_assert_double_eq_tol(cost_ns(&reading, false), 3e6, 1);
}
END_TEST

START_TEST(threads_and_children_are_timed_by_the_wall)
{
    PgReading threads = {
        .ns = 2e6, .wall_ns = 2e6, .thread_ns = 1e6, .cpu_ns = 2e6, .waiting_ns = 1e6};
    PgReading alone = {.ns = 1e6, .wall_ns = 1e6, .thread_ns = 1e6, .cpu_ns = 1.001e6};

    ck_assert(cost_is_parallel(&threads));
    ck_assert(cost_is_parallel(&(PgReading){.children = 1}));
    ck_assert(!cost_is_parallel(&alone));
    ck_assert_double_eq(cost_ns(&threads, true), 2e6);
}
END_TEST

/* 150 ms in slices of 100 iterations of 1 us, with `extra_ns` added to each slice. */
static Habit habit_with(double (*extra_ns)(size_t i))
{
    static Stride strides[STRIDES];

    for (size_t i = 0; i < STRIDES; i++)
        strides[i] = (Stride){100, 1e5 + extra_ns(i), 1e5 + extra_ns(i)};
    return habit_of(strides, STRIDES);
}

static double stall_every_50_ms(size_t i)
{
    return i % 500 == 499 ? 1e7 : 0;
}

static double slow_start(size_t i)
{
    return i < 20 ? 2e5 : 0;
}

static double busy_sibling(size_t i)
{
    return i / 200 % 2 ? 8e4 : 0;
}

static double ageing(size_t i)
{
    return 30 * (double)i;
}

START_TEST(a_round_spans_several_periods_of_a_stall)
{
    Habit habit = habit_with(stall_every_50_ms);
    Plan plan = plan_for(&(Traits){.pace_ns = habit.pace_ns, .period_ns = habit.period_ns});

    ck_assert_double_eq_tol(habit.period_ns, 6e7, 1e6);
    ck_assert_uint_eq(plan.turns, 1);
    ck_assert_double_ge(plan.iterations, 3 * 50000);
}
END_TEST

START_TEST(a_slow_start_is_warmed_away)
{
    Habit habit = habit_with(slow_start);
    Plan plan = plan_for(&(Traits){.pace_ns = habit.pace_ns, .settle_ns = habit.settle_ns});

    ck_assert_double_eq(habit.period_ns, 0);
    ck_assert_double_ge(plan.first_warm / 2, 2000);
}
END_TEST

START_TEST(ageing_is_unsteady_and_a_moody_machine_is_not)
{
    ck_assert_double_gt(habit_with(ageing).period_ns, 0);
    ck_assert_double_eq(habit_with(busy_sibling).period_ns, 0);
}
END_TEST

START_TEST(a_large_working_set_is_warmed_again_before_each_turn)
{
    Plan small = plan_for(&(Traits){.pace_ns = 1e4});
    Plan large = plan_for(&(Traits){.pace_ns = 1e4, .large = true, .rewarm_ns = 5e6});

    ck_assert_double_lt(1e4 * (small.warm + small.iterations), 5e5);
    ck_assert_double_gt(1e4 * large.warm, 5e6);
    ck_assert_uint_eq(large.turns % 2, 0);
}
END_TEST

START_TEST(a_long_iteration_runs_once_a_round)
{
    Plan plan = plan_for(&(Traits){.pace_ns = 5e9});
    ck_assert_double_eq(plan.first_warm + plan.turns * (plan.warm + plan.iterations), 1);
}
END_TEST

void unit_tests(TCase *tests)
{
    tcase_add_test(tests, time_lost_to_a_neighbour_is_no_cost);
    tcase_add_test(tests, sleeping_is_a_cost_but_the_run_queue_is_not);
    tcase_add_test(tests, threads_and_children_are_timed_by_the_wall);
    tcase_add_test(tests, a_round_spans_several_periods_of_a_stall);
    tcase_add_test(tests, a_slow_start_is_warmed_away);
    tcase_add_test(tests, ageing_is_unsteady_and_a_moody_machine_is_not);
    tcase_add_test(tests, a_large_working_set_is_warmed_again_before_each_turn);
    tcase_add_test(tests, a_long_iteration_runs_once_a_round);
}
