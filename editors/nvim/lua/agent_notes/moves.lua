-- Advance, approve and reject. Whether a move is allowed is for the server to say.

local answer = require('agent_notes.answer')
local dirty = require('agent_notes.dirty')
local live = require('agent_notes.live')
local reason = require('agent_notes.reason')
local remarks = require('agent_notes.remarks')
local repeats = require('agent_notes.repeats')
local server = require('agent_notes.server')
local text = require('agent_notes.text')

local ANSWER = 'agentNotes.answer'
local REJECT = 'agentNotes.reject'
local DECISIONS = { approve = 'agentNotes.approve', reject = REJECT }

local M = {}

--- An undo gives back what was written for a rejection.
---@param uri string
---@param rejection agent_notes.Rejection
local function keep_words(uri, rejection)
  if rejection.reason then
    reason.keep(uri, rejection.reason)
  end
  for _, remark in ipairs(rejection.remarks or {}) do
    remarks.set(uri, remark, remark.text)
  end
end

---@param client vim.lsp.Client
---@param command agent_notes.CommandName
---@param argument table
---@param on_written? fun(written: agent_notes.CommandResult)
---@param on_refused? fun()
function M.execute(client, command, argument, on_written, on_refused)
  for buffer in pairs(client.attached_buffers) do
    dirty.report(client, buffer)
  end
  server.request(
    client,
    'workspace/executeCommand',
    { command = command, arguments = { argument } },
    function(written)
      live.catch_up(client)
      if written.withdrawnRejection then
        keep_words(written.uri, written.withdrawnRejection)
      end
      if on_written then
        on_written(written)
      end
      -- Of an edit that went into a buffer, the server tells the user itself.
      if written.saved and (written.heldBack or written.warnings) then
        text.warn(written.message)
      elseif written.saved then
        text.notify(written.message)
      end
    end,
    function()
      live.catch_up(client)
      if on_refused then
        on_refused()
      end
    end
  )
end

---@param client vim.lsp.Client
---@param command agent_notes.CommandName
---@param argument agent_notes.MoveArgument
---@param on_written? fun()
local function send(client, command, argument, on_written)
  local uri = argument.uri
  if command ~= 'agentNotes.advance' and #remarks.of(uri) > 0 then
    argument.remarks = remarks.of(uri)
  end
  repeats.hold(uri)
  M.execute(client, command, argument, function()
    repeats.hold(uri)
    if argument.remarks then
      remarks.discard(uri)
    end
    if on_written then
      on_written()
    end
    if command == REJECT then
      reason.discard(uri, argument.reason)
    end
  end, function()
    repeats.release(uri)
    if argument.reason then
      reason.keep(uri, argument.reason)
    end
  end)
end

--- "No" comes first, where a second <CR> in a picker would land.
---@param question? string
---@param proceed fun()
function M.confirm(question, proceed)
  if not question then
    return proceed()
  end
  vim.ui.select(
    { 'No', 'Yes' },
    { prompt = text.one_line(question), kind = 'agent_notes.confirm' },
    function(choice)
      if choice == 'Yes' then
        proceed()
      end
    end
  )
end

--- The argument is complete before any question, so a write meanwhile makes the move stale.
---@param client vim.lsp.Client
---@param command agent_notes.CommandName
---@param argument agent_notes.MoveArgument
---@param name string The note, for the user.
---@param on_written? fun()
local function ask_and_send(client, command, argument, name, on_written)
  M.confirm(argument.confirm, function()
    if command ~= REJECT or argument.reason then
      return send(client, command, argument, on_written)
    end
    reason.write(argument.uri, ('Why reject %s?'):format(name), function(words)
      send(client, command, vim.tbl_extend('force', argument, { reason = words }), on_written)
    end)
  end)
end

---@param uri string
---@return boolean
local function is_repeat(uri)
  if not repeats.is_held(uri) then
    return false
  end
  repeats.hold(uri)
  text.warn('Ignored a repeat: this note has only just been moved.')
  return true
end

---@param card agent_notes.Card|agent_notes.ArchiveChoice
---@return string
function M.name_of(card)
  local name = ('%s %s'):format(card.id, card.title)
  return card.board and card.kind ~= 'workflow' and ('%s (%s)'):format(name, card.board.id) or name
end

---@param client vim.lsp.Client
---@param card agent_notes.Card The note as the user saw it.
---@param words? string Without them, the user is asked.
---@param on_written? fun()
function M.answer(client, card, words, on_written)
  if not card.question then
    return text.warn(('%s has no open question.'):format(M.name_of(card)))
  end
  ---@param given? string
  local function send_answer(given)
    local argument = { uri = card.uri, expectedRevision = card.revision, answer = given or '' }
    M.execute(client, ANSWER, argument, function()
      if on_written then
        on_written()
      end
      reason.discard(card.uri, given)
    end, function()
      reason.keep(card.uri, argument.answer)
    end)
  end
  if words then
    return send_answer(words)
  end
  answer.ask(card.uri, card.question, send_answer)
end

--- Runs the command of a code action or a lens, which carries the revision it was offered at.
---@param client vim.lsp.Client
---@param command lsp.Command
function M.run_offered(client, command)
  local argument = command.arguments[1] --[[@as agent_notes.MoveArgument]]
  if command.command == 'agentNotes.fix' or command.command == 'agentNotes.archive' then
    return M.confirm(argument.confirm, function()
      M.execute(client, command.command, argument)
    end)
  elseif command.command == ANSWER and argument.answer then
    return M.execute(client, ANSWER, argument)
  elseif command.command == ANSWER then
    local asked = server.request_now(client, 'agentNotes/note', { uri = argument.uri })
    return asked and M.answer(client, asked)
  elseif is_repeat(argument.uri) then
    return
  elseif command.command ~= REJECT then
    return ask_and_send(client, command.command, argument, '')
  end
  local card = server.request_now(client, 'agentNotes/note', { uri = argument.uri })
  ask_and_send(client, REJECT, argument, card and M.name_of(card) or 'this note')
end

---@param move agent_notes.Offer
---@return boolean
function M.is_decision(move)
  return DECISIONS[move.move] ~= nil
end

---@param client vim.lsp.Client
---@param card agent_notes.Card The note as the user saw it.
---@param move string `approve`, `reject`, or the status or trigger to advance by.
---@param words? string The reason of a rejection, or the summary of another move.
---@param on_written? fun()
function M.make(client, card, move, words, on_written)
  -- The card of a task that has no note leads to its workflow, which must not be moved in its place.
  if card.fault and #card.moves == 0 then
    return text.warn(card.fault)
  end
  -- A question has no other decision than its answer. Words for an approval or a rejection are not one.
  if card.question and DECISIONS[move] then
    return M.answer(client, card, nil, on_written)
  end
  -- A status that is named cannot be reached twice. A decision or a trigger could lead further each time.
  if (DECISIONS[move] or card.kind == 'item') and is_repeat(card.uri) then
    return
  end
  local offer = vim.iter(card.moves):find(function(each)
    return each.move == move
  end)
  local argument = {
    confirm = offer and offer.confirm,
    uri = card.uri,
    expectedRevision = card.revision,
    expectedUpdatedAt = card.updatedAt ~= '' and card.updatedAt or nil,
    [move == 'reject' and 'reason' or 'summary'] = words,
  }
  if not DECISIONS[move] then
    argument[card.kind == 'item' and 'trigger' or 'to'] = move
  elseif not card.gate then
    return text.warn(('%s is %s: it is not waiting for a decision.'):format(M.name_of(card), card.status))
  end
  ask_and_send(client, DECISIONS[move] or 'agentNotes.advance', argument, M.name_of(card), on_written)
end

--- Moves that are held back are listed too, with the reason.
---@param client vim.lsp.Client
---@param card agent_notes.Card
function M.pick(client, card)
  if #card.moves == 0 then
    return text.warn(card.fault or ('%s has no move from %s.'):format(M.name_of(card), card.status))
  end
  vim.ui.select(card.moves, {
    prompt = text.one_line(('Move %s from %s:'):format(M.name_of(card), card.status)),
    kind = 'agent_notes.move',
    ---@param move agent_notes.Offer
    format_item = function(move)
      return text.one_line(
        move.heldBack and ('%s (held back: %s)'):format(move.title, move.heldBack) or move.title
      )
    end,
  }, function(move)
    if move then
      M.make(client, card, move.move)
    end
  end)
end

return M
