-- The keys of the board and the inbox.

local archive = require('agent_notes.archive')
local boards = require('agent_notes.boards')
local moves = require('agent_notes.moves')
local panel = require('agent_notes.panel')
local preview = require('agent_notes.preview')
local review = require('agent_notes.review')
local text = require('agent_notes.text')
local windows = require('agent_notes.windows')

local M = {}

---@alias agent_notes.KeyAction fun(shown: agent_notes.Panel)

---@param act fun(client: vim.lsp.Client, card: agent_notes.Card)
---@return agent_notes.KeyAction
local function on_card(act)
  return function(shown)
    local card = panel.card_at_cursor()
    if not card then
      return text.warn('There is no card under the cursor.')
    end
    act(shown.client, card)
  end
end

---@param decision 'approve'|'reject'
---@return agent_notes.KeyAction
local function decide(decision)
  return on_card(function(client, card)
    moves.make(client, card, decision)
  end)
end

---@param direction 1|-1
---@return agent_notes.KeyAction
local function jump(direction)
  return function(shown)
    local lines, here = vim.iter(shown.page:card_lines()), vim.fn.line('.')
    local line = (direction == 1 and lines or lines:rev()):find(function(first)
      return (first - here) * direction > 0
    end)
    vim.api.nvim_win_set_cursor(0, { line or here, 0 })
  end
end

local open_note = on_card(function(_, card)
  windows.open_note(card.uri)
end)

local open_review = on_card(function(client, card)
  review.open(client, card.uri)
end)

---@type agent_notes.KeyAction
local function open(shown)
  local card = panel.card_at_cursor()
  local is_for_deciding = shown.view == 'inbox' and card and card.gate
  local action = is_for_deciding and open_review or open_note
  action(shown)
end

---@type agent_notes.KeyAction
local function pick_board(shown)
  boards.open(shown.client)
end

---@type agent_notes.KeyAction
local function close(shown)
  vim.api.nvim_buf_delete(shown.buffer, { force = true })
end

--- A letter may be the typing of someone who thinks that a prompt is still open.
local function name_the_key()
  text.warn('CTRL-A approves.')
end

---@type { [1]: string, [2]: string, [3]: string|agent_notes.KeyAction }[]
local KEYS = {
  { '<CR>', 'Open the note, or in the inbox its review', open },
  { 'o', 'Open the note', open_note },
  { 'v', 'Review', open_review },
  { 'K', 'Read the note', on_card(preview.show) },
  { '<C-a>', 'Approve', decide('approve') },
  { 'a', 'Name the key that approves', name_the_key },
  { 'r', 'Reject', decide('reject') },
  { 'm', 'Move', on_card(moves.pick) },
  { 'x', 'Archive', on_card(function(client, card)
    archive.send(client, false, card)
  end) },
  { 'X', 'Unarchive', 'AgentNotes unarchive' },
  { ']]', 'Next card', jump(1) },
  { '[[', 'Previous card', jump(-1) },
  { 'f', 'Filter the board', 'AgentNotes filter' },
  { 'F', 'Clear the filter', 'AgentNotes filter clear' },
  { 's', 'Search', 'AgentNotes search' },
  { 'b', 'Pick a board', pick_board },
  { 'i', 'Inbox', 'AgentNotes inbox' },
  { 'c', 'Create a note', 'AgentNotes new' },
  { 'q', 'Close', close },
  { 'g?', 'Help', 'help agent-notes-keys' },
}

---@param buffer integer
function M.map(buffer)
  for _, key in ipairs(KEYS) do
    local action = key[3]
    vim.keymap.set('n', key[1], function()
      if type(action) == 'string' then
        vim.cmd(action)
      else
        action(assert(panel.current()))
      end
    end, { buffer = buffer, nowait = true, desc = key[2] })
  end
end

return M
