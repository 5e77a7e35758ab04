# Runs a launched job. The arguments: its script, which lies in its directory, its time limit (empty for none), its grace.
script=$1 limit=$2 grace=$3 late= timer=
end() { printf '\nplanlib-job-ended %s\n' "$1"; exit; }
# Sends signal $2 to process $3 in $1 seconds, unless it gets USR1 first.
after() {
    (trap 'kill -s KILL $!; exit' USR1; sleep "$1" & wait $! && kill -s "$2" "$3") > /dev/null 2>&1 &
    timer=$!
}
# A group that this shell does not lead may hold more than the job.
stop() {
    late=1
    trap '' TERM
    kill -s TERM -- "-$$" 2> /dev/null || kill -s TERM "$program" 2> /dev/null
    after "$grace" KILL "$program"
}
echo planlib-job-started
cd -- "${script%/*}" && [ -r "$script" ] || end no-directory
[ -n "$limit" ] || { (. "$script"); end $?; }
exec 3<&0
(. "$script") <&3 3<&- &
program=$!
trap stop ALRM
after "$limit" ALRM $$
wait "$program"
code=$?
trap '' ALRM
[ -z "$late" ] || { wait "$program" 2> /dev/null; code=timed-out; }
kill -s USR1 "$timer" 2> /dev/null
end "$code"
