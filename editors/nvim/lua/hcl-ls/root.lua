-- Finds the directory that holds a module's callers.
local M = {}

--- How many directories with no configuration may be passed on the way up, as in modules/group/name.
local max_gap = 3

---@param dir string
---@return boolean
local function has_configuration(dir)
  for name in vim.fs.dir(dir) do
    if name:match('%.tf$') or name:match('%.tofu$') or name == 'terragrunt.hcl' or name == 'root.hcl' then
      return true
    end
  end
  return false
end

--- Returns the root of the server that was last in use. Only that one knows the callers of a module in the cache.
---@return string?
local function latest_root()
  local previous = vim.fn.bufnr('#')
  local clients = previous > 0 and vim.lsp.get_clients({ name = 'hcl_ls', bufnr = previous }) or {}
  local client = clients[1] or vim.lsp.get_clients({ name = 'hcl_ls' })[1]
  return client and client.root_dir
end

--- Returns the repository of a file. Outside one, it is the outermost directory nearby that has
--- configuration or the file's `modules` directory. The nearest would hide a child module's callers.
---@param file string
---@return string
function M.of(file)
  local user = file:find('/hcl%-ls/modules/[^/]+/code/') and latest_root()
  if user then
    return user
  end
  -- A downloaded module may be a repository itself.
  local own = file:gsub('/%.terragrunt%-cache/.*', '/.terragrunt-cache'):gsub('/%.terraform/.*', '/.terraform')
  local repository = vim.fs.root(own, '.git')
  if repository then
    return repository
  end
  local root = vim.fs.dirname(own)
  local below = own
  local gap = 0
  for dir in vim.fs.parents(own) do
    if gap > max_gap or dir == vim.fs.normalize('~') or dir == vim.fs.dirname(dir) then
      break
    elseif vim.fs.basename(below) == 'modules' or has_configuration(dir) then
      root = dir
      gap = 0
    else
      gap = gap + 1
    end
    below = dir
  end
  return root
end

return M
