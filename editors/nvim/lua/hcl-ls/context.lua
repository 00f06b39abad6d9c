-- What a file is evaluated with: the status line and the pickers.
local server = require('hcl-ls.server')

local M = {}

--- The answer to hcl-ls.context. Paths are absolute.
---@class hcl_ls.Context
---@field roots? string[]
---@field root string
---@field environments? string[]
---@field environment string
---@field environmentPinned boolean
---@field automaticVarFiles? string[]
---@field varFiles? string[]
---@field varFileChoices? string[]
---@field stateFile string
---@field stateFileChoices? string[]
---@field instance string
---@field instances? string[]

---@alias hcl_ls.Field 'root'|'environment'|'varFiles'|'stateFile'|'instance'
--- A label and what it pins. vim.NIL returns to the default.
---@alias hcl_ls.Choice [string, any]

--- The choices made so far, in order, for a server that is started again.
---@type { key: string, workspace: string, argument: table }[]
local pins = {}

--- Returns a copy of a list from the server, which may be null.
---@param items? string[]|vim.NIL
---@return string[]
local function list(items)
  return type(items) == 'table' and vim.list_slice(items) or {}
end

---@param dir string
---@param path string
---@return string
local function within(dir, path)
  return vim.fs.relpath(dir, path) or path
end

---@type table<hcl_ls.Field, fun(context: hcl_ls.Context, add: fun(label: string, pin: any))>
local choices = {
  root = function(context, add)
    add('All roots that call this module', vim.NIL)
    for _, root in ipairs(list(context.roots)) do
      add(vim.fn.fnamemodify(root, ':~:.'), root)
    end
  end,
  environment = function(context, add)
    add('All environments', '')
    for _, name in ipairs(list(context.environments)) do
      add(name, name)
    end
    add('Default (from the settings)', vim.NIL)
  end,
  varFiles = function(context, add)
    local chosen = list(context.varFiles)
    for _, file in ipairs(list(context.varFileChoices)) do
      add(within(context.root, file), { file })
    end
    for _, file in ipairs(#chosen > 0 and list(context.varFileChoices) or {}) do
      if not vim.list_contains(chosen, file) then
        add('Add ' .. within(context.root, file), vim.list_extend(list(chosen), { file }))
      end
    end
    add('None (only terraform.tfvars and *.auto.tfvars)', {})
    add('Default (from the settings)', vim.NIL)
  end,
  stateFile = function(context, add)
    for _, file in ipairs(list(context.stateFileChoices)) do
      add(within(context.root, file), file)
    end
    add('Empty state (predict a first apply)', '')
    add('Default (from the settings, or terraform.tfstate)', vim.NIL)
  end,
  instance = function(context, add)
    add('All instances of this module', vim.NIL)
    for _, instance in ipairs(list(context.instances)) do
      add(instance, instance)
    end
  end,
}

---@param context hcl_ls.Context
---@return string
local function summary(context)
  local files = vim.tbl_map(function(file)
    -- The whole path of a file outside the root would fill the status line.
    return vim.fs.relpath(context.root, file) or vim.fs.basename(file)
  end, vim.list_extend(list(context.automaticVarFiles), list(context.varFiles)))
  local parts = {
    vim.trim(vim.fs.basename(context.root) .. ' ' .. context.instance),
    #files > 0 and table.concat(files, ', ') or 'no variable file',
    context.stateFile ~= '' and within(context.root, context.stateFile) or 'empty state',
  }
  if (context.environment or '') ~= '' then
    table.insert(parts, 2, (context.environmentPinned and '' or 'all, showing ') .. context.environment)
  end
  return table.concat(parts, ' · ')
end

---@param buffer integer
---@param field hcl_ls.Field
function M.select(buffer, field)
  server.execute(buffer, 'context', {}, function(context)
    local items = {} ---@type hcl_ls.Choice[]
    choices[field](context, function(label, pin)
      table.insert(items, { label, pin })
    end)
    local workspace = server.client(buffer).root_dir
    vim.ui.select(items, {
      prompt = 'Now: ' .. summary(context),
      format_item = function(item)
        return item[1]
      end,
    }, function(item)
      if not item then
        return
      end
      local argument = { uri = vim.uri_from_bufnr(buffer), [field] = item[2] }
      local key = field .. workspace
      -- The server keeps files for each root and selected environment, but one root, environment and instance in all.
      if field == 'varFiles' or field == 'stateFile' then
        argument.forEnvironment = context.environmentPinned and context.environment or nil
        key = field .. context.root .. '#' .. (argument.forEnvironment or '')
      end
      server.execute(buffer, 'pin', argument, function()
        pins = vim.tbl_filter(function(pin)
          return pin.key ~= key
        end, pins)
        table.insert(pins, { key = key, workspace = workspace, argument = argument })
      end)
    end)
  end)
end

--- Makes the user's choices again, one after another: a new process knows none.
---@param client vim.lsp.Client
function M.restore(client)
  local rest = vim.iter(pins):filter(function(pin)
    return pin.workspace == client.root_dir
  end)
  local release = server.hold(client)
  local function send()
    local pin = rest:next()
    if pin then
      client:request('workspace/executeCommand', { command = 'hcl-ls.pin', arguments = { pin.argument } }, send)
    else
      release()
    end
  end
  send()
end

---@param buffer integer
local function update(buffer)
  server.execute(buffer, 'context', {}, function(context)
    local status = summary(context)
    if vim.api.nvim_buf_is_valid(buffer) and vim.b[buffer].hcl_ls_status ~= status then
      vim.b[buffer].hcl_ls_status = status
      vim.cmd.redrawstatus({ bang = true })
    end
  end, server.log)
end

--- Brings b:hcl_ls_status up to date in the buffers on screen. The others follow when they are shown.
---@param client_id integer
function M.refresh(client_id)
  for _, buffer in ipairs(vim.fn.tabpagebuflist()) do
    if vim.lsp.buf_is_attached(buffer, client_id) then
      update(buffer)
    end
  end
end

vim.api.nvim_create_autocmd('BufEnter', {
  group = vim.api.nvim_create_augroup('hcl-ls.context', {}),
  callback = function(event)
    update(event.buf)
  end,
})

return M
