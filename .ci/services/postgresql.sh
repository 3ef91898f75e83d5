# PostgreSQL for the JDBC tests. It is started again whenever it ends, so a test may crash it.
# shellcheck shell=bash disable=SC2154
postgresql_bin() { printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -1 | sed 's|/initdb$||'; }

if [[ ! -x $(postgresql_bin)/initdb ]]; then
  postgresql_sudo=()
  ((EUID == 0)) || postgresql_sudo=(sudo)
  "${postgresql_sudo[@]}" apt-get update -qq
  "${postgresql_sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql
fi

postgresql_home=$scratch/postgresql
postgresql_port=${GYRE_POSTGRESQL_PORT:-15432}
postgresql_as=()
mkdir "$postgresql_home"
GYRE_POSTGRESQL_PASSWORD=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
echo "$GYRE_POSTGRESQL_PASSWORD" >"$postgresql_home/password"
if ((EUID == 0)); then
  # PostgreSQL refuses to run as root.
  postgresql_as=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
  chmod o+x "$scratch"
  chown -R nobody "$postgresql_home"
fi
(cd "$postgresql_home" && "${postgresql_as[@]}" "$(postgresql_bin)/initdb" --pgdata=data --username=gyre --pwfile=password \
  --auth=scram-sha-256 --encoding=UTF8 --locale=C --no-sync >/dev/null)

(
  cd "$postgresql_home" || exit
  trap 'kill -INT "$!" 2>/dev/null; wait; exit' TERM
  while true; do
    "${postgresql_as[@]}" "$(postgresql_bin)/postgres" -D data -h 127.0.0.1 -p "$postgresql_port" -k '' >>log 2>&1 &
    wait "$!" || true
    sleep 3 &
    wait "$!" || true
  done
) &
started+=("$!")

for _ in {1..60}; do
  if "$(postgresql_bin)/pg_isready" -q -h 127.0.0.1 -p "$postgresql_port"; then break; fi
  sleep 0.5
done
"$(postgresql_bin)/pg_isready" -h 127.0.0.1 -p "$postgresql_port" || { cat "$postgresql_home/log"; false; }

export GYRE_POSTGRESQL_PASSWORD
export GYRE_POSTGRESQL_URL="jdbc:postgresql://127.0.0.1:$postgresql_port/postgres?user=gyre"
export GYRE_POSTGRESQL_PID_FILE=$postgresql_home/data/postmaster.pid
