# Completion for mcheck in fish. Put this in ~/.config/fish/config.fish:  mcheck completion fish | source
function __mcheck_complete
    set -l program (commandline -opc)[1]
    set -l replies ($program __complete (commandline -cp | string collect) 2>/dev/null)
    if test "$replies" = :files
        set -l token (commandline -ct)
        set -l flag (string match -r -- '^--[^=]*=' $token)
        set replies "$flag"(__fish_complete_path (string replace -r -- '^--[^=]*=' '' $token))
    end
    string join \n -- $replies
end
complete -c mcheck -f -a '(__mcheck_complete)'
