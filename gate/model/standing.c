#include "gate/model/standing.h"

static const Field stored_run_fields[] = {
    {FIELD(StoredRun, commit, TEXT, .required = true)},
    {FIELD(StoredRun, date, TEXT, .required = true)},
    {FIELD(StoredRun, machine, TEXT)},
};
const Schema stored_run_schema = {SCHEMA(StoredRun, stored_run_fields)};

static const Field trend_fields[] = {
    {FIELD(Trend, runs, NUMBERS)},
    {FIELD(Trend, values, NUMBERS)},
    {FIELD(Trend, levels, NUMBERS)},
};
static const Schema trend_schema = {SCHEMA(Trend, trend_fields)};

static const Field step_fields[] = {
    {FIELD(Step, commit, TEXT, .required = true)},
    {FIELD(Step, previous, TEXT)},
    {FIELD(Step, date, TEXT)},
    {FIELD(Step, change, NUMBER, .required = true)},
    {FIELD(Step, before, NUMBER)},
    {FIELD(Step, after, NUMBER)},
    {FIELD(Step, point, COUNT)},
};
const Schema step_schema = {SCHEMA(Step, step_fields)};

static const Field approval_fields[] = {
    {FIELD(Approval, commit, TEXT, .required = true)},
    {FIELD(Approval, date, TEXT)},
    {FIELD(Approval, reason, TEXT)},
    {FIELD(Approval, point, COUNT)},
};
const Schema approval_schema = {SCHEMA(Approval, approval_fields)};

static const Field standing_fields[] = {
    {FIELD(Standing, runs, COUNT, .required = true)},
    {FIELD(Standing, median, NUMBER)},
    {FIELD(Standing, history, NUMBERS)},
    {FIELD(Standing, band, RANGE)},
    {FIELD(Standing, limit, NUMBER)},
    {FIELD(Standing, verdict, CHOICE, .words = verdict_words)},
    {FIELD(Standing, change, NUMBER)},
    {FIELD(Standing, interval, RANGE)},
    {FIELD(Standing, reason, TEXT)},
    {FIELD(Standing, drift, FLAG)},
    {FIELD(Standing, reference, TEXT)},
    {FIELD(Standing, creep, NUMBER)},
    {FIELD(Standing, toolchain_change, NUMBER)},
    {FIELD(Standing, trend, MEMBER, .schema = &trend_schema)},
    {FIELD(Standing, acceptances, OBJECTS, .schema = &approval_schema)},
};
const Schema standing_schema = {SCHEMA(Standing, standing_fields)};
