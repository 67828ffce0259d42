#compdef mcheck
# Completion for mcheck in zsh. Put this in ~/.zshrc, after compinit:  eval "$(mcheck completion zsh)"
_mcheck() {
	local reply word help
	local -a whole partial
	for reply in ${(f)"$(${~words[1]} __complete "${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)"}; do
		if [[ $reply == :files ]]; then
			compset -P '--*='
			_files
			return
		fi
		word=${reply%%$'\t'*} help=${reply#*$'\t'}
		reply=${word//:/\\:}${help:+:$help}
		if [[ $word == *[=/] ]]; then partial+=("$reply"); else whole+=("$reply"); fi
	done
	_describe mcheck whole -- partial -S ''
}
if [[ $funcstack[1] == _mcheck ]]; then _mcheck "$@"; else compdef _mcheck mcheck; fi
