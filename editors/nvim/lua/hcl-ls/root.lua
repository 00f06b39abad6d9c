-- Finds the directory that holds a module's callers.
local M = {}

--- How many directories with no configuration may be passed on the way up, as in modules/group/name.
local max_gap = 3

---@param dir string
---@return boolean
local function has_configuration(dir)
  for name in vim.fs.dir(dir) do
    if name:match('%.tf$') or name:match('%.tofu$') then
      return true
    end
  end
  return false
end

--- Returns the repository of a file. Outside one, it is the outermost directory nearby that has
--- configuration or the file's `modules` directory. The nearest would hide a child module's callers.
---@param file string
---@return string
function M.of(file)
  -- A downloaded module may be a repository itself.
  local own = file:gsub('/%.terraform/.*', '/.terraform')
  local repository = vim.fs.root(own, '.git')
  if repository then
    return repository
  end
  local root, below, gap = vim.fs.dirname(own), own, 0
  for dir in vim.fs.parents(own) do
    if gap > max_gap or dir == vim.fs.normalize('~') or dir == vim.fs.dirname(dir) then
      break
    elseif vim.fs.basename(below) == 'modules' or has_configuration(dir) then
      root, gap = dir, 0
    else
      gap = gap + 1
    end
    below = dir
  end
  return root
end

return M
