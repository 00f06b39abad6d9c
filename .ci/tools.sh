# shellcheck shell=bash
# Installs the programs that the checks need, once, outside the checkout. Source this file.

tools=${HCL_LS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hcl-ls-tools}

# conda_install NAME=VERSION... puts these packages in a prefix of their own, and that first on PATH.
conda_install() {
  local prefix=$tools/${1/=/-}
  if [ ! -e "$prefix/.complete" ]; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" -c conda-forge "$@"
    touch "$prefix/.complete"
  fi
  PATH=$prefix/bin:$PATH
}

# apt_install PACKAGE... installs the Debian packages that are missing.
apt_install() {
  if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" != $# ]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
  fi
}

# install_editors leaves Node 22 first on PATH: under an older one, code-server starts no extension.
install_editors() {
  apt_install chromium fonts-dejavu-core iproute2
  conda_install nvim=0.12.2
  conda_install code-server=4.114.0 nodejs=22.22.3
}

# stage_release builds this machine's release, and unpacks it in $HCL_LS_RELEASE until the script ends.
stage_release() {
  HCL_LS_RELEASE=$(mktemp -d)
  trap 'rm -rf "$HCL_LS_RELEASE"' EXIT
  DIST=$HCL_LS_RELEASE scripts/release "linux/$(go env GOARCH)"
  (
    cd "$HCL_LS_RELEASE" || exit
    sha256sum --check --quiet SHA256SUMS
    mkdir bin nvim
    tar -xzf hcl-ls-*-linux-*.tar.gz -C bin
    tar -xzf hcl-ls-*-nvim.tar.gz -C nvim
    mv hcl-ls-*.vsix hcl-ls.vsix
  )
}

# isolated COMMAND... runs with loopback as the only network, a new home and dummy credentials.
# Its own process namespace ends whatever it leaves running. It needs root.
isolated() {
  timeout --kill-after 10 420 unshare --net --pid --fork --kill-child --mount-proc \
    env -i PATH="$HCL_LS_RELEASE/bin:$PATH:/usr/sbin:/sbin" HCL_LS_RELEASE="$HCL_LS_RELEASE" LANG=C.UTF-8 \
    HOME="$(mktemp -d -p "$HCL_LS_RELEASE")" TMPDIR="$(mktemp -d -p "$HCL_LS_RELEASE")" \
    AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true \
    bash -c 'ip link set lo up && "$@"; exit' isolated "$@"
}
