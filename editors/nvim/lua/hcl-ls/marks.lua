-- Spells out, at the end of an edited line, what it destroys. The server sends that as a diagnostic.
local M = {}

local namespace = vim.api.nvim_create_namespace('hcl-ls.marks')

---@param buffer integer
local function show(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  -- Where diagnostics are shown as virtual text, that says it already.
  if vim.diagnostic.config().virtual_text then
    return
  end
  for _, diagnostic in ipairs(vim.diagnostic.get(buffer)) do
    if diagnostic.source == 'hcl-ls' and diagnostic.code == 'destroys' and diagnostic.lnum < vim.api.nvim_buf_line_count(buffer) then
      vim.api.nvim_buf_set_extmark(buffer, namespace, diagnostic.lnum, 0, { virt_text = { { ' ' .. diagnostic.message, 'HclLsDestroys' } } })
    end
  end
end

function M.watch()
  vim.api.nvim_create_autocmd('DiagnosticChanged', {
    group = vim.api.nvim_create_augroup('hcl-ls.marks', {}),
    callback = function(event)
      if vim.api.nvim_buf_is_loaded(event.buf) then
        show(event.buf)
      end
    end,
  })
end

return M
