/* Student's t distribution. The degrees of freedom need not be whole. */
#pragma once

/* The probability of a value above t. */
double student_tail(double t, double freedom);

/* The value above which that probability lies, for 0 < tail < 1. */
double student_critical(double tail, double freedom);
