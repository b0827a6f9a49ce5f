/* A table of phrases, which every format lays out in its own way. */
#pragma once

#include "gate/model/case.h"

typedef enum { TONE_PLAIN, TONE_BAD, TONE_DOUBT, TONE_GOOD, TONE_QUIET } Tone;

typedef struct {
    char *phrase; /* NULL when empty */
    Tone tone;
    double order; /* what a page sorts by; NAN for the text */
} Cell;

typedef struct {
    char *title;
    bool numeric;
    bool used; /* a column without any text is not shown */
} Column;

typedef struct {
    const Case *c; /* what the row is about, or NULL */
    Cell cells[];
} Row;

typedef struct {
    GArray *columns; /* Column */
    GPtrArray *rows; /* Row */
} Table;

/* Titles are parted by '|', and those of numeric columns start with '>'. */
Table *table_new(const char *titles);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Takes the title, a phrase. Only before the first row. */
void table_add_column(Table *table, char *title, bool numeric);
void table_add_row(Table *table, const Case *c);

/* Fills a cell of the last row, from a pattern of phrase_format(). */
Cell *table_set(Table *table, unsigned column, const char *pattern, ...);
Cell *table_set_value(Table *table, unsigned column, double value, const char *unit);
Cell *table_set_change(Table *table, unsigned column, double change);

static inline Column *table_column(const Table *table, unsigned index)
{
    return &g_array_index(table->columns, Column, index);
}

/* Visits the index of each column that is shown. */
#define FOR_EACH_COLUMN(index, table)                                                              \
    for (unsigned(index) = 0; (index) < (table)->columns->len; (index)++)                          \
        if (table_column((table), (index))->used)
