#include "gate/model/standing.h"

static const Field standing_fields[] = {
    {FIELD(Standing, runs, COUNT, .required = true)},
    {FIELD(Standing, median, NUMBER)},
    {FIELD(Standing, verdict, CHOICE, .words = verdict_words)},
    {FIELD(Standing, history, NUMBERS)},
};
const Schema standing_schema = {SCHEMA(Standing, standing_fields)};
