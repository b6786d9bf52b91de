# Ctrl-G turns the request on the line into a command, to edit and run yourself. Needs bash 4.
# In ~/.bashrc: eval "$(namebound init bash)"

__namebound_replace_line() {
    [[ $READLINE_LINE == *[![:space:]]* ]] || return 0
    local written
    if written=$(command namebound sh -- "$READLINE_LINE" </dev/null) && [[ -n $written ]]; then
        READLINE_LINE=$written
        READLINE_POINT=${#written}
    fi
}

if [[ $- == *i* ]]; then
    bind -m emacs-standard -x '"\C-g": __namebound_replace_line'
    bind -m vi-insert -x '"\C-g": __namebound_replace_line'
    bind -m vi-command -x '"\C-g": __namebound_replace_line'
fi
