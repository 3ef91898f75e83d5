# shellcheck shell=bash disable=SC2154
# An MLflow server, and the Python libraries with which the tests log models to it.
export MLFLOW_DISABLE_TELEMETRY=true DO_NOT_TRACK=1
export GYRE_MLFLOW_PYTHON=$tools/mlflow/bin/python

if [[ ! -x $tools/mlflow/bin/mlflow ]]; then
  micromamba create --yes --quiet --prefix "$tools/mlflow" --channel conda-forge \
    mlflow=3.10.1 'xgboost>=3.1' 'libxgboost=*=cpu*' 'lightgbm=*=cpu*'
fi

mlflow_port=$("$GYRE_MLFLOW_PYTHON" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export MLFLOW_TRACKING_URI=http://127.0.0.1:$mlflow_port

# The server runs in a child, so it gets a process group of its own, and the whole group is stopped.
set -m
PATH=$tools/mlflow/bin:$PATH MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false mlflow server --host 127.0.0.1 --port "$mlflow_port" \
  --workers 1 --backend-store-uri "sqlite:///$scratch/mlflow.db" --artifacts-destination "$scratch/mlflow" \
  </dev/null >"$scratch/mlflow.log" 2>&1 &
started+=("-$!")
set +m

if ! curl --silent --fail --output /dev/null --retry 120 --retry-delay 1 --retry-connrefused "$MLFLOW_TRACKING_URI/health"; then
  cat "$scratch/mlflow.log" >&2
  exit 1
fi
