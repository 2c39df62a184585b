-- `:AgentNotes edit`, `drop` and `undo`.

local moves = require('agent_notes.moves')
local reason = require('agent_notes.reason')
local server = require('agent_notes.server')
local text = require('agent_notes.text')

local M = {}

---@class agent_notes.Field
---@field key string In the command's argument.
---@field present fun(card: agent_notes.Card): string?
---@field is_list? boolean

---@type table<string, agent_notes.Field>
local FIELDS = {
  title = {
    key = 'title',
    present = function(card)
      return card.title
    end,
  },
  ['depends-on'] = {
    key = 'dependsOn',
    is_list = true,
    present = function(card)
      local ids = vim.tbl_map(function(wanted)
        return wanted.id
      end, card.waitsFor)
      return table.concat(ids, ' ')
    end,
  },
  parent = {
    key = 'parentId',
    present = function(card)
      return card.parent
    end,
  },
  priority = {
    key = 'priority',
    present = function(card)
      return card.priority
    end,
  },
}

---@type string[]
M.FIELDS = vim.fn.sort(vim.tbl_keys(FIELDS))

--- Asks for what is not given.
---@param client vim.lsp.Client
---@param card agent_notes.Card
---@param name? string
---@param value? string
function M.edit(client, card, name, value)
  local field = FIELDS[name]
  if not name then
    local prompt = text.one_line(('Edit %s:'):format(moves.name_of(card)))
    return vim.ui.select(M.FIELDS, { prompt = prompt, kind = 'agent_notes.field' }, function(chosen)
      if chosen then
        M.edit(client, card, chosen)
      end
    end)
  elseif not field then
    return text.warn(('There is no `%s` to edit. Use one of: %s.'):format(name, table.concat(M.FIELDS, ', ')))
  elseif not value then
    return vim.ui.input({ prompt = name .. ': ', default = field.present(card) }, function(answer)
      if answer then
        M.edit(client, card, name, vim.trim(answer))
      end
    end)
  end
  moves.execute(client, 'agentNotes.edit', {
    uri = card.uri,
    expectedRevision = card.revision,
    [field.key] = field.is_list and vim.split(value, '[%s,]+', { trimempty = true }) or value,
  })
end

---@param client vim.lsp.Client
---@param card agent_notes.Card
---@param words? string
function M.drop(client, card, words)
  local draft = 'drop ' .. card.uri
  ---@param why? string
  local function send(why)
    local argument = { uri = card.uri, expectedRevision = card.revision, reason = why }
    moves.execute(client, 'agentNotes.drop', argument, function()
      reason.discard(draft, why)
    end)
  end
  if words then
    return send(words)
  end
  reason.write(draft, ('Why drop %s?'):format(moves.name_of(card)), send)
end

--- Without a card it is the last decision made, which is named first.
---@param client vim.lsp.Client
---@param card? agent_notes.Card
function M.undo(client, card)
  local decided = card or server.request_now(client, 'agentNotes/lastDecision', {})
  if not decided then
    return text.warn('You have made no decision to take back.')
  end
  local question = not card and ('Take back your last decision on %s?'):format(moves.name_of(decided)) or nil
  moves.confirm(question, function()
    moves.execute(client, 'agentNotes.undo', { uri = decided.uri, expectedRevision = decided.revision })
  end)
end

return M
