# Completion for mcheck in bash. Put this in ~/.bashrc:  eval "$(mcheck completion bash)"
_mcheck() {
	local reply
	COMPREPLY=()
	while IFS= read -r reply; do
		[[ $reply == :files ]] && return
		[[ $reply == *[=/] ]] && compopt -o nospace 2>/dev/null
		COMPREPLY+=("$reply")
	done < <("${1/#\~/$HOME}" __complete "${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)
	compopt +o default 2>/dev/null
}
complete -o default -F _mcheck mcheck
