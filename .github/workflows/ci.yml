name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: debian:12
      options: --privileged # Some tests make mount and network namespaces.
    env:
      CCACHE_DIR: /var/cache/ccache
    steps:
      - name: Install git and nvcc
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl git
          curl --fail --remote-name https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg --install cuda-keyring_1.1-1_all.deb
          apt-get update
          apt-get install --yes --no-install-recommends cuda-nvcc-13-0 cuda-cudart-dev-13-0
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /var/cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
