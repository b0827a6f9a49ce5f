/* How long to go on with a case that does not settle. */
#pragma once

#include <stdbool.h>

typedef struct {
    unsigned rounds;
    double spent_s;
    double needed_s;  /* in all, as far as can be foreseen */
    bool has_verdict; /* more rounds would only make it surer */
} Effort;

bool patience_is_over(const Effort *effort, double budget_s);

/* The budget under which one case may take this long. */
double patience_budget_for(double needed_s);
