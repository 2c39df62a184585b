-- Brings a file's changes into a modified buffer. The server does the merging.

local decorations = require('agent_notes.decorations')
local dirty = require('agent_notes.dirty')
local lines = require('agent_notes.lines')
local live = require('agent_notes.live')
local reload = require('agent_notes.reload')
local text = require('agent_notes.text')

local SAVE_TIMEOUT_MS = 3000

local M = {}

---@class agent_notes.Merging
---@field is_wanted? boolean The file has changed since the server was last asked.
---@field is_running? boolean
---@field is_saving? boolean A `:write` is waiting for it.
---@field is_asked? boolean The user chose to merge, so conflicts go in with their markers.
---@field base? string The file's text at a merge, until the file is known to have stayed so.

---@type table<integer, agent_notes.Merging>
local states = {}

---@param client vim.lsp.Client
---@param buffer integer
---@param state agent_notes.Merging
---@param merged agent_notes.MergeResult
local function take(client, buffer, state, merged)
  local restore_place = lines.remember_place(buffer)
  local was_read = reload.if_changed(client, buffer)
  local wanted = lines.of_text(merged.text, buffer)
  -- With the file as it was, a merge can still bring back a write that an undo took out.
  if not was_read and not state.base and vim.deep_equal(wanted, lines.of_buffer(buffer)) then
    state.is_asked = nil
    return
  end
  lines.put(buffer, wanted)
  restore_place()
  -- The file may have changed again before the server heard of the reload. One more round finds out.
  state.base, state.is_wanted, state.is_asked = merged.fileText, true, nil
  dirty.report(client, buffer)
  dirty.keep_base(client, buffer, merged.fileText)
  decorations.forget(buffer)
  if merged.hasConflicts then
    local name = vim.fs.basename(vim.api.nvim_buf_get_name(buffer))
    text.warn(('%s has conflicts: choose between the lines after <<<<<<< and =======.'):format(name))
  end
end

---@param buffer integer
---@param state agent_notes.Merging
---@return table
local function params_of(buffer, state)
  local newline = vim.bo[buffer].fileformat == 'dos' and '\r\n' or '\n'
  return {
    uri = vim.uri_from_bufnr(buffer),
    base = state.base,
    beforeSave = state.is_saving or nil,
    text = state.base and table.concat(lines.of_buffer(buffer), newline) .. newline,
  }
end

--- A reload would end a selection, a pending operator or a completion, and change a command's meaning.
---@param buffer integer
---@return boolean
local function is_in_use(buffer)
  if live.is_typing_command() then
    return true
  end
  if buffer ~= vim.api.nvim_get_current_buf() then
    return false
  end
  local mode = vim.api.nvim_get_mode().mode
  return (mode:match('^[vVsS\22\19]') or mode:match('^no') or mode:match('^[iR][cx]')) ~= nil
end

--- One request at a time for each buffer.
---@param client vim.lsp.Client
---@param buffer integer
local function run(client, buffer)
  local state = states[buffer]
  if not state or not state.is_wanted or state.is_running or not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  if is_in_use(buffer) and not state.is_saving then
    vim.api.nvim_create_autocmd('ModeChanged', {
      group = vim.api.nvim_create_augroup('agent_notes.merge.' .. buffer, {}),
      once = true,
      callback = vim.schedule_wrap(function()
        run(client, buffer)
      end),
    })
    return
  end
  local tick = vim.api.nvim_buf_get_changedtick(buffer)
  dirty.report(client, buffer)
  state.is_wanted = false
  ---@param merged? agent_notes.MergeResult
  local function on_answer(_, merged)
    state.is_running = false
    if not vim.api.nvim_buf_is_loaded(buffer) then
      return
    elseif
      tick ~= vim.api.nvim_buf_get_changedtick(buffer) or (is_in_use(buffer) and not state.is_saving)
    then
      state.is_wanted = true
    elseif type(merged) ~= 'table' or merged.fileText == state.base then
      state.base, state.is_asked = nil, nil
    -- With a `base`, leaving the buffer as it is would hide the file's change from the next save.
    elseif not merged.hasConflicts or state.is_asked or state.base then
      take(client, buffer, state, merged)
    end
    run(client, buffer)
  end
  ---@diagnostic disable-next-line: param-type-mismatch
  state.is_running = client:request('agentNotes/merge', params_of(buffer, state), on_answer, buffer)
end

---@param client vim.lsp.Client
---@param buffer integer
---@param is_asked? boolean
function M.start(client, buffer, is_asked)
  local state = states[buffer] or {}
  states[buffer], state.is_wanted, state.is_asked = state, true, state.is_asked or is_asked
  run(client, buffer)
end

--- For a write that the server has not reported yet. After a conflict or a timeout, Neovim's own
--- warning remains.
---@param client vim.lsp.Client
---@param buffer integer
function M.before_save(client, buffer)
  local state = states[buffer] or {}
  states[buffer], state.is_saving = state, true
  M.start(client, buffer)
  vim.wait(SAVE_TIMEOUT_MS, function()
    return not state.is_running
  end, 1)
  state.is_saving = false
end

--- A server that has stopped never answers.
---@param buffer integer
function M.forget(buffer)
  if states[buffer] then
    states[buffer].is_running = false
  end
end

return M
