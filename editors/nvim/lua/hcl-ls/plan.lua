-- The outline and the links of the predicted plan.
local server = require('hcl-ls.server')

local M = {}

---@class hcl_ls.Section
---@field name string
---@field range lsp.Range
---@field children? hcl_ls.Section[]

---@class hcl_ls.Link
---@field range lsp.Range
---@field target lsp.Location

--- Lists the sections of the plan in the current window, in its location list.
---@param outline hcl_ls.Section[]
function M.show_outline(outline)
  local items = {}
  ---@param sections hcl_ls.Section[]
  ---@param prefix string
  local function add(sections, prefix)
    for _, section in ipairs(sections) do
      table.insert(items, { bufnr = vim.api.nvim_get_current_buf(), lnum = section.range.start.line + 1, text = prefix .. section.name })
      add(section.children or {}, '· ')
    end
  end
  add(outline, '')
  vim.fn.setloclist(0, {}, ' ', {
    title = 'Outline of the plan',
    items = items,
    quickfixtextfunc = function(info)
      return vim.iter(items):slice(info.start_idx, info.end_idx):map(function(item)
        return item.text
      end):totable()
    end,
  })
  vim.cmd.lopen()
end

--- Opens the source of the cursor's line, or of the nearest line above that has one, in another window: that of the buffer source, if it has one.
---@param links hcl_ls.Link[]
---@param source integer
function M.follow(links, source)
  local line = vim.fn.line('.') - 1
  local link = vim.iter(links):rfind(function(link)
    return link.range.start.line <= line
  end)
  if not link then
    return server.warn('This line has no source.')
  end
  local client = server.client(source)
  local function shows_file(window)
    return vim.bo[vim.api.nvim_win_get_buf(window)].buftype == ''
  end
  local window = vim.fn.win_findbuf(source)[1] or vim.iter(vim.api.nvim_tabpage_list_wins(0)):find(shows_file)
  vim.api.nvim_set_current_win(window or vim.api.nvim_open_win(0, false, { split = 'left' }))
  vim.lsp.util.show_document(link.target, client and client.offset_encoding or 'utf-8', { focus = true })
end

return M
