-- The keys of the review.

local code_diff = require('agent_notes.code_diff')
local moves = require('agent_notes.moves')
local remarks = require('agent_notes.remarks')
local repeats = require('agent_notes.repeats')
local review = require('agent_notes.review')
local terminal = require('agent_notes.terminal')
local text = require('agent_notes.text')
local windows = require('agent_notes.windows')

--- The pause after a decision is for the view, whose next note is another one.
local PAUSE = 'agent-notes://review'
local UNDO_PAUSE = 'agent-notes://review/undo'

local M = {}

---@alias agent_notes.ReviewAction fun(shown: agent_notes.Reading)

---@param act fun(shown: agent_notes.Reading, note: agent_notes.Review)
---@return agent_notes.ReviewAction
local function on_note(act)
  return function(shown)
    if not shown.review then
      return text.warn('No note is under review.')
    end
    act(shown, shown.review)
  end
end

---@param shown agent_notes.Reading
---@param decision 'approve'|'reject'
---@param words? string
function M.decide(shown, decision, words)
  local note, place = shown.review, review.place(shown) or 1
  if not note then
    return text.warn('No note is under review.')
  elseif decision == 'reject' and not words then
    -- Its reason may be on the way already, so the window opens. The server refuses what is outdated.
    repeats.release(note.uri)
  elseif shown.outdated then
    return text.warn(shown.outdated .. ' Press s to show it anew.')
  elseif repeats.is_held(PAUSE) then
    repeats.hold(PAUSE)
    return text.warn('Ignored a repeat: you have only just decided.')
  end
  moves.make(shown.client, note, decision, words, function()
    repeats.hold(PAUSE)
    -- An answer cannot be taken back.
    shown.last_decided = not note.question and note.uri or nil
    if shown.uri == note.uri then
      review.go_to(shown, place)
    end
  end)
end

---@param by 1|-1
---@return agent_notes.ReviewAction
local function step(by)
  return function(shown)
    review.go_to(shown, (review.place(shown) or (by == 1 and 0 or 1)) + by)
  end
end

local remark = on_note(function(shown, note)
  local target = shown.page.targets[vim.fn.line('.')]
  if not target then
    return text.warn('Put the cursor on a criterion or a task to remark on it.')
  end
  remarks.ask(note.uri, target, review.redraw)
end)

---@param since_rejection boolean
---@return agent_notes.ReviewAction
local function show_code(since_rejection)
  return on_note(function(shown, note)
    code_diff.open(shown.client, { uri = note.uri, sinceRejection = since_rejection })
  end)
end

local open = on_note(function(shown, note)
  local file = shown.page.files[vim.fn.line('.')]
  if file then
    return code_diff.open(shown.client, { uri = note.uri, sinceRejection = file.sinceRejection }, file.path)
  end
  local target = shown.page.targets[vim.fn.line('.')] or {}
  local task = vim.iter(note.tasks):find(function(each)
    return each.id == target.task
  end)
  windows.open_note(task and task.location or note.uri)
end)

---@type agent_notes.ReviewAction
local function undo(shown)
  local uri = shown.last_decided or shown.uri
  if not uri then
    return text.warn('There is no decision to take back.')
  elseif repeats.is_held(UNDO_PAUSE) then
    return repeats.hold(UNDO_PAUSE)
  end
  repeats.hold(UNDO_PAUSE)
  moves.execute(shown.client, 'agentNotes.undo', { uri = uri }, function()
    shown.last_decided = nil
    review.show(shown, uri)
  end)
end

local approve_or_confirm = on_note(function(shown, note)
  if not note.canConfirm then
    return M.decide(shown, 'approve')
  end
  local argument = { uri = note.uri, expectedRevision = note.revision }
  moves.execute(shown.client, 'agentNotes.confirm', argument, function()
    review.show(shown, note.uri)
  end)
end)

local reject = on_note(function(shown)
  M.decide(shown, 'reject')
end)

--- A letter may be the typing of someone who thinks that a prompt is still open.
local function name_the_keys()
  text.warn('CTRL-A approves, and CTRL-X takes the last decision back.')
end

--- The command shows the checks and asks before it runs them.
local run_checks = on_note(function(shown, note)
  if not note.rerun then
    return text.warn(note.checks and 'No worktree has this code.' or 'This has no checks.')
  end
  terminal.run(shown.client.config, note.rerun)
end)

local show_anew = on_note(function(shown, note)
  review.show(shown, note.uri)
end)

local show_plan = on_note(function(shown, note)
  review.show(shown, note.kind == 'task' and note.board and note.board.uri or note.uri)
end)

---@type agent_notes.ReviewAction
local function close(shown)
  vim.api.nvim_buf_delete(shown.buffer, { force = true })
end

local function help()
  vim.cmd.help('agent-notes-review')
end

---@type { [1]: string, [2]: string, [3]: agent_notes.ReviewAction }[]
local KEYS = {
  { '<C-a>', 'Approve or answer; or confirm or sign an earlier approval', approve_or_confirm },
  { 'r', 'Reject', reject },
  { 'c', 'Remark on this criterion or task', remark },
  { ']]', 'Next', step(1) },
  { '[[', 'Previous', step(-1) },
  { '<C-x>', 'Undo the last decision', undo },
  { 'a', 'Name the key that approves', name_the_keys },
  { 'u', 'Name the key that undoes', name_the_keys },
  { 's', 'Show it anew', show_anew },
  { 'w', 'Review the whole plan', show_plan },
  { 'd', 'Show the code of the whole task', show_code(false) },
  { 'D', 'Show the code since the last rejection', show_code(true) },
  { 'R', 'Run the checks again, in a terminal', run_checks },
  { '<CR>', 'Open the note, or the difference of this file', open },
  { 'q', 'Close', close },
  { 'g?', 'Help', help },
}

---@param buffer integer
function M.map(buffer)
  for _, key in ipairs(KEYS) do
    vim.keymap.set('n', key[1], function()
      key[3](assert(review.current()))
    end, { buffer = buffer, nowait = true, desc = key[2] })
  end
end

return M
