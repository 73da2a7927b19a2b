#compdef fareflow
# Completion of fareflow in zsh. Load it, after compinit, with: source <(fareflow completion zsh)

_fareflow() {
  local -a offers
  offers=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT]}" 2>/dev/null </dev/null)"})
  offers=(${${offers%$'\t'}/$'\t'/:})
  if (( ! $#offers )); then
    _files
  elif [[ ${offers[1]%%:*} == *= ]]; then
    _describe fareflow offers -S ''
  else
    _describe fareflow offers
  fi
}

if [[ $funcstack[1] == _fareflow ]]; then _fareflow "$@"; else compdef _fareflow fareflow; fi
