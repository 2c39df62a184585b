-- `:AgentNotes` and its completion.

local archive = require('agent_notes.archive')
local boards = require('agent_notes.boards')
local filter = require('agent_notes.filter')
local moves = require('agent_notes.moves')
local panel = require('agent_notes.panel')
local review = require('agent_notes.review')
local review_keys = require('agent_notes.review_keys')
local revise = require('agent_notes.revise')
local scaffold = require('agent_notes.scaffold')
local search = require('agent_notes.search')
local server = require('agent_notes.server')
local terminal = require('agent_notes.terminal')
local text = require('agent_notes.text')
local workspace = require('agent_notes.workspace')

local M = {}

---@param line? string
---@return string? word
---@return string? rest
local function split_word(line)
  local word, rest = (line or ''):match('^%s*(%S+)%s*(.-)%s*$')
  return word, rest ~= '' and rest or nil
end

--- The file or the board that the cursor is in.
---@return string?
local function current_uri()
  local shown = panel.current() or review.current()
  if shown then
    return shown.uri
  end
  return workspace.file_of(0) and vim.uri_from_bufnr(0)
end

--- The server describes an open note as it stands in the buffer, which is what the user sees.
---@param client vim.lsp.Client
---@param act fun(card: agent_notes.Card)
local function with_card(client, act)
  ---@param card? agent_notes.Card
  local function act_if_found(card)
    if card then
      act(card)
    else
      text.warn('This needs an agent note, or a card under the cursor.')
    end
  end
  if panel.current() then
    act_if_found(panel.card_at_cursor())
  elseif review.current() then
    act_if_found(review.current().review)
  else
    act_if_found(server.request_now(client, 'agentNotes/note', { uri = current_uri() }))
  end
end

---@class agent_notes.Subcommand
---@field run fun(client: vim.lsp.Client, words: string?, mods: table)
---@field choices? fun(client: vim.lsp.Client?): string[] What its first argument can be.
---@field values? fun(first: string): string[] What its second can be.

---@param decision 'approve'|'reject'
---@return agent_notes.Subcommand
local function deciding(decision)
  return {
    run = function(client, words)
      local reading = review.current()
      if reading then
        return review_keys.decide(reading, decision, words)
      end
      with_card(client, function(card)
        moves.make(client, card, decision, words)
      end)
    end,
  }
end

--- Away from any note or card, it offers all that it can apply to.
---@param undo boolean
---@return agent_notes.Subcommand
local function archiving(undo)
  return {
    run = function(client)
      ---@param card? agent_notes.Card
      local function send_or_pick(card)
        if card then
          return archive.send(client, undo, card)
        end
        archive.pick(client, undo)
      end
      if panel.current() then
        return send_or_pick(panel.card_at_cursor())
      end
      server.request(client, 'agentNotes/note', { uri = current_uri() }, send_or_pick)
    end,
  }
end

---@type table<string, agent_notes.Subcommand>
local SUBCOMMANDS = {
  approve = deciding('approve'),
  reject = deciding('reject'),
  answer = {
    run = function(client, words)
      with_card(client, function(card)
        moves.answer(client, card, words)
      end)
    end,
  },
  archive = archiving(false),
  unarchive = archiving(true),
  advance = {
    run = function(client, words)
      local move, summary = split_word(words)
      with_card(client, function(card)
        if move then
          moves.make(client, card, move, summary)
        else
          moves.pick(client, card)
        end
      end)
    end,
    choices = function(client)
      local card = panel.card_at_cursor()
      if client and not panel.current() then
        card = server.request_now(client, 'agentNotes/note', { uri = current_uri() })
      end
      local open = vim.iter(card and card.moves or {}):map(function(move)
        return not (move.heldBack or moves.is_decision(move)) and move.move or nil
      end)
      return open:totable()
    end,
  },
  review = {
    run = function(client, _, mods)
      if panel.current() then
        return review.open(client, (panel.card_at_cursor() or {}).uri, mods)
      end
      local note = server.request_now(client, 'agentNotes/note', { uri = current_uri() })
      review.open(client, note and note.uri, mods)
    end,
  },
  edit = {
    run = function(client, words)
      with_card(client, function(card)
        revise.edit(client, card, split_word(words))
      end)
    end,
    choices = function()
      return revise.FIELDS
    end,
  },
  drop = {
    run = function(client, words)
      with_card(client, function(card)
        revise.drop(client, card, words)
      end)
    end,
  },
  undo = {
    run = function(client)
      -- After a decision the review shows the next note, and that one is not meant.
      local card = panel.card_at_cursor()
      if not panel.current() and not review.current() then
        card = server.request_now(client, 'agentNotes/note', { uri = current_uri() })
      end
      revise.undo(client, card)
    end,
  },
  board = {
    run = function(client, id, mods)
      if id then
        boards.open(client, id, mods)
      else
        local card = panel.card_at_cursor()
        panel.open(client, 'board', { uri = card and card.uri or current_uri(), mods = mods })
      end
    end,
    choices = function(client)
      local result = client and server.request_now(client, 'agentNotes/board', {})
      local ids = {}
      for _, board in ipairs(result and result.boards or {}) do
        ids[board.id] = true
      end
      return vim.fn.sort(vim.tbl_keys(ids))
    end,
  },
  filter = {
    run = function(_, words)
      filter.change(split_word(words))
    end,
    choices = function()
      return filter.NAMES
    end,
    values = filter.values,
  },
  search = { run = search.open },
  inbox = {
    run = function(client, _, mods)
      panel.open(client, 'inbox', { mods = mods })
    end,
  },
  new = {
    run = function(client, words)
      scaffold.create(client, current_uri(), split_word(words))
    end,
    choices = function()
      return scaffold.KINDS
    end,
  },
}

---@type string[]
local NAMES = vim.fn.sort(vim.list_extend({ 'setup' }, vim.tbl_keys(SUBCOMMANDS)))

---@return vim.lsp.Client?
local function panel_client()
  local shown = panel.current() or review.current()
  return shown and not shown.client:is_stopped() and shown.client or nil
end

---@param call vim.api.keyset.create_user_command.command_args
function M.run(call)
  local name, words = split_word(call.args)
  -- It alone needs no server.
  if name == 'setup' then
    return terminal.set_up_project()
  end
  local subcommand = SUBCOMMANDS[name or 'board']
  if not subcommand then
    return text.warn(('There is no :AgentNotes %s. Use one of: %s.'):format(name, table.concat(NAMES, ', ')))
  end
  local client = panel_client() or server.connect(vim.api.nvim_get_current_buf())
  if client then
    subcommand.run(client, words, call.smods)
  end
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  local name, rest = split_word(line:sub(1, #line - #lead):match('%f[%w]A%w*(.*)'))
  local subcommand, choices = SUBCOMMANDS[name], {}
  if not name then
    choices = NAMES
  elseif subcommand and subcommand.choices and not rest then
    choices = subcommand.choices(panel_client() or server.running_for(vim.api.nvim_get_current_buf()))
  elseif subcommand and subcommand.values and rest then
    choices = subcommand.values(rest)
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
