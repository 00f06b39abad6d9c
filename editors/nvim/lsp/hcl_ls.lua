--- Returns a command that runs some Lua after the keys by which a snippet moves the cursor to its first stop.
---@param code string
---@return fun()
local function after_typeahead(code)
  return function()
    vim.api.nvim_feedkeys(vim.keycode('<Cmd>lua ' .. code .. '<CR>'), 'n', false)
  end
end

---@type vim.lsp.Config
return {
  cmd = { 'hcl-ls', 'serve' },
  filetypes = { 'terraform', 'terraform-vars', 'terraform-template', 'opentofu', 'opentofu-vars', 'hcl', 'terragrunt', 'json' },
  root_dir = function(buffer, start)
    local file = vim.api.nvim_buf_get_name(buffer)
    local suffix = file:match('%.(%a+)%.json$')
    if file ~= '' and (vim.bo[buffer].filetype ~= 'json' or vim.list_contains({ 'tf', 'tofu', 'tfvars' }, suffix)) then
      start(require('hcl-ls.root').of(file))
    end
  end,
  capabilities = {
    experimental = {
      didEvaluateNotification = true,
      noHoverLinks = true,
      showReferencesCommand = true,
      completionCommands = true,
      diffCommand = true,
      commandNames = {
        fetch = ':HclLs fetch',
        preview = ':HclLs preview',
        environment = ':HclLs env',
        varFiles = ':HclLs vars',
        state = ':HclLs state',
        instance = ':HclLs instance',
      },
    },
    -- Without this capability the server pushes. Neovim never pulls for a file that is not open.
    workspace = { diagnostics = { refreshSupport = false } },
  },
  handlers = {
    ['hcl-ls/didEvaluate'] = function(_, _, context)
      require('hcl-ls.context').refresh(context.client_id)
      require('hcl-ls.preview').refresh()
    end,
  },
  commands = {
    -- This does nothing unless the built-in completion is enabled.
    ['editor.action.triggerSuggest'] = after_typeahead('vim.lsp.completion.get()'),
    ['editor.action.triggerParameterHints'] = after_typeahead('vim.lsp.buf.signature_help({ focusable = false, silent = true })'),
    ['hcl-ls.fetch'] = function()
      require('hcl-ls').run('fetch')
    end,
    ['hcl-ls.showDiff'] = function()
      require('hcl-ls').run('diff')
    end,
    ['hcl-ls.showReferences'] = function(command)
      local uri, position = unpack(command.arguments)
      vim.lsp.util.show_document({ uri = uri, range = { start = position, ['end'] = position } }, 'utf-8')
      vim.lsp.buf.references({ includeDeclaration = false })
    end,
  },
  on_init = function(client)
    require('hcl-ls.templates').watch(client)
    require('hcl-ls.marks').watch()
  end,
  before_init = function(params, config)
    local choices = config.root_dir and require('hcl-ls.choices').load(config.root_dir)
    params.initializationOptions = vim.tbl_extend('keep', config.init_options or vim.empty_dict(), { choices = choices })
  end,
}
