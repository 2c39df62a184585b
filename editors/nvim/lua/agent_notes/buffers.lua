-- Keeps the buffers of agent notes in step with the disk. Other Markdown is left as it is.

local decorations = require('agent_notes.decorations')
local dirty = require('agent_notes.dirty')
local folds = require('agent_notes.folds')
local lines = require('agent_notes.lines')
local merge = require('agent_notes.merge')
local reload = require('agent_notes.reload')
local workspace = require('agent_notes.workspace')

local M = {}

local group = vim.api.nvim_create_augroup('agent_notes.buffers', {})

---@class agent_notes.Attached
---@field is_note boolean Once true it stays so, for a note may be broken while it is typed in.
---@field asked_at? integer The buffer's change count when the server was last asked.

---@type table<integer, agent_notes.Attached>
local attached = {}

---@param client vim.lsp.Client
---@param buffer integer
local function merge_instead_of_prompting(client, buffer)
  vim.api.nvim_create_autocmd('FileChangedShell', {
    group = group,
    buffer = buffer,
    callback = function()
      if not client.attached_buffers[buffer] then
        vim.v.fcs_choice = 'ask'
        return
      end
      reload.answer_prompt(buffer)
    end,
  })
  vim.api.nvim_create_autocmd('BufWritePre', {
    group = group,
    buffer = buffer,
    nested = true,
    callback = function(event)
      local is_own_file = event.match == vim.api.nvim_buf_get_name(buffer)
      if is_own_file and client.attached_buffers[buffer] then
        merge.before_save(client, buffer)
      end
    end,
  })
  vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufWritePost' }, {
    group = group,
    buffer = buffer,
    callback = function(event)
      if event.match == vim.api.nvim_buf_get_name(buffer) then
        reload.forget(buffer)
      end
    end,
  })
end

---@param client vim.lsp.Client
---@param buffer integer
local function adopt(client, buffer)
  attached[buffer].is_note = true
  merge_instead_of_prompting(client, buffer)
  decorations.enable(buffer)
end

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
    if
      type(note) == 'table'
      and attached[buffer] == state
      and not state.is_note
      and vim.api.nvim_buf_is_loaded(buffer)
    then
      adopt(client, buffer)
      folds.fold_log(buffer, note.eventHeadings)
    end
  end, buffer)
end

--- A modified buffer is merged instead, and `:checktime` would complain of a deleted file.
---@param client vim.lsp.Client
---@param buffer integer
local function reload_if_saved(client, buffer)
  if vim.bo[buffer].modified or not vim.uv.fs_stat(vim.api.nvim_buf_get_name(buffer)) then
    return
  end
  vim.bo[buffer].autoread = true
  local restore_place = lines.remember_place(buffer)
  if reload.if_changed(client, buffer) then
    restore_place()
    decorations.forget(buffer)
  end
end

---@param client vim.lsp.Client
---@param buffer integer
function M.attach(client, buffer)
  -- After `:edit!` or a restart, a note must not go unguarded until the server has answered.
  local was_note = attached[buffer] and attached[buffer].is_note
  attached[buffer] = { is_note = false }
  merge.forget(buffer)
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd('BufModifiedSet', {
    group = group,
    buffer = buffer,
    callback = function()
      dirty.report(client, buffer)
    end,
  })
  if was_note then
    return adopt(client, buffer)
  end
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
        reload_if_saved(client, buffer)
        decorations.refresh(client, buffer)
      elseif workspace.is_config(buffer) then
        reload_if_saved(client, buffer)
      else
        classify(client, buffer)
      end
    end
  end
end

return M
