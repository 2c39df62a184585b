-- Finds the language client and talks to it.

local NAME = require('agent_notes').NAME
local text = require('agent_notes.text')
local workspace = require('agent_notes.workspace')

local START_TIMEOUT_MS = 10000

local M = {}

---@class agent_notes.Obstacle
---@field problem string
---@field advice string

--- Why the server cannot be started, if it cannot.
---@return agent_notes.Obstacle?
function M.obstacle()
  local cmd = vim.lsp.config[NAME].cmd
  if type(cmd) == 'table' and vim.fn.executable(cmd[1]) == 0 then
    return {
      problem = ('The server `%s` was not found.'):format(cmd[1]),
      advice = 'Run `cargo install --locked --path .` in the agent-notes checkout, '
        .. 'or name the binary: see :help agent-notes-config.',
    }
  end
  -- Early 0.11 releases cannot be asked.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled(NAME) then
    return {
      problem = 'The language server is not enabled.',
      advice = ("Add vim.lsp.enable('%s') to your init.lua."):format(NAME),
    }
  end
end

---@param buffer integer
---@return vim.lsp.Client?
function M.running_for(buffer)
  local root = workspace.root_of(buffer)
  return vim.lsp.get_clients({ name = NAME, bufnr = buffer })[1]
    or vim.iter(vim.lsp.get_clients({ name = NAME })):find(function(client)
      return client.root_dir == root and not client:is_stopped()
    end)
end

--- The client for a buffer's project, started if need be: the board also opens from a source file.
---@param buffer integer
---@return vim.lsp.Client?
function M.connect(buffer)
  local running = M.running_for(buffer)
  if running then
    return running
  end
  local obstacle = M.obstacle()
  if obstacle then
    return text.warn(obstacle.problem .. ' ' .. obstacle.advice)
  end
  local config = vim.deepcopy(vim.lsp.config[NAME])
  if type(config.root_dir) ~= 'string' then
    config.root_dir = workspace.root_of(buffer)
  end
  local id = vim.lsp.start(config, { attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  local function has_settled()
    return not client or client.initialized or client:is_stopped()
  end
  if vim.wait(START_TIMEOUT_MS, has_settled, 10) and client and client.initialized then
    return client
  end
  text.warn('The agent-notes server did not start. See :checkhealth agent_notes.')
end

--- JSON's null is nil in what `on_result` gets.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any)
---@param on_failure fun(message: string)
function M.try(client, method, params, on_result, on_failure)
  ---@cast method vim.lsp.protocol.Method.ClientToServer.Request
  local was_sent = not client:is_stopped()
    and client:request(method, next(params) and params or vim.empty_dict(), function(failure, result)
      if failure then
        return on_failure(failure.message)
      end
      on_result(result ~= vim.NIL and result or nil)
    end)
  if not was_sent then
    on_failure('The agent-notes server has stopped. See :checkhealth agent_notes.')
  end
end

--- As `try`, but a failure is shown to the user.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@param on_result fun(result: any)
---@param on_failure? fun()
function M.request(client, method, params, on_result, on_failure)
  M.try(client, method, params, on_result, function(message)
    text.warn(message)
    if on_failure then
      on_failure()
    end
  end)
end

--- For what cannot take a callback, and for what opens a window: keys that are typed meanwhile wait for it.
---@param client vim.lsp.Client
---@param method string
---@param params table
---@return any
function M.request_now(client, method, params)
  ---@cast method vim.lsp.protocol.Method.ClientToServer.Request
  local response = client:request_sync(method, next(params) and params or vim.empty_dict(), 2000)
  return response and response.result ~= vim.NIL and response.result or nil
end

return M
