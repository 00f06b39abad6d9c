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
