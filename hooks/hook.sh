# Sourced by the host's own shell, because a second shell would double the wait. Builtins only: PATH may be empty.
# $1 is the event. $2 is "answer" when the host waits for what we print.
# The caller has set COLLABD_HOME and defined collabd_exec, and its exit trap turns every failure into 0.

# Engines before 2.192, whose pid files have no processIdentity, show the model what these two hooks print.
prints_to_model() {
    case $1 in SessionStart | UserPromptSubmit) ;; *) return 1 ;; esac
    [ -r "$COLLABD_HOME/sessions/$PPID.json" ] || return 1
    while read -r line || [ -n "$line" ]; do
        case $line in *processIdentity*) return 1 ;; esac
    done <"$COLLABD_HOME/sessions/$PPID.json"
    return 0
}

if [ "${2-}" != answer ]; then
    if prints_to_model "$1"; then
        exec 3<&0
        collabd_exec --tick --hook "$1" --engine "$PPID" <&3 >/dev/null 2>&1 &
        exit 0
    fi
    echo '{"async":true,"asyncTimeout":2000000000}'
    collabd_exec --tick --hook "$1"
fi

if [ "$1" = Stop ]; then
    waiting=
    [ -r "$COLLABD_HOME/collab/turn-end" ] && read -r waiting <"$COLLABD_HOME/collab/turn-end"
    case $waiting in
        "") exit 0 ;;
        *"${CODEBUDDY_SESSION_ID-}"*) ;;
        *) exit 0 ;;
    esac
fi

(collabd_exec --tick --hook "$1" --answer)
exit 0
