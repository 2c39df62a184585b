-- `:checkhealth agent_notes`

local health = vim.health

local M = {}

local function check_binary()
  local cmd = vim.lsp.config[require('agent_notes').NAME].cmd
  if type(cmd) ~= 'table' then
    return health.info('The server is started by a function of your own.')
  end
  local path = vim.fn.exepath(cmd[1])
  local run = vim.system({ path, '--version' }, { text = true }):wait(10000)
  if run.code == 0 then
    health.ok(('%s (%s)'):format(vim.trim(run.stdout), path))
  else
    health.error(('`%s --version` failed with status %d.'):format(path, run.code), vim.trim(run.stderr or ''))
  end
end

---@param client vim.lsp.Client
local function check_client(client)
  local root = client.root_dir or 'the folders of open notes'
  ---@type agent_notes.Boards?
  local result = require('agent_notes.server').request_now(client, 'agentNotes/board', {})
  if result then
    health.ok(('Running for %s. Boards: %d.'):format(root, #result.boards))
  else
    health.warn(('The server for %s has not answered; it may still be reading.'):format(root), {
      'Its log is ' .. vim.lsp.log.get_filename(),
    })
  end
  if not vim.tbl_get(client.config, 'init_options', 'reloadsFromDisk') then
    health.warn('`init_options.reloadsFromDisk` is off: agents see a decision only once you save it.')
  end
end

function M.check()
  health.start('agent-notes')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Neovim 0.11 or later is needed.')
  end
  local obstacle = require('agent_notes.server').obstacle()
  if obstacle then
    return health.error(obstacle.problem, obstacle.advice)
  end
  check_binary()
  local clients = vim.lsp.get_clients({ name = require('agent_notes').NAME })
  if #clients == 0 then
    health.info('No server is running. One starts with the first Markdown file, or with :AgentNotes.')
  end
  vim.iter(clients):each(check_client)
end

return M
