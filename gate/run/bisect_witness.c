#include "gate/run/bisect_witness.h"

#include "gate/base/clock.h"
#include "gate/base/list.h"
#include "gate/base/log.h"
#include "gate/bisect/curve.h"

#include <math.h>

/* A wrong turn costs builds, but accuses nobody. */
static const double LEVEL_ERROR_RATE = 0.01;

/* The first rounds that decide a verdict leave its size vague, and sizes are reported. */
enum { ROUNDS_FOR_A_SIZE = 21 };

/* No comparison takes more than this part of what is left of --budget, so that one noisy case
 * cannot starve the search. */
static const double BUDGET_PART = 0.35;
static const double BUDGET_DREGS = 0.02;

Witness witness_start(Session *session, Journal *journal)
{
    double budget_s = session->options->budget_s;
    return (Witness){session, journal, .budget_s = budget_s > 0 ? budget_s : INFINITY};
}

static bool fail_late(GError **error)
{
    return error_set(error, ERROR_DEADLINE, "the deadline has passed");
}

static bool has_time(const Witness *witness, GError **error)
{
    const Options *options = witness->session->options;

    if (clock_now_s() >= options->deadline_s)
        return fail_late(error);
    return witness->budget_s > BUDGET_DREGS * options->budget_s ||
           error_set(error, ERROR_DEADLINE, "the budget is spent");
}

/* The engine starts no round that would end after the deadline. */
static bool was_cut_short(const GPtrArray *cases, double spent_s, double left_s)
{
    FOR_EACH (const Case, c, cases)
        if (c->verdict == VERDICT_INCONCLUSIVE &&
            left_s < spent_s / MAX(metric_pairs(&c->primary), 1))
            return true;
    return left_s <= 0;
}

GPtrArray *witness_measure(Witness *witness, const char *from, const char *to,
                           Comparison comparison, GError **error)
{
    Session *session = witness->session;
    if (!has_time(witness, error))
        return NULL;

    g_autoptr(Snapshot) base = snapshot_take(session->repo, from, error);
    g_autoptr(Snapshot) head = base ? snapshot_take(session->repo, to, error) : NULL;
    if (!head)
        return NULL;

    double before_s = session->result->measured_s;
    comparison.sides[SIDE_BASE] = base;
    comparison.sides[SIDE_HEAD] = head;
    comparison.goal.no_explain = true;
    comparison.goal.min_rounds = comparison.goal.is_settled ? 0 : ROUNDS_FOR_A_SIZE;
    comparison.goal.budget_s =
        isfinite(witness->budget_s) ? BUDGET_PART * witness->budget_s : session->config->budget_s;
    g_autoptr(GPtrArray) cases = comparison_run(session, &comparison, error);
    double spent_s = session->result->measured_s - before_s;
    witness->budget_s -= spent_s;

    /* What the deadline cut short must not be recorded as all that there is to know. */
    if (cases && was_cut_short(cases, spent_s, session->options->deadline_s - clock_now_s())) {
        fail_late(error);
        return NULL;
    }
    return g_steal_pointer(&cases);
}

static Reading reading_of(const Case *c, const Metric *metric)
{
    Reading reading = {FOUND_NO_HEAD, NAN, {NAN, NAN}};

    if (!metric || c->verdict == VERDICT_FAILED || c->verdict == VERDICT_SKIPPED ||
        c->verdict == VERDICT_REMOVED)
        return reading;
    if (metric_pairs(metric) == 0 || isnan(metric->change)) {
        reading.finding = FOUND_NO_BASE;
        return reading;
    }

    bool slower = c->verdict == VERDICT_REGRESSED && metric->verdict == VERDICT_REGRESSED;
    reading = (Reading){FOUND_NEITHER, metric->change, {metric->interval[0], metric->interval[1]}};
    if (slower || metric->verdict == VERDICT_IMPROVED)
        reading.finding = slower ? FOUND_SLOWER : FOUND_FASTER;
    return reading;
}

void witness_record(Witness *witness, const char *question, const Case *c, const char *metric)
{
    const Metric *followed = metric ? case_find_metric(c, metric) : case_deciding_metric(c);
    Answer *answer = journal_add(witness->journal, question, c->name);

    answer->metric = g_strdup(followed ? followed->name : metric);
    answer->reading = reading_of(c, followed);
    if (isnan(answer->reading.change))
        answer->reason = g_strdup(c->verdict == VERDICT_FAILED    ? "fails the case"
                                  : c->verdict == VERDICT_SKIPPED ? "skips the case"
                                                                  : "lacks the case");
}

static Quarry *quarry_at(const Question *question, unsigned index)
{
    return ((const Curve *)question->curves->pdata[index])->owner;
}

static bool is_direction_clear(const Case *c, void *data)
{
    const Question *question = data;
    const char *metric = quarry_at(question, 0)->metric;
    Reading reading = reading_of(c, case_find_metric(c, metric));

    return question_is_answered(question, &reading, c->threshold);
}

static void announce(const WitnessLine *line, const Question *question)
{
    static const char *const verbs[] = {"trying", "comparing", "confirming"};
    unsigned count = question->curves->len;
    unsigned left = question->steps_left - 1;
    g_autofree char *cases =
        count == 1 ? g_strdup(quarry_at(question, 0)->name) : g_strdup_printf("%u cases", count);

    log_info("Step %u (about %u left): %s %.10s against %.10s, for %s", line->witness->steps, left,
             verbs[question->ask], (char *)line->commits->pdata[question->to],
             (char *)line->commits->pdata[question->from], cases);
}

static const Case *find_case(const GPtrArray *cases, const char *name)
{
    FOR_EACH (const Case, c, cases)
        if (g_str_equal(c->name, name))
            return c;
    return NULL;
}

static bool was_never_started(const Case *c)
{
    return c->verdict == VERDICT_INCONCLUSIVE && c->primary.sides[SIDE_HEAD].rounds->len == 0;
}

/* `cases` is NULL where the head does not build. */
static bool record_all(Witness *witness, const Question *question, const char *key,
                       const GPtrArray *cases, GError **error)
{
    for (unsigned i = 0; i < question->curves->len; i++) {
        const Quarry *quarry = quarry_at(question, i);
        if (journal_find(witness->journal, key, quarry->name))
            continue;

        const Case *c = cases ? find_case(cases, quarry->name) : NULL;
        if (c && was_never_started(c))
            return error_set(error, ERROR_DEADLINE, "the budget is too small for a round of %s",
                             c->name);
        if (c) {
            witness_record(witness, key, c, quarry->metric);
            continue;
        }

        Answer *answer = journal_add(witness->journal, key, quarry->name);
        answer->reading.finding = cases ? FOUND_NO_HEAD : FOUND_NO_BUILD;
        answer->reason = g_strdup(cases ? "lacks the case" : "does not build or start");
    }
    return !witness->save || witness->save(witness->save_data, error);
}

static bool measure_missing(const WitnessLine *line, const Question *question, const char *key,
                            GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < question->curves->len; i++)
        if (!journal_find(line->witness->journal, key, quarry_at(question, i)->name))
            g_ptr_array_add(names, (char *)quarry_at(question, i)->name);
    if (names->len == 0)
        return true;

    Comparison comparison = {.names = names, .goal.one_layout = question->ask != ASK_PROOF};
    if (question->ask == ASK_LEVEL) {
        comparison.goal.is_settled = is_direction_clear;
        comparison.goal.data = (void *)question;
        comparison.goal.error_rate = LEVEL_ERROR_RATE;
    }

    announce(line, question);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) cases =
        witness_measure(line->witness, line->commits->pdata[question->from],
                        line->commits->pdata[question->to], comparison, &cause);
    if (cases || error_is(cause, ERROR_BUILD))
        return record_all(line->witness, question, key, cases, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

bool witness_compare(const Question *question, Reading *readings, void *line, GError **error)
{
    const WitnessLine *on = line;
    char **commits = (char **)on->commits->pdata;
    g_autofree char *key = journal_question(question->ask, commits[question->from],
                                            commits[question->to], commits[question->end]);

    on->witness->steps++;
    if (!measure_missing(on, question, key, error))
        return false;

    for (unsigned i = 0; i < question->curves->len; i++) {
        Quarry *quarry = quarry_at(question, i);
        const Answer *answer = journal_find(on->witness->journal, key, quarry->name);
        readings[i] = answer->reading;
        if (!quarry->metric)
            quarry->metric = answer->metric ? answer->metric : "time";
        if (answer->reason)
            g_hash_table_insert(on->reasons, commits[question->to], answer->reason);
    }
    return true;
}
