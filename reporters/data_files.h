/* Reports for programs and spreadsheets: plain numbers, in the units of result.json. */
#pragma once

#include "gate/model/result.h"

char *report_csv(const Result *result);
char *report_rounds_csv(const Result *result);

/* In Chrome's trace event format. */
char *report_trace(const Result *result);

/* The changes in the machine code of all suspects; NULL where there are none. */
char *report_code_diff(const Result *result);
