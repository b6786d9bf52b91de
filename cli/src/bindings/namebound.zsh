# Ctrl-G turns the request on the line into a command, to edit and run yourself.
# In ~/.zshrc: eval "$(namebound init zsh)"

namebound-replace-line() {
    emulate -L zsh
    [[ $BUFFER == *[^[:space:]]* ]] || return 0
    # Leaves the prompt, so that it is drawn again below any warning.
    zle -I
    local written
    if written=$(command namebound sh -- "$BUFFER" </dev/null) && [[ -n $written ]]; then
        BUFFER=$written
        CURSOR=$#BUFFER
    fi
}

zle -N namebound-replace-line
bindkey -M emacs '^G' namebound-replace-line
bindkey -M viins '^G' namebound-replace-line
bindkey -M vicmd '^G' namebound-replace-line
