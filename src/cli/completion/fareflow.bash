# Completion of fareflow in bash. Load it with: source <(fareflow completion bash)
# shellcheck shell=bash

_fareflow() {
  local offer
  COMPREPLY=()
  while IFS=$'\t' read -r offer _; do
    COMPREPLY+=("$offer")
  done < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null </dev/null)
  if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _fareflow fareflow
