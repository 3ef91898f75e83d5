# shellcheck shell=bash disable=SC2154
# Chromium, in which a test opens the monitoring page, and promtool, which checks /metrics. The tests start both.
as_root=()
if ((EUID != 0)); then as_root=(sudo); fi
PATH=$PATH:$tools/prometheus/usr/bin

if ! command -v chromedriver >/dev/null || ! command -v promtool >/dev/null; then
  "${as_root[@]}" apt-get update --quiet
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends \
    chromium chromium-driver fonts-dejavu-core
  # Unpacked and not installed, since installing it starts a Prometheus server.
  (cd "$scratch" && apt-get download --quiet prometheus && dpkg-deb --extract prometheus_*.deb "$tools/prometheus")
fi
