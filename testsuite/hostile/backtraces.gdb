set print frame-arguments none
break stop_here
commands
silent
backtrace
continue
end
continue
