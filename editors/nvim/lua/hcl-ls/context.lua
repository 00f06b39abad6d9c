-- What a file is evaluated with: the status line and the pickers.
local choices = require('hcl-ls.choices')
local server = require('hcl-ls.server')

local list = server.list

local M = {}

--- The answer to hcl-ls.context. Paths are absolute.
---@class hcl_ls.Context
---@field root string
---@field environment string
---@field label string
---@field environments { root: string, name: string, label: string }[]
---@field automaticVarFiles? string[]
---@field varFiles? string[]
---@field varFileChoices? string[]
---@field stateFile string
---@field stateFileChoices? string[]
---@field instance string
---@field instances? string[]
---@field noInstance boolean
---@field choices table

---@alias hcl_ls.Picker 'environment'|'varFiles'|'stateFile'|'instance'

--- An item has one of pin, picker and browse.
---@class hcl_ls.Item
---@field label string
---@field current? boolean
---@field pin? table The fields for hcl-ls.pin. vim.NIL returns one to its default.
---@field picker? hcl_ls.Picker The list that it opens.
---@field browse? fun(context: hcl_ls.Context, file: string): table Gives the pin for a file that the user names.

---@param dir string
---@param path string
---@return string
local function within(dir, path)
  return vim.fs.relpath(dir, path) or path
end

--- The whole path of a file outside the root would fill the status line.
---@param context hcl_ls.Context
---@param file string
---@return string
local function short_name(context, file)
  return vim.fs.relpath(context.root, file) or vim.fs.basename(file)
end

---@param context hcl_ls.Context
---@return string
local function describe_var_files(context)
  local files = vim.tbl_map(function(file)
    return short_name(context, file)
  end, vim.list_extend(list(context.automaticVarFiles), list(context.varFiles)))
  return #files > 0 and table.concat(files, ', ') or 'no variable file'
end

---@param context hcl_ls.Context
---@return string
local function describe_state(context)
  return context.stateFile ~= '' and short_name(context, context.stateFile) or 'empty state'
end

---@param context hcl_ls.Context
---@return string
local function summary(context)
  local parts = { context.label, describe_var_files(context), describe_state(context) }
  local instance = context.noInstance and 'no instance' or context.instance
  if instance ~= '' then
    table.insert(parts, 2, instance)
  end
  return table.concat(parts, ' · ')
end

--- The file comes after those in use, so its values win.
---@param context hcl_ls.Context
---@param file string
---@return table
local function add_var_file(context, file)
  local others = vim.tbl_filter(function(other)
    return other ~= file
  end, list(context.varFiles))
  return { varFiles = vim.list_extend(others, { file }) }
end

---@param file string
---@return table
local function use_state(_, file)
  return { stateFile = file }
end

--- Returns the files that the server offers, and those in use that it doesn't, such as one that the user browsed for.
---@param offered? string[]
---@param used string[]
---@return string[]
local function including(offered, used)
  local files = list(offered)
  for _, file in ipairs(used) do
    if file ~= '' and not vim.list_contains(files, file) then
      table.insert(files, file)
    end
  end
  return files
end

---@type table<hcl_ls.Picker, fun(context: hcl_ls.Context, add: fun(item: hcl_ls.Item))>
local pickers = {
  environment = function(context, add)
    for _, each in ipairs(context.environments) do
      local current = each.root == context.root and each.name == context.environment
      add({ label = each.label, current = current, pin = { root = each.root, environment = each.name } })
    end
    add({ label = ('Variable files… (%s)'):format(describe_var_files(context)), picker = 'varFiles' })
    add({ label = ('State… (%s)'):format(describe_state(context)), picker = 'stateFile' })
    if #list(context.instances) > 0 then
      add({ label = 'Module instance…', picker = 'instance' })
    end
    add({ label = 'Browse… (add any variable file)', browse = add_var_file })
    add({ label = 'Reset (forget all choices in this workspace)', pin = { reset = true } })
  end,
  varFiles = function(context, add)
    local chosen = list(context.varFiles)
    local files = including(context.varFileChoices, chosen)
    for _, file in ipairs(files) do
      add({ label = within(context.root, file), current = vim.list_contains(chosen, file), pin = { varFiles = { file } } })
    end
    for _, file in ipairs(files) do
      if #chosen > 0 and not vim.list_contains(chosen, file) then
        add({ label = 'Add ' .. within(context.root, file), pin = add_var_file(context, file) })
      end
    end
    add({ label = 'Browse… (add any file)', browse = add_var_file })
    add({ label = 'None (only terraform.tfvars and *.auto.tfvars)', pin = { varFiles = {} } })
    add({ label = 'Default (from the environment and the settings)', pin = { varFiles = vim.NIL } })
  end,
  stateFile = function(context, add)
    for _, file in ipairs(including(context.stateFileChoices, { context.stateFile })) do
      add({ label = within(context.root, file), current = file == context.stateFile, pin = { stateFile = file } })
    end
    add({ label = 'Empty state (predict a first apply)', current = context.stateFile == '', pin = { stateFile = '' } })
    add({ label = 'Browse… (a state file, or the output of terraform show -json)', browse = use_state })
    add({ label = 'Default (from the environment and the settings)', pin = { stateFile = vim.NIL } })
  end,
  instance = function(context, add)
    add({ label = 'All instances of this module', current = context.instance == '', pin = { instance = vim.NIL } })
    for _, instance in ipairs(list(context.instances)) do
      add({ label = instance, current = instance == context.instance, pin = { instance = instance } })
    end
  end,
}

---@param buffer integer
---@param fields table
local function pin(buffer, fields)
  local client = server.client(buffer)
  server.execute(buffer, 'pin', fields, function(context)
    if client.root_dir then
      choices.save(client.root_dir, context.choices)
    end
  end)
end

---@param done fun(file: string)
local function ask_for_file(done)
  vim.ui.input({ prompt = 'File: ', completion = 'file' }, function(typed)
    if not typed or typed == '' then
      return
    end
    local file = vim.fs.normalize(vim.fs.abspath(typed), { expand_env = false })
    if vim.fn.filereadable(file) == 0 then
      return server.warn(file .. ' is not a readable file.')
    end
    done(file)
  end)
end

---@param buffer integer
---@param picker hcl_ls.Picker
function M.select(buffer, picker)
  server.execute(buffer, 'context', {}, function(context)
    local items = {} ---@type hcl_ls.Item[]
    pickers[picker](context, function(item)
      table.insert(items, item)
    end)
    vim.ui.select(items, {
      prompt = 'Now: ' .. summary(context),
      format_item = function(item)
        return (item.current and '✓ ' or '  ') .. item.label
      end,
    }, function(item)
      if not item then
        return
      elseif item.picker then
        M.select(buffer, item.picker)
      elseif item.browse then
        ask_for_file(function(file)
          pin(buffer, item.browse(context, file))
        end)
      else
        pin(buffer, item.pin)
      end
    end)
  end)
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
