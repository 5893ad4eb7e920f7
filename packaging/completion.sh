# shellcheck shell=bash
# Bash completion for splatlight and splatlightd. The words come from their --help.

_splatlight() {
  local program=$1 current=$2 previous=$3 word help words=''
  help=$("$program" --help 2>/dev/null)
  local commands path=()
  commands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\).*/\1/p' <<<"$help")
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    grep -qxF -- "${word:-?}" <<<"$commands" || continue
    path+=("$word")
    words=$("$program" "${path[@]}" --help 2>/dev/null)
    help+=$'\n'$words
    commands=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\).*/\1/p' <<<"$words")
  done

  if [[ $current == -* ]]; then
    words=$(grep -oP '^  (-\w,)?\K--[\w-]+' <<<"$help" | sort -u)
  elif [[ $previous == --* ]] && words=$(grep -oP "[ ,]\Q$previous\E \K\S+" <<<"$help"); then
    words=$(grep -xE '[a-z-]+(\|[a-z-]+)+' <<<"$words" | tr '|' ' ')
  else
    words=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _splatlight splatlight splatlightd
