-- The commands of `agent-notes` that ask the user at a terminal.

local NAME = require('agent_notes').NAME
local server = require('agent_notes.server')
local text = require('agent_notes.text')
local workspace = require('agent_notes.workspace')

local M = {}

---@param config vim.lsp.Config|vim.lsp.ClientConfig
---@param command agent_notes.Rerun
function M.run(config, command)
  local program = type(config.cmd) == 'table' and config.cmd[1] or 'agent-notes'
  vim.cmd('botright 15new')
  vim.fn.jobstart({ program, unpack(command.arguments) }, { term = true, cwd = command.folder })
  vim.cmd.startinsert()
end

function M.set_up_project()
  local obstacle = server.obstacle()
  if obstacle then
    return text.warn(obstacle.problem .. ' ' .. obstacle.advice)
  end
  local folder = workspace.root_of(vim.api.nvim_get_current_buf()) or vim.fn.getcwd()
  M.run(vim.lsp.config[NAME], { folder = folder, arguments = { 'init' } })
end

return M
