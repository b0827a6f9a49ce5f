/* Judges a case from its rounds so far, and says whether more of them are worth their time. */
#pragma once

#include "gate/model/case.h"

typedef struct {
    double error_rate; /* for each metric */
    bool few_rounds;   /* rounds are so long that a distribution has to be assumed */
} Standard;

typedef struct {
    bool settled;         /* more rounds would hardly change the verdict */
    double rounds_needed; /* until then, in all, at the noise seen so far */
} Outlook;

/* After policy_apply(): sets the verdict, from the gated metrics. A case with one side gets none,
 * and is settled when its median is known well enough. */
Outlook judge_case(Case *c, const Standard *standard);

/* When the rounds are over: judges the other metrics too, and notes what the figures assume. */
void judge_finish(Case *c, const Standard *standard);
