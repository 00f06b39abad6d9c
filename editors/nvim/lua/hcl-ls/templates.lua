-- Gives the server the templates whose names don't say what they are, such as values.yaml.
local server = require('hcl-ls.server')

local M = {}

--- Attaches a client to a buffer in its workspace, if a call of templatefile renders that.
---@param client vim.lsp.Client
---@param buffer integer
local function adopt(client, buffer)
  local file = vim.api.nvim_buf_get_name(buffer)
  local is_inside = client.root_dir and file ~= '' and vim.fs.relpath(client.root_dir, file)
  local is_ours = vim.list_contains(client.config.filetypes or {}, vim.bo[buffer].filetype) and vim.bo[buffer].filetype ~= 'json'
  if not is_inside or is_ours or vim.bo[buffer].buftype ~= '' or server.client(buffer) then
    return
  end
  server.request(client, buffer, 'isTemplate', {}, function(is_template)
    if is_template and vim.api.nvim_buf_is_loaded(buffer) then
      vim.lsp.buf_attach_client(buffer, client.id)
    end
  end, server.log)
end

--- Adopts the templates that are loaded, and each that is entered while the client runs.
---@param client vim.lsp.Client
function M.watch(client)
  for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, vim.api.nvim_list_bufs())) do
    adopt(client, buffer)
  end
  vim.api.nvim_create_autocmd('BufEnter', {
    desc = 'Attach hcl-ls to a template',
    callback = function(event)
      if client:is_stopped() then
        return true
      end
      adopt(client, event.buf)
    end,
  })
end

return M
