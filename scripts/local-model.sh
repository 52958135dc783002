#!/usr/bin/env bash
# Starts a small instruction-tuned model on loopback, served by Ollama.
set -euo pipefail

usage() {
  cat <<'END'
Usage: scripts/local-model.sh [135m|360m|1.7b]...   start SmolLM2 of that size (default 360m)
       scripts/local-model.sh stop                  stop the server that this script started

Uses the ollama on PATH, or installs it from conda-forge with micromamba, mamba
or conda. Weights come from huggingface.co and are kept for the next time.

  ASSAY_MODEL_PORT     port on 127.0.0.1 (default 11435, beside any Ollama of your own)
  ASSAY_MODEL_HOME     where everything is kept (default ~/.cache/assay)
  ASSAY_MODEL_THREADS  CPU threads for a model (default: Ollama's choice)
END
}

home=${ASSAY_MODEL_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/assay}
port=${ASSAY_MODEL_PORT:-11435}
url=http://127.0.0.1:$port
pid_file=$home/server-$port.pid
log=$home/server-$port.log
export OLLAMA_HOST=127.0.0.1:$port OLLAMA_MODELS=$home/models OLLAMA_NO_CLOUD=1

say() { echo "local-model: $*" >&2; }
fail() { say "$@"; exit 2; }
answering() { curl -fs -m 2 -o /dev/null "$url/api/version"; }

stop_server() {
  # A stale file may name a process that is no longer ours.
  if [ -f "$pid_file" ] && ps -p "$(cat "$pid_file")" -o args= | grep -q 'ollama serve'; then
    kill "$(cat "$pid_file")"
    say "stopped the server on $url"
  else
    say "no server of ours is running on $url"
  fi
  rm -f "$pid_file"
}

find_ollama() {
  PATH=$PATH:$home/ollama/bin
  command -v ollama >/dev/null && return
  local installer
  installer=$(command -v micromamba mamba conda | head -n 1) || true
  [ -n "$installer" ] || fail "install Ollama (ollama.com), or micromamba so that this script can"
  say "installing Ollama from conda-forge"
  "$installer" create -y -q -p "$home/ollama" --override-channels -c conda-forge 'ollama=0.24.0=cpu*' >&2
}

start_server() {
  answering && return
  nohup ollama serve >"$log" 2>&1 </dev/null &
  echo $! >"$pid_file"
  for _ in $(seq 120); do
    answering && return
    sleep 0.5
  done
  fail "Ollama did not start on $url; see $log"
}

# SmolLM2 was trained on ChatML with this default system message. Its own
# template has no place for tools, so this one adds them in the <tool_call> form
# that the 1.7B model was taught.
modelfile() {
  cat <<'END'
FROM .
TEMPLATE """<|im_start|>system
{{ if .System }}{{ .System }}{{ else }}You are a helpful AI assistant named SmolLM, trained by Hugging Face{{ end }}
{{- if .Tools }}
You have access to these functions:
<tools>{{ json .Tools }}</tools>
To call one, reply in exactly this format, with no other text:
<tool_call>[{"name": "the function's name", "arguments": {"its parameter": "the value"}}]</tool_call>
{{- end }}<|im_end|>
{{ range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range $i, $call := .ToolCalls }}{{ if $i }}, {{ end }}{"name": "{{ $call.Function.Name }}", "arguments": {{ json $call.Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The function replied: {{ .Content }}
Call another, or give your answer in plain words.<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
"""
PARAMETER stop "<|im_end|>"
PARAMETER stop "<|im_start|>"
END
  [ -z "${ASSAY_MODEL_THREADS:-}" ] || echo "PARAMETER num_thread $ASSAY_MODEL_THREADS"
}

import_model() {
  local size=$1 repository weights=$home/weights/$1 file
  repository=HuggingFaceTB/SmolLM2-$(echo "$size" | tr mb MB)-Instruct
  ollama show "smollm2:$size" >/dev/null 2>&1 && return
  say "downloading $repository"
  mkdir -p "$weights"
  for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
    [ -f "$weights/$file" ] && continue
    curl -fsSL --retry 3 -o "$weights/$file.part" "https://huggingface.co/$repository/resolve/main/$file" ||
      fail "could not download $file of $repository; check that huggingface.co can be reached"
    mv "$weights/$file.part" "$weights/$file"
  done
  say "importing it as smollm2:$size"
  modelfile >"$weights/Modelfile"
  (cd "$weights" && ollama create "smollm2:$size" --quantize q8_0 >import.log 2>&1) ||
    fail "Ollama could not import the weights; see $weights/import.log"
  rm -r "$weights"
}

[ $# -gt 0 ] || set -- 360m
for size in "$@"; do
  case $size in
    135m | 360m | 1.7b) ;;
    stop) stop_server; exit ;;
    -h | --help) usage; exit ;;
    *) usage >&2; exit 2 ;;
  esac
done

mkdir -p "$home"
find_ollama
start_server
for size in "$@"; do import_model "$size"; done
cat <<END
smollm2:$1 is ready on $url. Try:

  go run ./cmd/assay run ves --model ollama:smollm2:$1@$url --max-tokens 400 --limit 22 --out runs/trial

Stop it with: scripts/local-model.sh stop
END
