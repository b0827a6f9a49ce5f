#include "gate/build/wrappers.h"

#include "gate/base/cache.h"
#include "gate/base/disposable.h"
#include "gate/base/file.h"
#include "gate/base/list.h"
#include "gate/build/build.h"
#include "gate/build/digest.h"
#include "gate/build/environment.h"

/* Later layouts keep every loop where it is within its cache line, and spread the functions out.
 * That gives them other addresses, and other distances from each other. */
static const struct {
    const char *c, *rust;
} LAYOUTS[BUILD_LAYOUTS] = {
    {"-falign-functions=64 -falign-loops=64", "-Cllvm-args=-align-all-functions=6"},
    {"-falign-functions=256 -falign-loops=64", "-Cllvm-args=-align-all-functions=8"},
    {"-falign-functions=128 -falign-loops=64", "-Cllvm-args=-align-all-functions=7"},
};

/* clang warns of flags that a link or an assembly does not use, and before version 14 of
 * -falign-loops. */
#define CLANG_SILENCE "-Qunused-arguments -Wno-ignored-optimization-argument"

#define NOTES "notes"
#define ALIGNED_NOTE "perfgate:aligned"

/* Follows the lines that set its variables. It takes itself off PATH, so that a compiler which
 * starts another cannot come back to it. ccache is off for the rest of the build: in front of this
 * script it would not see the flags. A source that uses __FILE__ keeps its absolute path. */
static const char WRAPPER[] =
    "case :$PATH: in *:\"$bin\":*) PATH=${PATH%%\"$bin:\"*}${PATH#*\"$bin:\"} ;; esac\n"
    "COMPILER_PATH=${COMPILER_PATH#\"$libexec\"}\n"
    "COMPILER_PATH=${COMPILER_PATH#:}\n"
    "[ -n \"$COMPILER_PATH\" ] || unset COMPILER_PATH\n"
    "CCC_OVERRIDE_OPTIONS=${CCC_OVERRIDE_OPTIONS#\"$edits\"}\n"
    "[ -n \"$CCC_OVERRIDE_OPTIONS\" ] || unset CCC_OVERRIDE_OPTIONS\n"
    "unset CC_PRINT_OPTIONS\n"
    "case $#$1 in 0|1-[-vV]*|1-dump*|1-print*|*-cc1*) exec \"$compiler\" \"$@\" ;; esac\n"
    "printf '%s\\n' \"$compiler\" $aligned \"$@\" >>\"$notes\"\n"
    "if [ -n \"$ccache\" ]; then\n"
    "    unset CCACHE_DISABLE\n"
    "    export CCACHE_BASEDIR=\"$base\"\n"
    "    for word; do\n"
    "        case $word in \"$base\"/*.[cC]|\"$base\"/*.c[cpx+]*)\n"
    "            if grep -qs __FILE__ \"$word\"; then CCACHE_BASEDIR=; fi ;;\n"
    "        esac\n"
    "    done\n"
    "fi\n"
    "exec ${ccache:+\"$ccache\"} \"$compiler\" $flags ${map:+\"$map\"} \"$@\"\n";

/* A gcc that a build file names by its path looks for its compiler proper on COMPILER_PATH. */
static const char *const GCC_STAGES[] = {"cc1", "cc1plus", "f951"};
static const char GCC_STAGE[] =
    "printf '%s\\n' \"$COLLECT_GCC\" $aligned \"$@\" >>\"$notes\"\n"
    "COMPILER_PATH=${COMPILER_PATH##*\"$libexec\"}\n"
    "exec \"$(\"$COLLECT_GCC\" -print-prog-name=\"${0##*/}\")\" $flags \"$@\"\n";

static const char *c_flags(bool align, unsigned layout)
{
    return align ? LAYOUTS[layout % G_N_ELEMENTS(LAYOUTS)].c : "";
}

static const char *rust_flags(bool align, unsigned layout)
{
    return align ? LAYOUTS[layout % G_N_ELEMENTS(LAYOUTS)].rust : "";
}

void wrappers_identify(bool align, unsigned layout, GChecksum *digest)
{
    digest_add(digest, c_flags(align, layout));
    digest_add(digest, rust_flags(align, layout));
    digest_add(digest, WRAPPER);
    digest_add(digest, GCC_STAGE);
}

static char *flags_for(const Wrappers *wrappers, CompilerKind kind)
{
    const char *flags = c_flags(wrappers->align, wrappers->layout);

    if (kind == COMPILER_RUST)
        return g_strdup(rust_flags(wrappers->align, wrappers->layout));
    if (!*flags || kind == COMPILER_C)
        return g_strdup(flags);
    if (kind == COMPILER_CLANG)
        return g_strconcat(flags, " " CLANG_SILENCE, NULL);
    return g_strdelimit(g_strconcat("-Xcompiler=", flags, NULL), " ", ',');
}

/* For CCC_OVERRIDE_OPTIONS, where `#` keeps clang quiet about the edits and `^` puts a flag first.
 */
static char *clang_edits(const Wrappers *wrappers)
{
    g_autofree char *flags = flags_for(wrappers, COMPILER_CLANG);
    g_autoptr(GString) edits = g_string_new(flags);

    g_string_replace(edits, " ", " ^", 0);
    return g_strdup_printf("# ^%s ", edits->str);
}

static void append_variable(GString *script, const char *name, const char *value)
{
    g_autofree char *quoted = g_shell_quote(value ? value : "");

    /* If the build exports one of the same name, the compiler must not get ours. */
    g_string_append_printf(script, "unset %s; %s=%s\n", name, name, quoted);
}

static GString *start_script(const Wrappers *wrappers, CompilerKind kind)
{
    static const char *const PLACES[] = {"bin", "libexec", NOTES};
    GString *script = g_string_new("#!/bin/sh\n");
    g_autofree char *flags = flags_for(wrappers, kind);

    for (size_t i = 0; i < G_N_ELEMENTS(PLACES); i++) {
        g_autofree char *path = g_build_filename(wrappers->folder, PLACES[i], NULL);
        append_variable(script, PLACES[i], path);
    }
    append_variable(script, "flags", flags);
    append_variable(script, "aligned", wrappers->align ? ALIGNED_NOTE : "");
    return script;
}

static bool write_script(const char *path, const GString *script, GError **error)
{
    return disposable_write(path, script->str, -1, 0777, error);
}

static bool write_wrapper(const Wrappers *wrappers, const Compiler *compiler, const char *ccache,
                          const char *path, GError **error)
{
    bool cached = ccache && (compiler->kind == COMPILER_C || compiler->kind == COMPILER_CLANG) &&
                  !compiler_is_script(compiler->path);
    /* Without it the debug information, and so ccache's key, would hold the copy's path. */
    g_autofree char *map = g_strdup_printf("-fdebug-prefix-map=%s=.", wrappers->copy);
    g_autofree char *edits = clang_edits(wrappers);
    g_autoptr(GString) script = start_script(wrappers, compiler->kind);

    append_variable(script, "compiler", compiler->path);
    append_variable(script, "edits", edits);
    append_variable(script, "base", wrappers->base);
    append_variable(script, "ccache", cached ? ccache : NULL);
    append_variable(script, "map", cached ? map : NULL);
    return write_script(path, g_string_append(script, WRAPPER), error);
}

/* The program, or NULL where ccache is not to be used. */
static const char *prepare_ccache(const Toolchain *toolchain, GStrv *environment)
{
    bool wanted = toolchain->ccache && !g_environ_getenv(*environment, "CCACHE_DISABLE");
    environment_set(environment, "CCACHE_DISABLE", "1");
    if (!wanted)
        return NULL;

    if (!g_environ_getenv(*environment, "CCACHE_DIR")) {
        g_autofree char *folder = cache_folder("ccache", NULL);
        if (!folder)
            return NULL;
        environment_set(environment, "CCACHE_DIR", folder);
    }

    /* Its direct mode overlooks a new header that hides an old one, and its own check of the
     * compiler overlooks a new assembler or processor. */
    g_autofree char *check = g_strconcat("string:", toolchain->identity, NULL);
    environment_set(environment, "CCACHE_COMPILERCHECK", check);
    environment_set(environment, "CCACHE_NODIRECT", "1");
    environment_set(environment, "CCACHE_NODEPEND", "1");
    environment_set(environment, "CCACHE_SLOPPINESS", "");
    environment_set(environment, "CCACHE_IGNOREOPTIONS", "");
    return toolchain->ccache;
}

static bool wrap_path(const Wrappers *wrappers, const char *ccache, GStrv *environment,
                      GError **error)
{
    g_autofree char *bin = g_build_filename(wrappers->folder, "bin", NULL);

    FOR_EACH (const Compiler, compiler, wrappers->toolchain->compilers) {
        g_autofree char *path = g_build_filename(bin, compiler->name, NULL);
        if (!write_wrapper(wrappers, compiler, ccache, path, error))
            return false;
    }
    environment_prepend(environment, "PATH", bin);
    return true;
}

/* The wrapper keeps the compiler's name, from which build systems guess its kind. Where
 * its path would need quotes, hook_drivers() has to do. */
static bool wrap_variable(const Wrappers *wrappers, const char *ccache, const char *variable,
                          GStrv *environment, GError **error)
{
    const char *command = g_environ_getenv(*environment, variable);
    g_autoptr(Compiler) compiler = command ? compiler_named_by(command, wrappers->toolchain) : NULL;
    if (!compiler || !environment_is_plain(wrappers->folder))
        return true;

    g_autofree char *ending = g_strconcat("/", compiler->name, NULL);
    const char *name = g_strrstr(command, ending);
    g_autofree char *path = g_build_filename(wrappers->folder, variable, compiler->name, NULL);
    g_autofree char *replaced = g_strconcat(path, name ? name + strlen(ending) : "", NULL);
    environment_set(environment, variable, replaced);
    return write_wrapper(wrappers, compiler, ccache, path, error);
}

/* For a gcc or clang that is started by its path, and so past the wrappers. */
static bool hook_drivers(const Wrappers *wrappers, GStrv *environment, GError **error)
{
    g_autofree char *libexec = g_build_filename(wrappers->folder, "libexec", NULL);
    g_autoptr(GString) script = g_string_append(start_script(wrappers, COMPILER_C), GCC_STAGE);

    for (size_t i = 0; i < G_N_ELEMENTS(GCC_STAGES); i++) {
        g_autofree char *path = g_build_filename(libexec, GCC_STAGES[i], NULL);
        if (!write_script(path, script, error))
            return false;
    }
    environment_prepend(environment, "COMPILER_PATH", libexec);

    g_autofree char *notes = g_build_filename(wrappers->folder, NOTES, NULL);
    environment_set(environment, "CC_PRINT_OPTIONS", "1");
    environment_set(environment, "CC_PRINT_OPTIONS_FILE", notes);
    if (wrappers->align) {
        g_autofree char *edits = clang_edits(wrappers);
        g_autofree char *all =
            g_strconcat(edits, g_environ_getenv(*environment, "CCC_OVERRIDE_OPTIONS"), NULL);
        environment_set(environment, "CCC_OVERRIDE_OPTIONS", all);
    }
    return true;
}

bool wrappers_install(const Wrappers *wrappers, GStrv *environment, GError **error)
{
    const char *ccache = prepare_ccache(wrappers->toolchain, environment);

    for (const CompilerVariable *variable = COMPILER_VARIABLES; variable->name; variable++)
        if (!wrap_variable(wrappers, ccache, variable->name, environment, error))
            return false;
    return wrap_path(wrappers, ccache, environment, error) &&
           hook_drivers(wrappers, environment, error);
}

char *wrappers_read_notes(const Wrappers *wrappers)
{
    g_autofree char *path = g_build_filename(wrappers->folder, NOTES, NULL);
    g_autofree char *text = file_read(path, G_MAXINT, NULL, NULL);
    char *notes = text ? g_steal_pointer(&text) : g_strdup("");

    /* clang writes its own as ` "word" "word"`. */
    for (char *quote = strstr(notes, "\" \""); quote; quote = strstr(quote, "\" \""))
        memset(quote, '\n', strlen("\" \""));
    return g_strdelimit(notes, "\"", '\n');
}

bool wrappers_aligned(const Wrappers *wrappers, const char *notes)
{
    return wrappers->align &&
           (strstr(notes, ALIGNED_NOTE) || strstr(notes, "\n-function-alignment\n"));
}
