#include "gate/formats/documents.h"

#include "gate/formats/readers.h"

#define HISTORY_PREFIX "window.BENCHMARK_DATA = "
#define WHITE_SPACE " \t\n"

/* A field that tells whose a row or a document is. */
typedef struct {
    const char *field;
    Format format;
    RowReader *read;
} Mark;

static const Mark ARRAY_ROWS[] = {
    {"primaryMetric", FORMAT_JMH, jmh_read_row}, {"value", FORMAT_JSON, action_read_row}, {0}};
static const Mark BENCHMARK_ROWS[] = {{"stats", FORMAT_PYTEST, pytest_read_row},
                                      {"states", FORMAT_NVBENCH, nvbench_read_row},
                                      {"real_time", FORMAT_GOOGLE_BENCHMARK, google_read_row},
                                      {"run_type", FORMAT_GOOGLE_BENCHMARK, google_read_row},
                                      {"error_occurred", FORMAT_GOOGLE_BENCHMARK, google_read_row},
                                      {0}};
static const Mark RESULT_ROWS[] = {{"command", FORMAT_HYPERFINE, hyperfine_read_row}, {0}};
static const Mark DOCUMENTS[] = {{"schema", FORMAT_PERFGATE, own_read_document},
                                 {"measured_values", FORMAT_CRITERION, criterion_read_message},
                                 {"deviation", FORMAT_CRITERION, libtest_read_message},
                                 {"lastUpdate", FORMAT_JSON, action_read_history},
                                 {0}};

/* The rows of a large array are parsed one at a time, which keeps memory small and gives each
 * error its line. */
typedef struct {
    Reading *reading;
    const char *saved_name;
    const char *text, *at, *end;
    GString *go_output; /* of `go test -json` */
    const char *fault;  /* where the error is */
} Cursor;

static bool fail_syntax(Cursor *cursor, GError **error)
{
    /* cJSON points at the end, or at the start of a string that is never closed. */
    const char *rest = cursor->at + strcspn(cursor->at, "\n");
    bool cut = !rest[strspn(rest, WHITE_SPACE)] && !strpbrk(cursor->at, "}]");

    cursor->fault = cursor->at;
    return error_fail(error,
                      cut ? "the JSON ends too soon; was the file cut short?" : "not valid JSON");
}

static bool take(Cursor *cursor, char c)
{
    cursor->at += strspn(cursor->at, WHITE_SPACE);
    if (*cursor->at != c)
        return false;
    cursor->at++;
    return true;
}

static cJSON *take_value(Cursor *cursor, GError **error)
{
    cursor->at += strspn(cursor->at, WHITE_SPACE);
    cJSON *value = cJSON_ParseWithLengthOpts(cursor->at, (size_t)(cursor->end - cursor->at) + 1,
                                             &cursor->at, false);
    if (!value)
        fail_syntax(cursor, error);
    return value;
}

static const Mark *find_mark(const Mark *marks, const cJSON *json)
{
    for (; marks->field; marks++)
        if (json_at(json, marks->field))
            return marks;
    return NULL;
}

/* After the opening bracket. The first row that has a mark picks the reader. */
static bool read_rows(Cursor *cursor, const Mark *marks, GError **error)
{
    const Mark *mark = NULL;

    if (take(cursor, ']'))
        return true;
    do {
        cursor->fault = cursor->at + strspn(cursor->at, WHITE_SPACE);
        g_autoptr(cJSON) row = take_value(cursor, error);
        if (!row)
            return false;
        mark = mark ? mark : find_mark(marks, row);
        if (!mark)
            continue;
        reading_recognise(cursor->reading, mark->format);
        if (!mark->read(cursor->reading, row, error))
            return false;
    } while (take(cursor, ','));
    return take(cursor, ']') || fail_syntax(cursor, error);
}

static void read_machine(Reading *reading, const cJSON *document)
{
    g_autofree char *google = google_machine(json_at(document, "context"));

    reading_set_machine(reading, google);
    reading_set_machine(reading, json_text(document, "machine_info.cpu.brand_raw"));
    reading_set_machine(reading, json_text(document, "machine_info.cpu.brand"));
    reading_set_machine(reading,
                        json_text(cJSON_GetArrayItem(json_at(document, "devices"), 0), "name"));
}

/* `document` lacks the rows that were read already. */
static bool read_whole(Cursor *cursor, const cJSON *document, GError **error)
{
    Reading *reading = cursor->reading;
    const Mark *mark = find_mark(DOCUMENTS, document);

    if (json_at(document, "context.num_cpus") || json_at(document, "machine_info") ||
        json_at(document, "meta.version.nvbench")) {
        reading->recognised = true; /* even without benchmarks */
        read_machine(reading, document);
    } else if (json_text(document, "Action") && json_text(document, "Output")) {
        g_string_append(cursor->go_output, json_text(document, "Output"));
    } else if (json_at(document, "iters") || json_at(document, "median.point_estimate")) {
        reading_recognise(reading, FORMAT_CRITERION);
        return criterion_read_saved(reading, cursor->saved_name, document, error);
    } else if (bencher_owns_document(document)) {
        reading_recognise(reading, FORMAT_JSON);
        return bencher_read_document(reading, document, error);
    } else if (mark) {
        reading_recognise(reading, mark->format);
        return mark->read(reading, document, error);
    }
    return true;
}

static bool read_member(Cursor *cursor, cJSON *document, GError **error)
{
    g_autoptr(cJSON) key = take_value(cursor, error);
    if (!key)
        return false;
    if (!cJSON_IsString(key) || !take(cursor, ':'))
        return fail_syntax(cursor, error);

    const Mark *marks = g_str_equal(key->valuestring, "benchmarks") ? BENCHMARK_ROWS
                        : g_str_equal(key->valuestring, "results")  ? RESULT_ROWS
                                                                    : NULL;
    if (marks && take(cursor, '['))
        return read_rows(cursor, marks, error);
    cJSON *value = take_value(cursor, error);
    return value && cJSON_AddItemToObject(document, key->valuestring, value);
}

static bool read_document(Cursor *cursor, GError **error)
{
    const char *start = cursor->at;
    g_autoptr(cJSON) document = cJSON_CreateObject();

    cursor->reading->run++;
    if (take(cursor, '['))
        return read_rows(cursor, ARRAY_ROWS, error);
    take(cursor, '{');
    do {
        if (!read_member(cursor, document, error))
            return false;
    } while (take(cursor, ','));
    if (!take(cursor, '}'))
        return fail_syntax(cursor, error);
    cursor->fault = start;
    return read_whole(cursor, document, error);
}

static bool begins_document(const char *at)
{
    if (*at != '{' && *at != '[')
        return false;

    char next = at[1 + strspn(at + 1, WHITE_SPACE)];
    return !next || (*at == '{' ? next == '"' : next == '{');
}

/* Harnesses write NaN and Infinity, which JSON lacks. Each becomes a string that is no number,
 * of the same length, so that positions stay true. */
static void blank_non_numbers(char *at)
{
    static const char *const words[] = {"Infinity", "inf", "NaN", "nan"};

    while (*(at += strcspn(at, "\"IiNn"))) {
        char *start = at++;
        if (*start == '"') {
            while (*(at += strcspn(at, "\"\\\n")) == '\\' && at[1])
                at += 2;
            at += *at != '\0';
        }
        for (size_t i = 0; i < G_N_ELEMENTS(words) && *start != '"'; i++)
            if (strncmp(start, words[i], strlen(words[i])) == 0) {
                at = start + strlen(words[i]);
                start -= start[-1] == '-';
                memset(start, ' ', (size_t)(at - start));
                start[0] = start[1] = '"';
            }
    }
}

static void add_position(const Cursor *cursor, GError **error)
{
    const char *line_start = cursor->text;
    size_t line = 1;

    for (const char *at = cursor->text; at < cursor->fault; at++)
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    g_prefix_error(error, "line %zu, column %td: ", line, cursor->fault - line_start + 1);
}

/* The start of the next document, from the line of `at` on, or NULL. */
static const char *find_document(const char *at)
{
    for (; *at; at += strcspn(at, "\n")) {
        at += strspn(at, WHITE_SPACE);
        if (strncmp(at, HISTORY_PREFIX, strlen(HISTORY_PREFIX)) == 0)
            at += strlen(HISTORY_PREFIX);
        if (begins_document(at))
            return at;
    }
    return NULL;
}

bool documents_read(Reading *reading, const char *text, const char *saved_name, GError **error)
{
    const char *first = find_document(text);
    if (!first)
        return true;

    g_autofree char *copy = g_strdup(text);
    g_autoptr(GString) go_output = g_string_new(NULL);
    g_autoptr(GError) first_fault = NULL;
    Cursor cursor = {reading,   saved_name, copy, copy + (first - text), copy + strlen(copy),
                     go_output, NULL};

    blank_non_numbers(copy + (first - text));
    while ((cursor.at = find_document(cursor.at))) {
        g_autoptr(GError) fault = NULL;
        if (read_document(&cursor, &fault) || (first_fault && !reading->recognised))
            continue;
        add_position(&cursor, &fault);
        g_clear_error(&first_fault);
        first_fault = g_steal_pointer(&fault);
        if (reading->recognised) {
            g_propagate_error(error, g_steal_pointer(&first_fault));
            return false;
        }
    }
    if (first_fault && !reading->recognised) {
        g_propagate_error(error, g_steal_pointer(&first_fault));
        return false;
    }
    if (go_output->len == 0)
        return true;

    g_auto(GStrv) lines = g_strsplit(go_output->str, "\n", -1);
    reading_recognise(reading, FORMAT_GO);
    return go_read_lines(reading, lines, error);
}
