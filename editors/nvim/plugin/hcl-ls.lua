vim.filetype.add({
  -- Neovim's own rule takes an empty .tf file for TinyFugue.
  extension = { tf = 'terraform', tofu = 'terraform', tftpl = 'terraform-template' },
})

local function highlight()
  vim.api.nvim_set_hl(0, 'HclLsApply', { default = true, italic = true })
  vim.api.nvim_set_hl(0, 'HclLsDestroys', { default = true, link = 'DiagnosticVirtualTextWarn' })
  vim.api.nvim_set_hl(0, '@lsp.mod.apply', { default = true, link = 'HclLsApply' })
end
highlight()
-- A colour scheme clears every group first.
vim.api.nvim_create_autocmd('ColorScheme', { group = vim.api.nvim_create_augroup('hcl-ls', {}), callback = highlight })

vim.api.nvim_create_user_command('HclLs', function(call)
  require('hcl-ls').run(call.fargs[1], call.range > 0 and { call.line1, call.line2 } or nil)
end, {
  desc = 'Run a command of hcl-ls',
  nargs = '?',
  range = true,
  complete = function(typed)
    return require('hcl-ls').complete(typed)
  end,
})
