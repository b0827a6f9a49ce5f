#include "gate/measure/probe.h"

#include "gate/base/clock.h"
#include "gate/base/units.h"
#include "gate/measure/cost.h"
#include "gate/measure/subject.h"

#include <math.h>

/* A cost that comes less often than this is not seen. Missing one at the base hides a gain at
 * worst, since the base is watched in full before a regression is believed. */
static const double WATCH_NS[SIDE_COUNT] = {6e7, 1.5e8};
static const double SHORTEST_WATCH_NS = 1e7;
static const double WATCH_SHARE_OF_BUDGET = 1.0 / 3;

static const double STRIDE_NS = 1e5;
static const double BATCH_NS = 5e6;
static const double REWARM_WATCH_NS = 3e7;

/* Stalls that are the machine's do not come back in process after process. */
enum { SIGHTINGS = 3 };

/* Beside a base that answers, a head this many times slower is taken to hang. */
static const double HANG_FACTOR = 100;
static const double LEAST_HANG_S = 1;

static const char REMOVED_LOOP[] =
    "costs no more than an empty loop, so the compiler has probably removed its work; pass the "
    "inputs through pg_opaque() and the result to pg_keep()";

typedef struct {
    Worker *worker;
    Habit habit;
    double setup_ns, empty_ns;
    bool parallel, manual, checks, large;
} Watch;

static void watch_clear(Watch *watch)
{
    g_clear_pointer(&watch->worker, worker_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

static void add_reading(PgReading *total, const PgReading *reading)
{
    total->wall_ns += reading->wall_ns;
    total->cpu_ns += reading->cpu_ns;
    total->thread_ns += reading->thread_ns;
    total->children += reading->children;
}

/* Runs short slices back to back. With no pace to start from, they grow from one iteration. */
static Habit observe(Watch *watch, double length_ns, double pace_ns)
{
    g_autoptr(GArray) strides = g_array_new(FALSE, FALSE, sizeof(Stride));
    PgReading total = {0};
    double iterations = pace_ns > 0 ? ceil(STRIDE_NS / pace_ns) : 1;
    double batch = 1;

    for (double elapsed_ns = 0; elapsed_ns < length_ns && watch->worker->state == WORKER_FINE;) {
        double least_ns = INFINITY;
        for (int i = 0; i < (int)batch; i++)
            worker_send_slice(watch->worker, 0, iterations, 0);
        for (int i = 0; i < (int)batch; i++) {
            PgReading reading = worker_receive_slice(watch->worker);
            add_reading(&total, &reading);
            watch->parallel = cost_is_parallel(&total);
            watch->manual = reading.manual > 0;

            Stride stride = {iterations, cost_ns(&reading, watch->parallel),
                             fmax(1, cost_span_ns(&reading, watch->parallel))};
            g_array_append_val(strides, stride);
            elapsed_ns += stride.span_ns;
            least_ns = fmin(least_ns, stride.span_ns);
        }

        double growth = fmin(STRIDE_NS / least_ns, 8);
        double next = ceil(iterations * growth);
        double stride_ns = least_ns * next / iterations;
        batch = growth > 2 ? 1 : ceil(fmin(BATCH_NS, length_ns - elapsed_ns) / stride_ns);
        iterations = next;
    }
    return strides->len ? habit_of((Stride *)(void *)strides->data, strides->len) : (Habit){0};
}

static void begin(Watch *watch, const Trial *trial, Side side, double length_ns, const Round *round,
                  double base_answer_s)
{
    watch_clear(watch);
    watch->worker = subject_open(trial, side, "empty=1", round->attempt_deadline_s);

    Worker *worker = watch->worker;
    const char *ready = worker_receive(worker, "ready");
    watch->setup_ns = 1e9 * (clock_now_s() - worker->started_s);
    watch->empty_ns = ready ? pg_read_number_(ready, "empty_ns", 0) : 0;
    worker->timeout_s =
        fmin(worker->timeout_s, fmax(worker->timeout_s / 12, HANG_FACTOR * base_answer_s));
    watch->habit = observe(watch, length_ns, 0);

    const Subject *subject = trial->state;
    worker_send(worker, "memory\n");
    const char *size = worker_receive(worker, "memory");
    watch->large =
        size && pg_read_number_(size, "peak", 0) - subject->idle_bytes[side] > subject->cache_bytes;
}

static double watch_length_ns(Side side, const Round *round)
{
    double affordable =
        1e9 * round->share_s * WATCH_SHARE_OF_BUDGET / (WATCH_NS[SIDE_BASE] + WATCH_NS[SIDE_HEAD]);
    return fmax(SHORTEST_WATCH_NS, WATCH_NS[side] * fmin(affordable, 1));
}

/* Leaves the worker open. */
static void watch_side(Watch *watch, const Trial *trial, Side side, double length_ns,
                       const Round *round, double base_answer_s)
{
    begin(watch, trial, side, length_ns, round, base_answer_s);
    for (int seen = 1;
         seen < SIGHTINGS && watch->habit.period_ns > 0 && watch->worker->state == WORKER_FINE;
         seen++) {
        worker_send(watch->worker, "close\n");
        if (worker_finish(watch->worker))
            begin(watch, trial, side, watch_length_ns(SIDE_HEAD, round), round, base_answer_s);
    }
}

static void finish_watch(Watch *watch, Trial *trial, Side side)
{
    worker_freeze(watch->worker, false);
    worker_send(watch->worker, "close\n");
    const char *done = worker_finish(watch->worker);
    if (!done)
        return;

    watch->checks = pg_read_number_(done, "checks", 0) > 0;
    if (side == SIDE_HEAD) {
        trial->c->flops = pg_read_number_(done, "flops", NAN);
        trial->c->bytes = pg_read_number_(done, "bytes", NAN);
        trial->c->items = pg_read_number_(done, "items", NAN);
    }
}

/* How long a side takes to get back to speed after something else has run. */
static double rewarm_ns(Watch *watch)
{
    worker_freeze(watch->worker, false);
    double settle_ns = observe(watch, REWARM_WATCH_NS, watch->habit.pace_ns).settle_ns;
    worker_freeze(watch->worker, true);
    return settle_ns;
}

static void check_answer(Watch *watch, const Trial *trial, Side side, const Round *round)
{
    watch_clear(watch);
    watch->worker = subject_open(trial, side, "check=1", round->attempt_deadline_s);
    worker_finish(watch->worker);
}

static void add_traits(Traits *traits, const Watch *watch)
{
    traits->pace_ns = fmax(traits->pace_ns, watch->habit.pace_ns);
    traits->settle_ns = fmax(traits->settle_ns, watch->habit.settle_ns);
    traits->period_ns = fmax(traits->period_ns, watch->habit.period_ns);
    traits->setup_ns = fmax(traits->setup_ns, watch->setup_ns);
    traits->parallel |= watch->parallel;
    traits->large |= watch->large;
}

static bool is_empty(const Watch *watch, double tolerance)
{
    return !watch->manual && watch->habit.fastest_ns <= tolerance * watch->empty_ns;
}

static void look_for_removed_loop(Trial *trial, const Watch watches[SIDE_COUNT])
{
    const Watch *base = &watches[SIDE_BASE];
    const Watch *head = &watches[SIDE_HEAD];
    bool paired = trial->runs[SIDE_BASE];
    bool collapsed = paired && base->habit.fastest_ns > 20 * head->habit.fastest_ns;

    if (!is_empty(head, collapsed ? 6 : 1.6)) {
        if (paired && is_empty(base, 1.6))
            case_note(trial->c, "At the base it %s.", REMOVED_LOOP);
    } else if (paired) {
        trial->runs[SIDE_BASE] = false;
        case_conclude(trial->c, VERDICT_INCONCLUSIVE, "it %s", REMOVED_LOOP);
    } else {
        case_note(trial->c, "It %s.", REMOVED_LOOP);
    }
}

/* The budget, and not the suite's time-out, ended the wait for a side. */
static void give_up(Trial *trial, const Worker *worker, double base_took_s)
{
    double waited_s = clock_now_s() - worker->started_s;
    g_autofree char *waited = units_format_duration(waited_s);
    g_autofree char *budget = units_format_duration(ceil(40 * fmax(waited_s, 1)));

    if (waited_s > fmax(LEAST_HANG_S, HANG_FACTOR * base_took_s))
        trial_stop(trial, SIDE_HEAD, VERDICT_FAILED, "timed out: no answer in %s", waited);
    else
        trial_stop(trial, SIDE_HEAD, VERDICT_INCONCLUSIVE,
                   "the time ran out before its first round; try --budget %s", budget);
}

static void note_method(Trial *trial, const Round *round)
{
    const Traits *traits = &((Subject *)trial->state)->traits;

    if (traits->period_ns > 0)
        case_note(trial->c, "It stalls now and then, or slows with age, so it was measured in long "
                            "runs that include this cost.");
    else if (watch_length_ns(SIDE_HEAD, round) < WATCH_NS[SIDE_BASE])
        case_note(trial->c, "The budget left little time to watch for rare stalls; allow a second "
                            "for each case.");
}

void probe_case(Trial *trial, const Round *round)
{
    Subject *subject = trial->state;
    Watch watches[SIDE_COUNT] = {0};
    double base_answer_s = INFINITY;

    FOR_EACH_SIDE (side) {
        if (!trial->runs[side])
            continue;
        Watch *watch = &watches[side];
        watch_side(watch, trial, side, watch_length_ns(side, round), round, base_answer_s);
        worker_freeze(watch->worker, true);
        if (side == SIDE_BASE && watch->worker->state == WORKER_FINE)
            base_answer_s = (watch->setup_ns + watch->habit.pace_ns) / 1e9;
        if (watch->worker->state == WORKER_OUT_OF_TIME)
            give_up(trial, watch->worker, side == SIDE_HEAD ? base_answer_s : INFINITY);
    }

    FOR_EACH_SIDE (side)
        if (trial->runs[side] && watches[side].large &&
            watches[side].habit.pace_ns < REWARM_WATCH_NS)
            subject->traits.rewarm_ns = fmax(subject->traits.rewarm_ns, rewarm_ns(&watches[side]));

    FOR_EACH_SIDE (side) {
        Watch *watch = &watches[side];
        if (trial->runs[side]) {
            finish_watch(watch, trial, side);
            if (watch->checks)
                check_answer(watch, trial, side, round);
            if (subject_goes_on(trial, side, watch->worker))
                add_traits(&subject->traits, watch);
            else if (watch->worker->state == WORKER_OUT_OF_TIME)
                give_up(trial, watch->worker, INFINITY);
        }
        watch_clear(watch);
    }

    if (trial->runs[SIDE_HEAD]) {
        look_for_removed_loop(trial, watches);
        note_method(trial, round);
    }
}

bool probe_vouch(Trial *trial, const Round *round)
{
    Traits *traits = &((Subject *)trial->state)->traits;
    double length_ns = watch_length_ns(SIDE_HEAD, round);
    g_auto(Watch) watch = {0};

    if (traits->period_ns > 0 || traits->pace_ns > length_ns)
        return true;
    watch_side(&watch, trial, SIDE_BASE, length_ns, round, INFINITY);
    finish_watch(&watch, trial, SIDE_BASE);
    if (watch.worker->state != WORKER_FINE || watch.habit.period_ns == 0)
        return true;

    add_traits(traits, &watch);
    note_method(trial, round);
    return false;
}
