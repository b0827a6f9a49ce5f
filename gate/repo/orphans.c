#include "gate/repo/orphans.h"

#include "gate/base/list.h"
#include "gate/repo/private.h"

static int hide_what_is_reached(git_revwalk *walk)
{
    static const char *const GLOBS[] = {"refs/heads/*", "refs/remotes/*", "refs/tags/*"};
    int code = git_revwalk_hide_head(walk);

    for (size_t i = 0; code == 0 && i < G_N_ELEMENTS(GLOBS); i++)
        code = git_revwalk_hide_glob(walk, GLOBS[i]);
    return code;
}

GHashTable *orphans_among(Repo *repo, const GPtrArray *commits, GError **error)
{
    g_autoptr(GHashTable) orphans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (commits->len == 0)
        return g_steal_pointer(&orphans);

    git_revwalk *walk = NULL;
    git_oid id;
    int code = git_revwalk_new(&walk, repo_git(repo));
    FOR_EACH (const char, commit, commits)
        if (code == 0 && (code = git_oid_fromstr(&id, commit)) == 0)
            code = git_revwalk_push(walk, &id);
    if (code == 0)
        code = hide_what_is_reached(walk);
    while (code == 0 && (code = git_revwalk_next(&id, walk)) == 0)
        g_hash_table_add(orphans, g_strdup(git_oid_tostr_s(&id)));
    git_revwalk_free(walk);

    if (code == GIT_ITEROVER)
        return g_steal_pointer(&orphans);
    repo_fail(error, code, "cannot walk the history");
    return NULL;
}
