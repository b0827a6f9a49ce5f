#!/bin/bash
# run.sh PREFIX: runs the action's command, and exits as it does.
set -euo pipefail
perfgate=$1/bin/perfgate

export PERFGATE_CACHE=${PERFGATE_CACHE:-$RUNNER_TEMP/perfgate/kept}
export PERFGATE_CACHE_MB=${PERFGATE_CACHE_MB:-1500}
export CCACHE_MAXSIZE=${CCACHE_MAXSIZE:-500M}

# xargs knows quotes, and expands nothing.
mapfile -d '' words < <(xargs -r printf '%s\0' <<<"$PERFGATE_ACTION_COMMAND")
if ! wait $!; then
    echo '::error title=perfgate::command has a quote that is not closed'
    exit 2
fi
[[ -z $PERFGATE_ACTION_KEY ]] || words+=(--key "$PERFGATE_ACTION_KEY")
[[ -z $PERFGATE_ACTION_SHARD ]] || words+=(--shard "$PERFGATE_ACTION_SHARD")

if [[ -n $PERFGATE_ACTION_COLLECTED ]]; then
    # No status is posted either, so a required one keeps waiting.
    if [[ ${words[0]} == post && -z $(ls -A "$PERFGATE_ACTION_COLLECTED") ]]; then
        echo '::notice title=perfgate::The run left no result for this key, so nothing is posted.'
        exit 0
    fi
    words+=("$PERFGATE_ACTION_COLLECTED")
fi

# Some runners, act among them, export the inputs. They would count towards each build's cache key.
inputs=(COMMAND KEY SHARD COLLECT PACKAGES WORKING-DIRECTORY WORKING_DIRECTORY CACHE TOKEN)

code=0
env "${inputs[@]/#/--unset=INPUT_}" "$perfgate" "${words[@]}" || code=$?
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
if ((code != 0)) && [[ ! -s $GITHUB_STEP_SUMMARY ]]; then
    echo '**perfgate could not do its job.** The log of this step says why.' >>"$GITHUB_STEP_SUMMARY"
fi
exit "$code"
