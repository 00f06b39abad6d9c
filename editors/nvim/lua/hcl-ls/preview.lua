-- Read-only windows beside the source that follow each edit.
local server = require('hcl-ls.server')

local M = {}

---@class hcl_ls.View
---@field source integer
---@field kind 'preview'|'plan'
---@field anchor string
---@field turn integer Counts the requests, so that only the last answer is shown.

--- The views, by their buffer.
---@type table<integer, hcl_ls.View>
local views = {}

--- Vim's names for the languages that the server names otherwise.
---@type table<string, string>
local syntaxes = { powershell = 'ps1' }

---@param buffer integer
---@param rendered? hcl_ls.Rendered
local function fill(buffer, rendered)
  local text = rendered and rendered.text or 'There is nothing to show: the source is gone, or has a syntax error.'
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(text:gsub('\r?\n$', ''), '\r?\n'))
  vim.bo[buffer].modifiable = false
  -- Not the file type, which would start other servers on text that has holes.
  local syntax = rendered and (syntaxes[rendered.language] or rendered.language)
  if syntax and vim.bo[buffer].syntax ~= syntax then
    vim.bo[buffer].syntax = syntax
  end
end

---@param source integer
---@param kind 'preview'|'plan'
---@param range lsp.Range
function M.open(source, kind, range)
  server.execute(source, kind, { range = range }, function(rendered)
    if not rendered then
      return server.warn('Put the cursor in an argument, or in a template that templatefile renders.')
    end
    local buffer = vim.iter(pairs(views)):find(function(_, view)
      return view.kind == kind
    end)
    if not buffer then
      buffer = vim.api.nvim_create_buf(false, true)
      vim.bo[buffer].bufhidden, vim.bo[buffer].modeline = 'wipe', false
      vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer })
      vim.api.nvim_create_autocmd('BufWipeout', {
        buffer = buffer,
        callback = function()
          views[buffer] = nil
        end,
      })
    end
    if vim.fn.bufwinid(buffer) < 0 then
      vim.api.nvim_open_win(buffer, false, { split = 'right' })
    end
    views[buffer] = { source = source, kind = kind, anchor = rendered.anchor, turn = 0 }
    vim.api.nvim_buf_set_name(buffer, ('hcl-ls://%s/%s'):format(kind, rendered.title))
    fill(buffer, rendered)
  end)
end

function M.refresh()
  for buffer, view in pairs(views) do
    view.turn = view.turn + 1
    local turn = view.turn
    server.execute(view.source, view.kind, { anchor = view.anchor }, function(rendered)
      if views[buffer] == view and view.turn == turn then
        fill(buffer, rendered)
      end
    end, server.log)
  end
end

return M
