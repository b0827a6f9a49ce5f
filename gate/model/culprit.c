#include "gate/model/culprit.h"

static const Field culprit_fields[] = {
    {FIELD(Culprit, candidates, TEXTS, .required = true)},
    {FIELD(Culprit, cases, TEXTS, .required = true)},
};
const Schema culprit_schema = {SCHEMA(Culprit, culprit_fields)};
