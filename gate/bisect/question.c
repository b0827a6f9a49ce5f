#include "gate/bisect/question.h"

#include <math.h>

static const double LARGEST_LEVEL = 50;

/* Code layout alone moves a level by about this much, so knowing it better is of no use. */
static const double FINEST_WIDTH = 0.005;

double level_of(double change)
{
    return isnan(change) ? 0 : CLAMP(log1p(change), -LARGEST_LEVEL, LARGEST_LEVEL);
}

/* A level near the bracket's middle has part of the change on either side, and then both turns are
 * right. So the interval need only leave the far quarter. */
bool question_is_answered(const Question *question, const Reading *reading, double threshold)
{
    double bottom = fmin(question->bracket[0], question->bracket[1]);
    double top = fmax(question->bracket[0], question->bracket[1]);
    double quarter = (top - bottom) / 4;
    double low = level_of(reading->interval[0]);
    double high = level_of(reading->interval[1]);

    if (isnan(reading->interval[0]) || isnan(reading->interval[1]))
        return false;
    if (high - low < fmax(threshold / 2, FINEST_WIDTH))
        return true;
    return level_of(reading->change) > (bottom + top) / 2 ? low > bottom + quarter
                                                          : high < top - quarter;
}
