#include "gate/base/list.h"
#include "reporters/data_files.h"

#include <math.h>

/* A viewer cannot draw spans that overlap on one thread, so each category has several. */
enum { LANES = 8 };

typedef struct {
    unsigned first_id;
    double busy_until_s[LANES];
} Category;

static cJSON *add_event(cJSON *events, const char *name, const char *phase, unsigned thread)
{
    cJSON *event = cJSON_CreateObject();
    g_autofree char *valid = g_utf8_make_valid(name, -1);

    cJSON_AddStringToObject(event, "name", valid);
    cJSON_AddStringToObject(event, "ph", phase);
    cJSON_AddNumberToObject(event, "pid", 1);
    cJSON_AddNumberToObject(event, "tid", thread);
    cJSON_AddItemToArray(events, event);
    return event;
}

static void name_thread(cJSON *events, const char *kind, unsigned thread, const char *name)
{
    cJSON *event = add_event(events, kind, "M", thread);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(event, "args"), "name", name);
}

static unsigned take_lane(cJSON *events, GHashTable *categories, const Span *span)
{
    Category *category = g_hash_table_lookup(categories, span->category);
    if (!category) {
        category = g_new0(Category, 1);
        category->first_id = 1 + LANES * g_hash_table_size(categories);
        g_hash_table_insert(categories, span->category, category);
    }

    unsigned lane = 0;
    while (lane + 1 < LANES && category->busy_until_s[lane] > span->start_s + 1e-6)
        lane++;
    if (category->busy_until_s[lane] == 0)
        name_thread(events, "thread_name", category->first_id + lane, span->category);
    category->busy_until_s[lane] = span->start_s + span->duration_s;
    return category->first_id + lane;
}

static int compare_start(const void *left, const void *right)
{
    double a = (*(const Span *const *)left)->start_s;
    double b = (*(const Span *const *)right)->start_s;
    return (a > b) - (a < b);
}

char *report_trace(const Result *result)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    g_autoptr(GHashTable) categories = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GPtrArray) spans = g_ptr_array_copy(result->spans, NULL, NULL);
    cJSON *events = cJSON_AddArrayToObject(json, "traceEvents");

    name_thread(events, "process_name", 0, "perfgate");
    g_ptr_array_sort(spans, compare_start);
    FOR_EACH (const Span, span, spans) {
        cJSON *event = add_event(events, span->name, "X", take_lane(events, categories, span));
        cJSON_AddStringToObject(event, "cat", span->category);
        cJSON_AddNumberToObject(event, "ts", round(1e6 * span->start_s));
        cJSON_AddNumberToObject(event, "dur", floor(1e6 * span->duration_s));
    }
    cJSON_AddStringToObject(json, "displayTimeUnit", "ms");
    return json_print(json);
}
