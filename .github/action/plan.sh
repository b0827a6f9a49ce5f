#!/bin/bash
# plan.sh SOURCE: checks the action's inputs, and names its folders, caches and artifacts.
set -euo pipefail
source=$1
home=$RUNNER_TEMP/perfgate

refuse() {
    echo "::error title=perfgate::$1"
    exit 2
}

[[ $RUNNER_OS == Linux ]] || refuse 'perfgate runs on Linux only'
[[ $PERFGATE_ACTION_KEY =~ ^[A-Za-z0-9_-]{0,64}$ ]] ||
    refuse 'key may have up to 64 letters, digits, hyphens and underscores'
[[ $PERFGATE_ACTION_SHARD =~ ^([0-9]+/[0-9]+)?$ ]] || refuse 'shard must have the form I/N, as in 2/4'

# A fork can rewrite the workflow for one run, and fill its pull request's cache with anything. So
# its runs read no cache, and events that may run its code in a branch's name write none.
restore=true save=false
case $GITHUB_EVENT_NAME in
push | schedule | workflow_dispatch) save=true ;;
pull_request)
    [[ -n $HEAD_REPOSITORY && $HEAD_REPOSITORY == "$BASE_REPOSITORY" ]] || restore=false
    save=$restore
    ;;
pull_request*) restore=false ;;
esac
[[ $PERFGATE_ACTION_CACHE == true ]] || restore=false save=false

gate=perfgate${PERFGATE_ACTION_KEY:+-$PERFGATE_ACTION_KEY}
artifact=$gate${PERFGATE_ACTION_SHARD:+.shard-${PERFGATE_ACTION_SHARD/\//-of-}}
read -r command _ <<<"$PERFGATE_ACTION_COMMAND"
builds=true wanted=$gate
case $command in
report) builds=false wanted="$gate.shard-*" ;;
post | compare | doctor | init) builds=false ;;
esac

# The libraries' versions differ between releases, and the CUDA harness needs a toolkit.
# shellcheck source=/dev/null
system=$(. /etc/os-release && echo "$ID-${VERSION_ID:-}-$(uname -m)")
digest=$(
    cd "$source"
    {
        find Makefile action.yml gate reporters -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
        nvcc --version 2>/dev/null || true
    } | sha256sum | cut -c 1-16
)

mkdir -p "$home/kept"
cat >>"$GITHUB_OUTPUT" <<END
source=$source
prefix=$home/tool-$digest
kept=$home/kept
collected=$(mktemp -d "$home/collected.XXXXXX")
restore=$restore
save=$save
builds=$builds
artifact=$artifact
wanted=$wanted
tool-key=perfgate-tool-$system-$digest
builds-key=perfgate-builds-$system-$artifact+$GITHUB_JOB-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
builds-fallbacks<<KEYS
perfgate-builds-$system-$artifact+
perfgate-builds-$system-$gate
KEYS
END
