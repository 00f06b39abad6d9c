-- Sets up the picture of a hover for docs/images. It runs after init.lua.
vim.o.number, vim.o.termguicolors, vim.o.signcolumn, vim.o.winborder = true, true, 'yes', 'rounded'
vim.o.statusline, vim.o.showcmd, vim.o.cmdheight = " %f%=%{get(b:, 'hcl_ls_status', '')} ", false, 0
vim.lsp.inlay_hint.enable()
