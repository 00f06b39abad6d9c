// This file keeps Go's ./... out of node_modules, where some packages ship Go source.
module hcl-ls/editors/vscode
