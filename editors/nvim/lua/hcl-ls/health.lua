local M = {}

---@param cmd string[]
local function check_program(cmd)
  local program = vim.fn.exepath(cmd[1])
  if program == '' then
    return vim.health.error(cmd[1] .. ' is not found', 'Run `go install ./cmd/hcl-ls` in the source tree, and put `$(go env GOPATH)/bin` on PATH.')
  end
  local result = vim.system({ program, '--version' }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), program))
  else
    vim.health.error(program .. ' does not run', result.stderr)
  end
end

function M.check()
  vim.health.start('hcl-ls')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  local config = vim.lsp.config.hcl_ls
  if type(config.cmd) == 'table' then
    check_program(config.cmd)
  end
  local clients = vim.lsp.get_clients({ name = 'hcl_ls' })
  for _, client in ipairs(clients) do
    vim.health.ok('Running in ' .. tostring(client.root_dir))
  end
  if #clients == 0 then
    vim.health.info("Not running. Call `vim.lsp.enable('hcl_ls')` and open a .tf file.")
  end
  local companion = vim.tbl_get(config, 'init_options', 'companion')
  for _, other in ipairs({ 'terraformls', 'tofu_ls' }) do
    if not companion and #vim.lsp.get_clients({ name = other }) > 0 then
      vim.health.warn(other .. ' runs too, so completions and hovers come twice', 'See :help hcl-ls-companion')
    end
  end
end

return M
