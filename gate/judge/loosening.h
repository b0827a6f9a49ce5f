/* A change can edit the gate that judges it, so the report says when it does. */
#pragma once

#include "gate/model/config.h"
#include "gate/model/result.h"

/* Warns of each way in which `head` asks less than `base`. `cases` are all that were listed. */
void loosening_warn(Result *result, const Config *base, const Config *head, const GPtrArray *cases);
