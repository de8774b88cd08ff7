# shellcheck shell=bash
# Completes `graft` in bash. The words come from its help, so a plugin's parameters are among them.
_graft() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} pattern
  local -a asked=("${COMP_WORDS[1]}")
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    asked=() pattern='s/^  \([a-z-]*\)  .*/\1/p'
  elif [[ $word == -* ]]; then
    pattern='s/^  \(-h \[ \)\?\(--[a-z-]*\).*/\2/p'
  elif [[ $before == = && ${COMP_WORDS[COMP_CWORD - 2]} != -* ]]; then
    compopt +o default 2>/dev/null # A parameter's value is no file.
    return 0
  elif [[ $COMP_CWORD -gt 2 && -n $word && $before != -* && $before != = ]]; then
    pattern='/^  [a-z0-9_]*\( (or [^)]*)\)\?: /{s/: .*//; s/(or\|[,)]//g; s/[a-z0-9_]\+/&=/gp}'
  else
    return # to the names of files
  fi
  mapfile -t COMPREPLY < <(compgen -W "$("${1/#\~/$HOME}" "${asked[@]}" --help 2>/dev/null | sed -n "$pattern")" -- "$word")
  [[ ${COMPREPLY[0]:-} == *= ]] || return 0
  compopt -o nospace 2>/dev/null
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
}
complete -o default -F _graft graft
