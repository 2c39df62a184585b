-- Keeps the buffers of agent notes in step with the disk. Other Markdown is left as it is.

local decorations = require('agent_notes.decorations')
local workspace = require('agent_notes.workspace')

local M = {}

---@class agent_notes.Attached
---@field is_note boolean Once true it stays so, for a note may be broken while it is typed in.
---@field asked_at? integer The buffer's change count when the server was last asked.

---@type table<integer, agent_notes.Attached>
local attached = {}

--- Only the server knows what makes a file an agent note.
---@param client vim.lsp.Client
---@param buffer integer
local function classify(client, buffer)
  local state, tick = attached[buffer], vim.api.nvim_buf_get_changedtick(buffer)
  if state.asked_at == tick then
    return
  end
  state.asked_at = tick
  ---@diagnostic disable-next-line: param-type-mismatch
  client:request('agentNotes/note', { uri = vim.uri_from_bufnr(buffer) }, function(_, note)
    if type(note) == 'table' and not state.is_note and vim.api.nvim_buf_is_loaded(buffer) then
      state.is_note = true
      decorations.enable(buffer)
    end
  end, buffer)
end

--- `:checktime` would prompt for a modified buffer and complain of a deleted file.
--- The server's `changed_on_disk` warning covers both.
---@param buffer integer
local function reload_if_saved(buffer)
  if vim.bo[buffer].modified or not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
    return
  end
  local tick = vim.api.nvim_buf_get_changedtick(buffer)
  vim.bo[buffer].autoread = true
  vim.cmd.checktime({ tostring(buffer), mods = { silent = true } })
  if tick ~= vim.api.nvim_buf_get_changedtick(buffer) then
    decorations.forget(buffer)
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  attached[buffer] = { is_note = false }
  classify(client, buffer)
end

---@param client vim.lsp.Client
function M.catch_up(client)
  for buffer, state in pairs(attached) do
    if not vim.api.nvim_buf_is_loaded(buffer) then
      attached[buffer] = nil
      decorations.forget(buffer)
    elseif client.attached_buffers[buffer] then
      if state.is_note then
        reload_if_saved(buffer)
        decorations.refresh(client, buffer)
      elseif workspace.is_config(buffer) then
        reload_if_saved(buffer)
      else
        classify(client, buffer)
      end
    end
  end
end

return M
