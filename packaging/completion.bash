# shellcheck shell=bash
# The subcommands, options and their choices are read from the program's own help.
_lanescope() {
  local word=$2 before=$3 command=() choices=
  local commands
  commands=$("$1" --help | sed -n '/^subcommands:/I,$s/^  \([a-z]\+\) .*/\1/p')
  ((COMP_CWORD > 1)) && grep -qxF -- "${COMP_WORDS[1]}" <<<"$commands" && command=("${COMP_WORDS[1]}")
  case $before in
  --view | --resource | --measure)
    choices=$("$1" "${command[@]}" --help | sed -n "s/^ *$before :{\(.*\)}.*/\1/p" | tr , ' ')
    ;;
  --mtriple) choices="amdgcn-amd-amdhsa nvptx64-nvidia-cuda" ;;
  --step) choices=last ;;
  *)
    if [[ $word == -* ]]; then
      choices=$("$1" "${command[@]}" --help | grep -o -- '--[a-z][a-z-]*')
    elif ((COMP_CWORD == 1)); then
      choices=$commands
    fi
    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _lanescope lanescope
