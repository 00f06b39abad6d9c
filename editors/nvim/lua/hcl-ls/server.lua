-- Sends commands to the server.
local M = {}

--- The answer to hcl-ls.preview, hcl-ls.plan, hcl-ls.diff and hcl-ls.explain.
---@class hcl_ls.Rendered
---@field title string
---@field language string
---@field text string
---@field anchor string
---@field caption? string Names the instance of a preview.
---@field fault? string What is wrong with the source.
---@field paused? boolean The fault leaves nothing to render.
---@field outline? hcl_ls.Section[]
---@field links? hcl_ls.Link[]

--- Returns a copy of a list from the server, which may be null.
---@param items? string[]|vim.NIL
---@return string[]
function M.list(items)
  return type(items) == 'table' and vim.list_slice(items) or {}
end

---@param message string
function M.warn(message)
  vim.notify('hcl-ls: ' .. message, vim.log.levels.WARN)
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = 'hcl_ls', bufnr = buffer })[1]
end

--- Runs a command on a buffer's file.
---@param client vim.lsp.Client
---@param buffer integer
---@param name string
---@param argument table
---@param done fun(result: any)
---@param failed fun(message: string)
function M.request(client, buffer, name, argument, done, failed)
  local params = { command = 'hcl-ls.' .. name, arguments = { vim.tbl_extend('keep', argument, { uri = vim.uri_from_bufnr(buffer) }) } }
  client:request('workspace/executeCommand', params, function(failure, result)
    if failure then
      failed(failure.message)
    else
      done(result)
    end
  end, buffer)
end

--- Like request, with the server that is attached to the buffer. It does nothing if there is none.
---@param buffer integer
---@param name string
---@param argument table
---@param done fun(result: any)
---@param failed? fun(message: string) The default shows the message.
function M.execute(buffer, name, argument, done, failed)
  local client = M.client(buffer)
  if client then
    M.request(client, buffer, name, argument, done, failed or M.warn)
  end
end

--- Takes the failure of a request that the user did not make.
---@param message string
function M.log(message)
  vim.lsp.log.warn('hcl_ls', message)
end

return M
