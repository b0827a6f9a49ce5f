#include "gate/baseline/import.h"

#include "gate/base/list.h"

/* Fewer digits could be any commit's, by chance. */
enum { FEWEST_DIGITS = 7 };

/* A record being filled. A name that comes again for its commit and date starts another. */
typedef struct {
    Record *record;
    GHashTable *names; /* the archive's own strings */
} Draft;

typedef struct {
    Repo *repo;
    const Machine *machine;
    GHashTable *stored;  /* a value's identity -> how often the store has it */
    GHashTable *commits; /* as the archive names it -> Commit, or NULL where the clone lacks it */
    GPtrArray *drafts;   /* Draft, in the order of the archive */
    GHashTable *open;    /* a date and commit -> its last Draft */
} Import;

static char *identity(const char *name, const char *commit, const char *date, double value)
{
    return g_strdup_printf("%s\n%.*s\n%s\n%.12g", name, FEWEST_DIGITS, commit, date, value);
}

static void count_stored(Import *import, Store *store)
{
    FOR_EACH (const RecordName, name, store->names) {
        g_autoptr(Record) record = name->kind == RECORD_IMPORTED ? store_read(store, name) : NULL;
        if (!record || !record->recorded)
            continue;
        FOR_EACH (const RecordEntry, entry, record->entries) {
            char *key = identity(entry->name, record->commit, record->recorded, entry->median);
            unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(import->stored, key));
            g_hash_table_insert(import->stored, key, GUINT_TO_POINTER(count + 1));
        }
    }
}

static bool take_stored(Import *import, char *key)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(import->stored, key));

    if (count > 0)
        g_hash_table_insert(import->stored, key, GUINT_TO_POINTER(count - 1));
    else
        g_free(key);
    return count > 0;
}

static const Commit *find_commit(Import *import, const char *name)
{
    if (!g_hash_table_contains(import->commits, name)) {
        size_t digits = strspn(name, "0123456789abcdefABCDEF");
        g_autofree char *id =
            name[digits] || digits >= FEWEST_DIGITS ? repo_resolve(import->repo, name, NULL) : NULL;
        g_hash_table_insert(import->commits, (char *)name,
                            id ? repo_commit(import->repo, id, NULL) : NULL);
    }
    return g_hash_table_lookup(import->commits, name);
}

static Record *record_for(Import *import, const Datum *datum, const Commit *commit,
                          const char *date)
{
    char *key = g_strconcat(date, datum->commit, NULL);
    Draft *draft = g_hash_table_lookup(import->open, key);

    if (!draft || g_hash_table_contains(draft->names, datum->name)) {
        draft = g_new(Draft, 1);
        draft->names = g_hash_table_new(NULL, NULL);
        draft->record = record_new(RECORD_IMPORTED, commit ? commit->id : datum->commit,
                                   commit ? commit->time : datum->time, import->machine);
        g_free(draft->record->recorded);
        draft->record->recorded = g_strdup(date);
        g_ptr_array_add(import->drafts, draft);
    }
    g_hash_table_insert(import->open, key, draft);
    g_hash_table_add(draft->names, (char *)datum->name);
    return draft->record;
}

static bool add_datum(Import *import, const Datum *datum)
{
    const Commit *commit = find_commit(import, datum->commit);
    g_autofree char *date = record_date(datum->time);
    if (take_stored(import,
                    identity(datum->name, commit ? commit->id : datum->commit, date, datum->value)))
        return false;

    RecordEntry *entry = schema_new(&record_entry_schema);
    entry->name = g_strdup(datum->name);
    entry->unit = g_strdup(datum->unit);
    entry->higher_is_better = datum->higher_is_better;
    entry->median = datum->value;
    record_add_entry(record_for(import, datum, commit, date), entry);
    return true;
}

static void draft_free(Draft *draft)
{
    record_free(draft->record);
    g_hash_table_unref(draft->names);
    g_free(draft);
}

bool import_archive(Store *store, Repo *repo, const Archive *archive, const Machine *machine,
                    unsigned *added, GError **error)
{
    g_autoptr(GHashTable) stored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) commits =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)commit_free);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Import import = {repo, machine, stored, commits, drafts, open};

    count_stored(&import, store);
    for (unsigned i = 0; i < archive->data->len; i++)
        *added += add_datum(&import, &g_array_index(archive->data, Datum, i));
    FOR_EACH (const Draft, draft, drafts)
        if (!store_add(store, draft->record, error))
            return false;
    return true;
}
