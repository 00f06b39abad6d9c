-- The whole of a user's set-up, with the plugin as it is released.
vim.opt.runtimepath:prepend(vim.env.HCL_LS_RELEASE .. '/nvim')
vim.lsp.enable('hcl_ls')
