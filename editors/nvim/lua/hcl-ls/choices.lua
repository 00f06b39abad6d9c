-- The user's choices, kept in one file for each workspace. The server writes their content, and takes it back at its start.
local M = {}

---@param workspace string
---@return string
local function file_of(workspace)
  return vim.fs.joinpath(vim.fn.stdpath('state'), 'hcl-ls', vim.fn.sha256(workspace) .. '.json')
end

--- Returns nothing if there are none, or if the file is damaged.
---@param workspace string
---@return table?
function M.load(workspace)
  local ok, choices = pcall(function()
    return vim.json.decode(table.concat(vim.fn.readfile(file_of(workspace))))
  end)
  return ok and choices or nil
end

---@param workspace string
---@param choices table
function M.save(workspace, choices)
  local file = file_of(workspace)
  vim.fn.mkdir(vim.fs.dirname(file), 'p')
  vim.fn.writefile({ vim.json.encode(choices) }, file)
end

return M
