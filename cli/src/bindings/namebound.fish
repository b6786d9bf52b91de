# Ctrl-G turns the request on the line into a command, to edit and run yourself.
# In ~/.config/fish/config.fish: namebound init fish | source

function __namebound_replace_line
    set -l request (commandline | string collect)
    string match -qr '\S' -- "$request"; or return 0
    # A repaint goes up by the rows from the top of the prompt to the cursor, and clears from there.
    # Going down as far before and after keeps warnings clear of the old prompt and the new.
    set -l rows (__namebound_rows)
    string repeat -N -n $rows \n
    set -l written (command namebound sh -- "$request" </dev/null)
    and test -n "$written"
    and commandline --replace -- (string join \n -- $written | string collect)
    string repeat -N -n (math $rows - 1) \n
    commandline --function repaint
end

# The rows of the terminal that the prompt and the line take.
function __namebound_rows
    set -l prompt (fish_prompt)
    set -l mode (functions -q fish_mode_prompt; and fish_mode_prompt)
    set -l lines (commandline)
    set lines[1] "$mode$prompt[-1]$lines[1]"
    set -l rows (count $prompt[2..])
    for width in (string length --visible -- $lines)
        set rows (math "$rows + 1 + floor($width / $COLUMNS)")
    end
    echo $rows
end

bind --mode default \cg __namebound_replace_line
bind --mode insert \cg __namebound_replace_line
