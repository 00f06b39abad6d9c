-- The subcommands of :HclLs.
local context = require('hcl-ls.context')
local preview = require('hcl-ls.preview')
local server = require('hcl-ls.server')

local M = {}

---@class hcl_ls.Command
---@field name string
---@field title string
---@field run fun(buffer: integer, range: lsp.Range)
---@field anywhere? boolean It needs no attached server.

---@param buffer integer
---@param range lsp.Range
local function explain(buffer, range)
  server.execute(buffer, 'explain', { range = range }, function(rendered)
    if not rendered then
      return server.warn('Select an expression to explain.')
    end
    vim.lsp.util.open_floating_preview(vim.split(rendered.text, '\n', { trimempty = true }), 'markdown', { focus_id = 'hcl-ls.explain' })
  end)
end

local function fix()
  vim.lsp.buf.code_action({ context = { only = { 'source.fixAll' }, diagnostics = {} }, apply = true })
end

--- Asks before a command that runs programs. Neovim has no notion of a trusted folder, so it asks each time.
---@param risk string
---@param accept string
---@param run fun()
local function confirm(risk, accept, run)
  vim.ui.select({ accept, 'Cancel' }, { prompt = risk }, function(_, index)
    if index == 1 then
      run()
    end
  end)
end

---@param buffer integer
local function load_schemas(buffer)
  confirm("Loading schemas runs this folder's provider binaries.", 'Run them', function()
    server.execute(buffer, 'loadSchemas', {}, function(loaded)
      local names = table.concat(server.list(loaded), ', ')
      vim.notify(names ~= '' and 'hcl-ls: Loaded ' .. names or 'hcl-ls: This root module has no installed provider.')
    end)
  end)
end

---@param buffer integer
local function fetch(buffer)
  confirm('Fetching downloads what this folder names, and runs its providers.', 'Fetch', function()
    -- The server reports its progress and the outcome.
    server.execute(buffer, 'fetch', {}, function(result)
      vim.iter(server.list(result.failed)):each(server.log)
    end)
  end)
end

local function restart()
  -- Neovim turns a buffer's hints off when its server stops.
  local hinted = vim.tbl_filter(function(buffer)
    return server.client(buffer) and vim.lsp.inlay_hint.is_enabled({ bufnr = buffer })
  end, vim.api.nvim_list_bufs())
  for _, client in ipairs(vim.lsp.get_clients({ name = 'hcl_ls' })) do
    client:stop(true)
  end
  vim.wait(2000, function()
    return #vim.lsp.get_clients({ name = 'hcl_ls' }) == 0
  end)
  vim.cmd.doautoall('nvim.lsp.enable FileType')
  for _, buffer in ipairs(hinted) do
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end
end

local function show_log()
  vim.cmd.tabedit(vim.fn.fnameescape(vim.lsp.log.get_filename()))
end

---@param name hcl_ls.Picker
---@return fun(buffer: integer)
local function picker(name)
  return function(buffer)
    context.select(buffer, name)
  end
end

---@param kind hcl_ls.Kind
---@return fun(buffer: integer, range: lsp.Range)
local function viewer(kind)
  return function(buffer, range)
    preview.open(buffer, kind, range)
  end
end

---@type hcl_ls.Command[]
local commands = {
  { name = 'preview', title = 'Open the rendered preview', run = viewer('preview') },
  { name = 'plan', title = 'Show the predicted plan', run = viewer('plan') },
  { name = 'diff', title = 'Show what the edit changes', run = viewer('diff') },
  { name = 'explain', title = 'Explain the selection', run = explain },
  { name = 'fix', title = 'Apply all safe fixes', run = fix },
  { name = 'env', title = 'Select the environment', run = picker('environment') },
  { name = 'root', title = 'Select the root module', run = picker('environment') },
  { name = 'vars', title = 'Select variable files', run = picker('varFiles') },
  { name = 'state', title = 'Select the state', run = picker('stateFile') },
  { name = 'instance', title = 'Select the module instance', run = picker('instance') },
  { name = 'fetch', title = 'Fetch missing modules and schemas', run = fetch },
  { name = 'schemas', title = 'Load the schemas of installed providers', run = load_schemas },
  { name = 'restart', title = 'Restart the server', run = restart, anywhere = true },
  { name = 'log', title = 'Show the log', run = show_log, anywhere = true },
}

--- Returns the cursor, or the lines given to the command, or the selection that they came from.
---@param lines? [integer, integer]
---@param encoding string
---@return lsp.Range
local function selection(lines, encoding)
  if not lines then
    return vim.lsp.util.make_range_params(0, encoding).range
  elseif vim.fn.visualmode() == 'v' and lines[1] == vim.fn.line("'<") and lines[2] == vim.fn.line("'>") then
    return vim.lsp.util.make_given_range_params(nil, nil, 0, encoding).range
  end
  return { start = { line = lines[1] - 1, character = 0 }, ['end'] = { line = lines[2], character = 0 } }
end

--- Runs a subcommand on the current buffer, or first asks which.
---@param name? string
---@param lines? [integer, integer]
function M.run(name, lines)
  local buffer = vim.api.nvim_get_current_buf()
  local client = server.client(buffer)
  local range = selection(lines, client and client.offset_encoding or 'utf-8')
  ---@param command? hcl_ls.Command
  local function run(command)
    if command and (client or command.anywhere) then
      command.run(buffer, range)
    elseif command then
      server.warn('The server is not attached to this buffer. See :checkhealth hcl-ls.')
    end
  end
  if not name then
    return vim.ui.select(commands, {
      prompt = 'hcl-ls',
      format_item = function(command)
        return command.title
      end,
    }, run)
  end
  for _, command in ipairs(commands) do
    if command.name == name then
      return run(command)
    end
  end
  server.warn(('There is no command %s. Try %s.'):format(name, table.concat(M.complete(''), ', ')))
end

---@param typed string
---@return string[]
function M.complete(typed)
  return vim.iter(commands):map(function(command)
    return vim.startswith(command.name, typed) and command.name or nil
  end):totable()
end

return M
