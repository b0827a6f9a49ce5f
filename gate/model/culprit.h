/* What bisect found. */
#pragma once

#include "gate/base/schema.h"

typedef struct {
    GPtrArray *candidates; /* commits; one, unless broken commits hide the culprit */
    GPtrArray *cases;      /* names */
} Culprit;

extern const Schema culprit_schema;
