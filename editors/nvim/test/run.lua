-- Drives the plugin and the server in headless Neovim. Each test starts from the state that the last one left.
--
--   nvim --headless -u editors/nvim/test/init.lua -l editors/nvim/test/run.lua
local top = vim.fn.tempname()
local shop = top .. '/shop'
vim.fn.mkdir(top .. '/.git', 'p')
local testdata = vim.fs.abspath('editors/testdata')

--- Copies a sample into the shop, or as the shop if there is none yet.
---@param name string
local function copy(name)
  assert(vim.system({ 'cp', '-R', testdata .. '/' .. name, shop }):wait().code == 0)
end

copy('shop')
copy('remote')
vim.env.PATH = testdata .. ':' .. vim.env.PATH
vim.cmd.cd(shop)
vim.o.swapfile = false

local messages = {} ---@type string[]
---@param message string
vim.notify = function(message)
  table.insert(messages, message)
end

--- Waits until what `get` returns equals `wanted` or, if that is a string, holds it.
---@param wanted any
---@param get fun(): any
local function expect(wanted, get)
  local got
  local met = vim.wait(30000, function()
    got = get()
    return vim.deep_equal(got, wanted) or type(got) == 'string' and got:find(wanted, 1, true) ~= nil
  end, 20)
  if not met then
    error(('wanted %s, got %s; messages: %s'):format(vim.inspect(wanted), vim.inspect(got), vim.inspect(messages)), 2)
  end
end

---@param buffer integer
---@return fun(): string
local function text(buffer)
  return function()
    return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
  end
end

---@return vim.lsp.Client?
local function client()
  return vim.lsp.get_clients({ name = 'hcl_ls', bufnr = 0 })[1]
end

--- Opens a file, with the cursor on some text.
---@param file string
---@param at string
local function open(file, at)
  vim.cmd.buffer(vim.fn.bufadd(shop .. '/' .. file))
  expect(true, function()
    return client() ~= nil
  end)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search('\\V' .. at, 'c') > 0, at)
end

---@param file string
---@return fun(): string[]
local function errors(file)
  return function()
    return vim.tbl_map(function(diagnostic)
      return diagnostic.code
    end, vim.diagnostic.get(vim.fn.bufadd(shop .. '/' .. file), { severity = vim.diagnostic.severity.ERROR }))
  end
end

--- Returns the text of the other windows.
---@return string
local function beside()
  return vim.iter(vim.api.nvim_list_wins()):map(function(window)
    return window ~= vim.api.nvim_get_current_win() and text(vim.api.nvim_win_get_buf(window))() or nil
  end):join('\n')
end

--- Answers every picker with its first item that holds a label.
---@param label string
local function choose(label)
  vim.ui.select = function(items, options, done)
    for index, item in ipairs(items) do
      if (options.format_item or tostring)(item):find(label, 1, true) then
        return done(item, index)
      end
    end
    vim.notify('no choice ' .. label .. ' in ' .. vim.inspect(items))
  end
end

---@return string?
local function status()
  return vim.b.hcl_ls_status
end

---@return string
local function hints()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):map(function(hint)
    return hint.inlay_hint.label
  end):join('\n')
end

---@return string?
local function last_message()
  return messages[#messages]
end

--- Runs a picker's command, chooses an item, and waits for the status line.
---@param command string
---@param label string
---@param wanted string
local function select(command, label, wanted)
  vim.b.hcl_ls_status = nil
  choose(label)
  vim.cmd.HclLs(command)
  expect(wanted, status)
end

local function restart()
  local old = client().id
  vim.cmd('HclLs restart')
  vim.b.hcl_ls_status = nil
  expect(true, function()
    return client() ~= nil and client().id ~= old
  end)
end

---@param name string
---@param run fun()
local function test(name, run)
  run()
  vim.cmd('silent! fclose! | silent only')
  io.stdout:write('ok ', name, '\n')
end

test('editing a caller updates a child that is not open', function()
  open('main.tf', 'encryption_key')
  expect({ 'unknown-count' }, errors('search/main.tf'))
  vim.api.nvim_set_current_line('  encryption_key = "service-managed"')
  expect({}, errors('search/main.tf'))
  vim.cmd('silent undo')
  expect({ 'unknown-count' }, errors('search/main.tf'))
end)

test('an unknown count has its chain', function()
  open('search/main.tf', 'count')
  expect(top, function()
    return client().root_dir
  end)
  expect({ 'unknown-count' }, errors('search/main.tf'))
  local chain = vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })[1].user_data.lsp.relatedInformation
  assert(chain[#chain].message:find('aws_kms_key.search.arn', 1, true), vim.inspect(chain))
  assert(chain[#chain].location.uri == vim.uri_from_fname(shop .. '/main.tf'), vim.inspect(chain))
end)

test('the hover names the key, with no links', function()
  vim.lsp.buf.hover()
  expect('known after apply', beside)
  expect('aws_kms_key.search.arn', beside)
  assert(not beside():find('file://'), beside())
end)

test('editing a caller updates a child that is open', function()
  open('main.tf', 'encryption_key')
  vim.api.nvim_set_current_line('  encryption_key = "service-managed"')
  expect({}, errors('search/main.tf'))
  vim.cmd('silent undo')
  expect({ 'unknown-count' }, errors('search/main.tf'))
end)

test('the splat has a quick-fix', function()
  open('network.tf', 'outputs')
  expect({ 'splat-index' }, errors('network.tf'))
  choose('[*]')
  vim.lsp.buf.code_action()
  expect('aws_cloudformation_stack.network[*].outputs.VpcID', text(0))
  expect({}, errors('network.tf'))
end)

test('fix applies the safe fixes', function()
  vim.cmd('silent undo')
  expect({ 'splat-index' }, errors('network.tf'))
  vim.cmd('HclLs fix')
  expect('aws_cloudformation_stack.network[*].outputs.VpcID', text(0))
end)

test('inlay hints show values', function()
  open('chart.tf', 'cidrsubnet')
  vim.lsp.inlay_hint.enable()
  expect('10.0.4.0/24', hints)
end)

test('apply values have their modifier', function()
  open('chart.tf', 'arn')
  expect(true, function()
    return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos() or {}, 1, 'modifiers', 'apply')
  end)
  vim.cmd.colorscheme('habamax')
  assert(vim.api.nvim_get_hl(0, { name = '@lsp.mod.apply', link = false }).italic)
end)

test('completion knows the provider', function()
  open('chart.tf', 'arn')
  local at = vim.lsp.util.make_position_params(0, client().offset_encoding)
  local found = client():request_sync('textDocument/completion', at, 30000, 0).result
  assert(vim.iter(found.items or found):any(function(item)
    return item.label == 'key_id'
  end), vim.inspect(found))
end)

test('explain takes the selection', function()
  open('chart.tf', 'var.environment ==')
  vim.api.nvim_feedkeys(vim.keycode('v2f":HclLs explain<CR>'), 'x', false)
  expect('false', beside)
end)

test('the preview follows edits and the variable file', function()
  open('chart.tf', 'yamlencode')
  vim.cmd('HclLs preview')
  expect('shop-dev.internal', beside)
  expect('${aws_kms_key.search.arn}', beside)
  vim.api.nvim_buf_set_lines(0, 2, 3, true, { '', '', '  host = "${local.name}.test"' })
  expect('shop-dev.test', beside)
  expect('shop · no variable file · empty state', status)
  choose('prod.tfvars')
  vim.cmd('HclLs vars')
  expect('shop-prod.test', beside)
  expect('shop · env/prod.tfvars · empty state', status)
  expect('shop-prod.test', hints)
end)

test('a restart keeps the variable file', function()
  restart()
  choose('predicted plan')
  vim.cmd('HclLs')
  expect('shop-prod search', beside)
  choose('None')
  vim.cmd('HclLs vars')
  expect('shop-dev search', beside)
end)

test('an environment is selected, and keeps its own files after a restart', function()
  select('env', 'shop#prod', 'shop#prod · env/prod.tfvars · empty state')
  select('vars', 'None', 'shop#prod · no variable file')
  restart()
  expect('shop#prod · no variable file', status)
  select('env', 'Reset', 'shop · no variable file')
end)

test('hints follow the environment in the status line, and diagnostics cover all', function()
  copy('stages')
  open('stages/app/main.tf', 'shop-')
  expect('shop/stages/envs/dev · no variable file', status)
  expect('→ "shop-dev"', hints)
  select('env', 'envs/prod', 'shop/stages/envs/prod · no variable file')
  expect('→ "shop-prod"', hints)
  select('env', '✓ shop/stages/envs/prod', 'envs/prod')
  select('root', 'envs/dev', 'envs/dev')
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { 'output "size" { value = { dev = 1 }[var.stage] }' })
  expect('stages/envs/prod', function()
    return vim.tbl_get(vim.diagnostic.get(0), 1, 'message')
  end)
  vim.cmd.edit({ bang = true })
end)

test("dev does not get prod's file after a restart, and a rename loses no choice", function()
  open('stages/app/main.tf', 'shop-')
  select('env', 'envs/prod', 'envs/prod')
  select('vars', 'us.tfvars', 'envs/prod · us.tfvars')
  select('env', 'envs/dev', 'envs/dev · no variable file')
  vim.cmd.bwipeout()
  assert(os.rename(shop .. '/stages/app/main.tf', shop .. '/stages/app/app.tf'))
  open('stages/app/app.tf', 'shop-')
  restart()
  expect('envs/dev · no variable file', status)
  select('env', 'envs/prod', 'envs/prod · us.tfvars')
  expect('→ "shop-us"', hints)
end)

test('the picker browses for any file', function()
  local file = vim.fs.normalize('~/my values.txt')
  vim.fn.writefile({ 'stage = "mine"' }, file)
  vim.ui.input = function(_, done)
    done('~/my values.txt')
  end
  select('env', 'Browse', 'envs/prod · us.tfvars, my values.txt')
  expect('→ "shop-mine"', hints)
  select('vars', '✓ ' .. file, 'envs/prod · my values.txt')
  os.remove(file)
  choose('Browse')
  vim.cmd('HclLs env')
  expect('is not a readable file', last_message)
  select('env', 'Reset', 'envs/dev')
end)

test('a hint tells something, and locals have no lenses', function()
  expect(true, function()
    return hints() == '→ "shop-dev"\n→ 1 instance'
  end)
  local lenses = client():request_sync('textDocument/codeLens', { textDocument = vim.lsp.util.make_text_document_params() }, 30000, 0).result
  assert(#lenses == 2 and vim.fn.getline(lenses[2].range.start.line + 1):find('^variable'), vim.inspect(lenses))
end)

test('a template has a preview', function()
  open('motd.tftpl', 'Welcome')
  vim.cmd('HclLs preview')
  expect('Welcome to SHOP-DEV', beside)
end)

test('an instance can be selected', function()
  open('search/main.tf', 'count')
  choose('module.search')
  vim.cmd('HclLs instance')
  expect('shop · module.search ·', status)
end)

test('rename reaches the caller', function()
  open('search/main.tf', 'encryption_key ==')
  vim.lsp.buf.rename('kms_key')
  expect('variable "kms_key"', text(0))
  expect('kms_key = aws_kms_key.search.arn', text(vim.fn.bufadd(shop .. '/main.tf')))
end)

test('a missing module is fetched from its code action, and opens in the same server', function()
  open('remote/main.tf', 'acme')
  local server = client()
  choose('Fetch')
  vim.lsp.buf.code_action()
  expect({ 'invalid-argument' }, errors('remote/main.tf'))
  open('remote/main.tf', 'cidr')
  vim.lsp.buf.definition()
  expect('upper(var.cidr)', text(0))
  expect(true, function()
    return client() == server
  end)
  vim.fn.search('upper')
  vim.fn.search('cidr')
  vim.lsp.buf.hover()
  expect('10.9.0.0/16', beside)
end)

test('an input of a Terragrunt unit is completed, shows its value and leads into the module', function()
  copy('units')
  open('units/live/prod/terragrunt.hcl', '# more')
  vim.api.nvim_set_current_line('  ret ')
  vim.cmd('normal! $')
  expect('retention_days', function()
    local at = vim.lsp.util.make_position_params(0, client().offset_encoding)
    return vim.inspect(client():request_sync('textDocument/completion', at, 30000, 0).result)
  end)
  vim.cmd.edit({ bang = true })
  open('units/live/prod/terragrunt.hcl', 'queue_name')
  vim.lsp.buf.hover()
  expect('"shop-orders"', beside)
  vim.lsp.buf.definition()
  expect('variable "queue_name"', text(0))
end)

test('typing flows, with the built-in completion', function()
  -- Insert mode needs a main loop, which this script has not.
  local child = vim.fn.jobstart({ vim.v.progpath, '--embed', '--headless', '-n', '-u', vim.fs.joinpath(testdata, '../nvim/test/init.lua') }, { rpc = true })
  ---@param code string
  ---@return fun(): any
  local function in_child(code)
    return function()
      return vim.rpcrequest(child, 'nvim_exec_lua', code, {})
    end
  end
  local function keys(typed)
    vim.rpcrequest(child, 'nvim_input', typed)
  end
  local buffer = in_child("return vim.fn.join(vim.fn.getline(1, '$'), '\\n')")
  local menu = in_child("return vim.fn.pumvisible() == 1 and vim.inspect(vim.tbl_map(function(item) return item.abbr end, vim.fn.complete_info().items))")
  local function complete(typed, first)
    keys(typed .. '<Cmd>lua vim.lsp.completion.get()<CR>')
    expect('{ "' .. first .. '"', menu)
    keys('<C-y>')
  end
  -- The file is never saved.
  keys(':set completeopt=menuone,noinsert expandtab shiftwidth=2 | edit scratch.tf<CR>')
  expect(true, in_child("local client = vim.lsp.get_clients({ bufnr = 0 })[1] return client ~= nil and client.initialized"))
  in_child('vim.lsp.completion.enable(true, vim.lsp.get_clients()[1].id, 0)')()

  complete('ivari', 'variable')
  expect('variable "" {', buffer)
  keys('cidr<Tab>')
  expect(2, in_child("return vim.fn.line('.')"))
  expect('variable "cidr" {', buffer)

  complete('<Esc>Goreso', 'resource')
  expect('aws_', menu)
  complete('<C-e>aws_subnet', 'aws_subnet')
  expect('resource "aws_subnet" "" {\n  vpc_id = \n}', buffer)

  complete('<Cmd>lua vim.snippet.stop()<CR><Esc>Goresource "aws_security_group" "a" {<CR>}<Esc>Ovpc_i', 'vpc_id')
  expect('"aws_kms_key.search"', menu)
  complete('<C-e>uppe', 'upper')
  expect('vpc_id = upper()', buffer)
  expect('upper(string string)', in_child([[
    return vim.iter(vim.api.nvim_list_wins()):map(function(w) return vim.fn.getbufline(vim.fn.winbufnr(w), 1, '$') end):flatten():join('\n')
  ]]))
  complete('<Cmd>lua vim.snippet.stop()<CR><Esc>oingr', 'ingress')
  expect('ingress {', buffer)
  vim.fn.jobstop(child)
end)

--- Returns what stands above the other windows.
---@return string
local function captions()
  return vim.iter(vim.api.nvim_list_wins()):map(function(window)
    return vim.wo[window].winbar
  end):join('\n')
end

--- Replaces the first match of a pattern in the current buffer.
---@param pattern string
---@param replacement string
local function substitute(pattern, replacement)
  vim.fn.cursor(1, 1)
  vim.fn.setline(vim.fn.search('\\V' .. pattern, 'c'), vim.fn.substitute(vim.fn.getline('.'), '\\V' .. pattern, replacement, ''))
end

test('a policy is previewed from its header, and keeps its text while it is half-typed', function()
  copy('previews')
  vim.cmd('silent only')
  open('previews/main.tf', 'data "aws_iam')
  vim.cmd('HclLs preview')
  expect('"Resource": "${aws_s3_bucket.logs.arn}/*"', beside)
  substitute('GetObject', 'PutObject')
  expect('"Action": "s3:PutObject"', beside)
  substitute('PutObject"', 'PutObject" +')
  expect('Not up to date', captions)
  expect('"Action": "s3:PutObject"', beside)
  substitute('PutObject" +', 'GetObject"')
  expect('"Action": "s3:GetObject"', beside)
end)

test('a preview is of the statement at the cursor, indents JSON and names its instance', function()
  open('previews/main.tf', '"s3:GetObject')
  vim.cmd('HclLs preview')
  expect(true, function()
    return beside() == 's3:GetObject'
  end)
  open('previews/main.tf', 'jsonencode')
  vim.cmd('HclLs preview')
  expect('\n  "region": "eu",\n', beside)
  expect('aws_ssm_parameter.settings["eu"]', captions)
end)

test('a template named .yaml follows without a save, and marks its bad hole', function()
  open('previews/values.yaml', 'shop')
  vim.cmd('HclLs preview')
  expect('replicas: 2\nimage: shop', beside)
  substitute('shop', '${tag}')
  expect('replicas: 2\nimage: ${error: tag}', beside)
  expect('The template uses tag', captions)
  local view = vim.fn.winbufnr(vim.fn.winnr('l'))
  assert(#vim.api.nvim_buf_get_extmarks(view, vim.api.nvim_create_namespace('hcl-ls.bad-holes'), 0, -1, {}) == 1)
end)

test('the plan has its failures, an outline, links, and what only the provider sets on request', function()
  vim.cmd('silent only')
  open('previews/main.tf', 'logs')
  vim.cmd('HclLs plan')
  expect('# The plan FAILS, with 1 error:\n#   main.tf:28', beside)
  expect('# 4 resources, 1 data source, 1 output.', beside)
  assert(not beside():find('bucket_domain_name'))
  vim.cmd.wincmd('l')
  vim.cmd.normal('a')
  expect('bucket_domain_name', text(0))
  vim.cmd.normal('gO')
  assert(vim.fn.search('^aws_iam_policy.read$') > 0, text(0)())
  vim.cmd.normal(vim.keycode('<CR>'))
  vim.cmd.lclose()
  expect('aws_iam_policy.read {', vim.api.nvim_get_current_line)
  vim.cmd.normal(vim.keycode('j<CR>'))
  expect('resource "aws_iam_policy" "read" {', vim.api.nvim_get_current_line)
  assert(beside():find('Predicted plan'), 'the source has taken the window of the plan')
  vim.cmd('silent only')
end)

test('advice names a command of the plugin', function()
  open('previews/main.tf', 'for_each')
  substitute('"eu", "us"', 'aws_s3_bucket.logs.arn')
  expect('select a state with :HclLs state.', function()
    return vim.inspect(vim.diagnostic.get(0))
  end)
end)

test('a wrong command or buffer gets a message', function()
  vim.cmd('HclLs nonsense')
  expect('There is no command nonsense', last_message)
  vim.cmd.enew()
  vim.cmd('HclLs plan')
  expect('not attached', last_message)
end)

test('an edit that destroys is marked, shown whole, and mended', function()
  local repository = vim.fn.tempname()
  assert(vim.system({ 'cp', '-R', testdata .. '/deployed', repository }):wait().code == 0)
  for _, step in ipairs({ { 'init', '-b', 'main' }, { 'add', '.' }, { 'commit', '-m', 'Deploy' } }) do
    assert(vim.system({ 'git', '-C', repository, '-c', 'user.name=a', '-c', 'user.email=a@example.test', unpack(step) }):wait().code == 0)
  end
  local function marks()
    local found = vim.api.nvim_buf_get_extmarks(0, vim.api.nvim_create_namespace('hcl-ls.marks'), 0, -1, { details = true })
    return vim.tbl_map(function(mark)
      return mark[2] + 1 .. mark[4].virt_text[1][1]
    end, found)
  end
  vim.cmd.only()
  vim.cmd.edit(repository .. '/envs/prod.tfvars')
  vim.cmd('%s/mysql/postgres/')
  expect({ '1 replaces 2 instances in prod' }, marks)
  vim.cmd('HclLs diff')
  expect('engine goes from "mysql" to "postgres", set at envs/prod.tfvars:1', beside)
  vim.cmd('%s/postgres/mysql/')
  expect({}, marks)
  expect('No changes.', beside)
  vim.cmd.only()

  vim.cmd.edit(repository .. '/main.tf')
  vim.cmd('%s/"uploads" {/"files" {/')
  expect(1, function()
    return #vim.diagnostic.get(0, { severity = vim.diagnostic.severity.WARN })
  end)
  vim.fn.search('"files"')
  choose('Add 1 moved block')
  vim.lsp.buf.code_action()
  expect('moved {\n  from = aws_s3_bucket.uploads\n  to   = aws_s3_bucket.files\n}', text(0))
  expect({}, function()
    return vim.diagnostic.get(0)
  end)
  client():stop(true)
  vim.cmd('%bwipeout!')
end)

test('file types', function()
  for file, filetype in pairs({ ['a.tf'] = 'terraform', ['a.tofu'] = 'terraform', ['a.tfvars'] = 'terraform-vars', ['a.tftest.hcl'] = 'hcl' }) do
    assert(vim.filetype.match({ filename = file }) == filetype, file)
  end
end)

test('outside a repository, the root holds the callers', function()
  local loose = vim.fs.normalize('~/infra')
  vim.fn.mkdir(loose .. '/app/.terraform/modules/vpc/.git', 'p')
  vim.fn.writefile({}, loose .. '/app/main.tf')
  for file, root in pairs({
    ['/app/parts/db/main.tf'] = '/app',
    ['/app/.terraform/modules/vpc/main.tf'] = '/app',
    ['/modules/group/db/main.tf'] = '',
    ['/alone/main.tf'] = '/alone',
  }) do
    assert(require('hcl-ls.root').of(loose .. file) == loose .. root, file)
  end
end)

test('health and help', function()
  vim.cmd('silent checkhealth hcl-ls')
  expect('OK Running in ' .. top, text(0))
  assert(not text(0)():find('ERROR'), text(0)())
  vim.cmd.helptags(vim.env.HCL_LS_RELEASE .. '/nvim/doc')
  vim.cmd.help(':HclLs')
  expect(':HclLs preview', text(0))
end)
