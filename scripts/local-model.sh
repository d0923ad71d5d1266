#!/usr/bin/env bash
# Serves a small open model on this machine, for trying Nova with no key. It needs curl and Ollama.
#   scripts/local-model.sh [FOLDER]      then, in another terminal:   nova research FOLDER --model ollama:smollm2
# The first run downloads 3.4 GB into FOLDER. Ctrl-C stops the server.
set -euo pipefail

repository=${MODEL_REPOSITORY:-HuggingFaceTB/SmolLM2-1.7B-Instruct}
folder=${1:-$HOME/.cache/nova-local-model}
export OLLAMA_HOST=${OLLAMA_HOST:-127.0.0.1:11434} OLLAMA_MODELS=$folder/ollama OLLAMA_NO_CLOUD=1
export OLLAMA_CONTEXT_LENGTH=${OLLAMA_CONTEXT_LENGTH:-8192}

mkdir -p "$folder/weights"
for file in config.json generation_config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
  [ -f "$folder/weights/$file" ] && continue
  curl --fail --location --progress-bar --output "$folder/$file.part" "https://huggingface.co/$repository/resolve/main/$file"
  mv "$folder/$file.part" "$folder/weights/$file"
done

# The chat template is SmolLM2's own, ChatML, with the form of tool calls that it was trained on.
cat > "$folder/Modelfile" <<'END'
FROM ./weights
PARAMETER stop <|im_end|>
PARAMETER temperature 0.2
TEMPLATE """{{ if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}
You have access to the following tools:
<tools>[{{ range $at, $tool := .Tools }}{{ if $at }}, {{ end }}{{ json $tool }}{{ end }}]</tools>
To call a tool, reply with only: <tool_call>[{"name": "NAME", "arguments": {...}}]</tool_call>{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The tool returned: {{ .Content }}
Use that to go on with my request.<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>[{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""
END

ollama serve > "$folder/ollama.log" 2>&1 &
server=$!
trap 'kill "$server"' EXIT
until ollama list > /dev/null 2>&1; do kill -0 "$server" && sleep 0.5 || exit 1; done
ollama show smollm2 > /dev/null 2>&1 || ollama create smollm2 --file "$folder/Modelfile" --quantize q8_0

echo "Ready: --model ollama:smollm2, or --model openai-compatible:smollm2 with NOVA_BASE_URL=http://$OLLAMA_HOST/v1"
wait "$server"
