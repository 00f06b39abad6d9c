-- Read-only windows beside the source that follow each edit.
local server = require('hcl-ls.server')

local M = {}

---@alias hcl_ls.Kind 'preview'|'plan'|'diff'

---@class hcl_ls.View
---@field source integer
---@field kind hcl_ls.Kind
---@field anchor string
---@field all? boolean A plan has the attributes that only the provider sets.
---@field shown? hcl_ls.Rendered
---@field turn integer Counts the requests, so that only the last answer is shown.

--- The views, by their buffer.
---@type table<integer, hcl_ls.View>
local views = {}

--- Vim's names for the languages that the server names otherwise.
---@type table<string, string>
local syntaxes = { powershell = 'ps1' }

---@type hcl_ls.Rendered
local gone = { title = '', language = 'text', anchor = '', text = 'There is nothing to show.', fault = 'The source is gone, or has a syntax error.', paused = true }

local bad_holes = vim.api.nvim_create_namespace('hcl-ls.bad-holes')

--- Returns what stands above a view, as 'winbar' takes it.
---@param view hcl_ls.View
---@return string
local function winbar(view)
  if view.kind == 'plan' then
    return ('<CR> source · gO outline · a %s what only the provider sets'):format(view.all and 'hide' or 'show')
  end
  local function plain(text)
    return (text:gsub('%%', '%%%%'))
  end
  local parts = {}
  if view.shown.fault then
    table.insert(parts, '%#DiagnosticError#' .. plain(view.shown.fault) .. '%*')
  end
  if view.shown.caption then
    table.insert(parts, 'In ' .. plain(view.shown.caption))
  end
  return table.concat(parts, ' · ') .. '%<'
end

--- Underlines what the server has put in place of the holes that fail.
---@param buffer integer
local function mark_bad_holes(buffer)
  for _, hole in ipairs(vim.fn.matchbufline(buffer, [[\C${\%(syntax \)\=error\%(: [^}]*\)\=}]], 1, '$')) do
    vim.api.nvim_buf_set_extmark(buffer, bad_holes, hole.lnum - 1, hole.byteidx, { end_col = hole.byteidx + #hole.text, hl_group = 'DiagnosticUnderlineError' })
  end
end

---@param buffer integer
---@param answer hcl_ls.Rendered
local function fill(buffer, answer)
  local view = views[buffer]
  if answer.paused and view.shown and not view.shown.paused then
    -- Half-typed code leaves the last text in place.
    view.shown.fault = 'Not up to date: ' .. answer.fault
  else
    view.shown = answer
    vim.api.nvim_buf_clear_namespace(buffer, bad_holes, 0, -1)
    vim.bo[buffer].modifiable = true
    vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(answer.text:gsub('\r?\n$', ''), '\r?\n'))
    vim.bo[buffer].modifiable = false
    if answer.fault then
      mark_bad_holes(buffer)
    end
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = winbar(view)
  end
  -- Not the file type, which would start other servers on text that has holes.
  local syntax = syntaxes[view.shown.language] or view.shown.language
  if vim.bo[buffer].syntax ~= syntax then
    vim.bo[buffer].syntax = syntax
  end
end

---@param buffer integer
local function map_plan_keys(buffer)
  local plan = require('hcl-ls.plan')
  vim.keymap.set('n', 'gO', function()
    plan.show_outline(views[buffer].shown.outline or {})
  end, { buffer = buffer, desc = 'Show the outline' })
  vim.keymap.set('n', '<CR>', function()
    plan.follow(views[buffer].shown.links or {}, views[buffer].source)
  end, { buffer = buffer, desc = 'Go to the source' })
  vim.keymap.set('n', 'a', function()
    views[buffer].all = not views[buffer].all
    M.refresh()
  end, { buffer = buffer, desc = 'Show or hide what only the provider sets' })
end

---@param source integer
---@param kind hcl_ls.Kind
---@param range lsp.Range
function M.open(source, kind, range)
  server.execute(source, kind, { range = range }, function(rendered)
    if not rendered then
      return server.warn('Put the cursor in an argument, in a policy document, or in a template that templatefile renders.')
    end
    local buffer = vim.iter(pairs(views)):find(function(_, view)
      return view.kind == kind
    end)
    if not buffer then
      buffer = vim.api.nvim_create_buf(false, true)
      vim.bo[buffer].bufhidden = 'wipe'
      vim.bo[buffer].modeline = false
      vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer })
      if kind == 'plan' then
        map_plan_keys(buffer)
      end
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
    server.execute(view.source, view.kind, { anchor = view.anchor, all = view.all }, function(rendered)
      if views[buffer] == view and view.turn == turn then
        fill(buffer, rendered or gone)
      end
    end, server.log)
  end
end

return M
