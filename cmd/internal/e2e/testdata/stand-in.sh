#!/bin/sh
# Stands in for `claude -p`. It notes how it was run, keeps a transcript and fires hooks as Claude Code does, and between them does what $HOME/turn says.
run=$HOME/runs/$$
mkdir -p "$run" "$HOME/.claude/projects/p"
cat >"$run/prompt"
echo "$@" >"$run/arguments"
env >"$run/environment"
pwd -P >"$run/folder"
echo $$ >>"$HOME/runs/order"

id=$(printf '00000000-0000-4000-8000-%012d' $$)
while [ $# -gt 0 ]; do
  [ "$1" = --resume ] && id=$2
  shift
done
transcript=$HOME/.claude/projects/p/$id.jsonl
echo '{"type":"user","message":{"content":"A turn."}}' >>"$transcript"
hook() {
  printf '{"session_id":"%s","transcript_path":"%s","cwd":"%s"}' "$id" "$transcript" "$PWD" | sinaris hook claude "$1" >>"$run/heard"
}

hook start
hook prompt
answer='"result":"Done.","usage":{"input_tokens":100,"output_tokens":10},"total_cost_usd":0.5'
. "$HOME/turn" >&2
hook end
echo "{\"type\":\"result\",\"session_id\":\"$id\",$answer}"
