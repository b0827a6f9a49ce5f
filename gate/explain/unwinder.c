#include "gate/explain/unwinder.h"

#include <elfutils/libdwfl.h>
#include <stdlib.h>

enum { DEEPEST_FRAME = 32 };

/* What is known of the process that was seen last. */
struct Unwinder {
    char *prefix;
    pid_t process;
    char *program;
    Dwfl *modules;
    GHashTable *places; /* Place, by address: libdw searches the whole symbol table each time */
};

typedef struct {
    Unwinder *unwinder;
    unsigned depth;
    Place found;
    const char *callee;
} Walk;

/* libdw's own search for debugging information would ask servers on the network. */
static int find_no_debuginfo(G_GNUC_UNUSED Dwfl_Module *module, G_GNUC_UNUSED void **data,
                             G_GNUC_UNUSED const char *name, G_GNUC_UNUSED Dwarf_Addr base,
                             G_GNUC_UNUSED const char *file, G_GNUC_UNUSED const char *link,
                             G_GNUC_UNUSED GElf_Word checksum, G_GNUC_UNUSED char **found)
{
    return -1;
}

Unwinder *unwinder_new(const char *folder)
{
    Unwinder *unwinder = g_new0(Unwinder, 1);
    char *real = realpath(folder, NULL);

    unwinder->prefix = g_strconcat(real ? real : folder, "/", NULL);
    unwinder->places = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    free(real);
    return unwinder;
}

static void forget_process(Unwinder *unwinder)
{
    g_clear_pointer(&unwinder->modules, dwfl_end);
    g_clear_pointer(&unwinder->program, g_free);
    g_hash_table_remove_all(unwinder->places);
}

void unwinder_free(Unwinder *unwinder)
{
    forget_process(unwinder);
    g_hash_table_unref(unwinder->places);
    g_free(unwinder->prefix);
    g_free(unwinder);
}

static void study_process(Unwinder *unwinder, pid_t process)
{
    static const Dwfl_Callbacks CALLBACKS = {.find_elf = dwfl_linux_proc_find_elf,
                                             .find_debuginfo = find_no_debuginfo};
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", process);
    g_autofree char *program = g_file_read_link(link, NULL);

    if (unwinder->process == process && g_strcmp0(program, unwinder->program) == 0)
        return;
    forget_process(unwinder);
    unwinder->process = process;
    unwinder->program = g_steal_pointer(&program);
    unwinder->modules = dwfl_begin(&CALLBACKS);
    dwfl_linux_proc_report(unwinder->modules, process);
    dwfl_report_end(unwinder->modules, NULL, NULL);
    dwfl_linux_proc_attach(unwinder->modules, process, true);
}

static const Place *place_at(Unwinder *unwinder, Dwarf_Addr address)
{
    Place *place = g_hash_table_lookup(unwinder->places, (void *)address);
    if (place)
        return place;

    place = g_new0(Place, 1);
    g_hash_table_insert(unwinder->places, (void *)address, place);

    Dwfl_Module *module = dwfl_addrmodule(unwinder->modules, address);
    Dwarf_Addr end = 0;
    const char *file = dwfl_module_info(module, NULL, NULL, &end, NULL, NULL, NULL, NULL);
    if (address < end) {
        GElf_Off offset = 0;
        GElf_Sym symbol = {0};
        const char *name =
            dwfl_module_addrinfo(module, address, &offset, &symbol, NULL, NULL, NULL);
        place->file = g_intern_string(file);
        place->symbol = offset < symbol.st_size ? g_intern_string(name) : NULL;
        place->start = symbol.st_value;
        place->size = symbol.st_size;
    }
    return place;
}

static int visit_frame(Dwfl_Frame *frame, void *data)
{
    Walk *walk = data;
    Dwarf_Addr address = 0;
    bool executing = false;

    if (!dwfl_frame_pc(frame, &address, &executing))
        return DWARF_CB_ABORT;

    /* A caller's address is the one after its call, which may be another function's. */
    const Place *place = place_at(walk->unwinder, address - !executing);
    if (walk->depth++ == 0)
        walk->found = *place;
    if (!place->file)
        return DWARF_CB_ABORT;

    bool ours = g_str_has_prefix(place->file, walk->unwinder->prefix);
    if (ours && place->symbol) {
        walk->found = *place;
        walk->found.library_call = walk->callee;
        return DWARF_CB_ABORT;
    }
    if (!ours) {
        g_autofree char *library = g_path_get_basename(place->file);
        walk->callee = place->symbol ? place->symbol : g_intern_string(library);
    }
    return walk->depth < DEEPEST_FRAME ? DWARF_CB_OK : DWARF_CB_ABORT;
}

Place unwinder_locate(Unwinder *unwinder, Thread stopped)
{
    Walk walk = {.unwinder = unwinder};

    study_process(unwinder, stopped.process);
    dwfl_getthread_frames(unwinder->modules, stopped.id, visit_frame, &walk);

    /* It may be in a library that was loaded since. */
    if (!walk.found.file)
        unwinder->process = 0;
    return walk.found;
}
