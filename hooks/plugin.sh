# The plugin's way into hook.sh. It stands down when `collabd install` has put hooks in settings.json,
# so that no event ticks twice.

COLLABD_HOME=${WORKBUDDY_CONFIG_DIR:-${CODEBUDDY_CONFIG_DIR:-$HOME/.codebuddy}}
export COLLABD_HOME

if [ -r "$COLLABD_HOME/settings.json" ]; then
    while read -r line || [ -n "$line" ]; do
        case $line in *"trap 'exit 0' 0;set "*/collabd.sh*) exit 0 ;; esac
    done <"$COLLABD_HOME/settings.json"
fi

command -v collabd >/dev/null || exit 0
collabd_exec() { exec collabd "$@"; }
. "$CODEBUDDY_PLUGIN_ROOT/hooks/hook.sh"
