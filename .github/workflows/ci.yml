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
          apt-get install --yes --no-install-recommends ca-certificates git python3-pip
          pip install --target /opt/cuda 'cuda-toolkit[nvcc,nvvm,crt,cudart,cccl]==13.0.*'
          ln --symbolic lib /opt/cuda/nvidia/cu13/lib64    # where nvcc looks
          echo /opt/cuda/nvidia/cu13/bin >>"$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /var/cache/ccache
          key: ccache-${{ github.sha }}
          restore-keys: ccache-
      - run: .ci/run
