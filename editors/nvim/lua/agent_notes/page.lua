-- Lines of highlighted text, each of which may belong to a card.

local text = require('agent_notes.text')

local namespace = vim.api.nvim_create_namespace('agent_notes')

local LINKS = {
  AgentNotesTitle = 'Title',
  AgentNotesSection = 'Statement',
  AgentNotesId = 'Identifier',
  AgentNotesMuted = 'Comment',
  AgentNotesKey = 'Special',
  AgentNotesGate = 'DiagnosticWarn',
  AgentNotesMet = 'DiagnosticOk',
  AgentNotesFault = 'DiagnosticError',
}
for name, link in pairs(LINKS) do
  vim.api.nvim_set_hl(0, name, { link = link, default = true })
end

--- Text, and its highlight group without the `AgentNotes` prefix.
---@alias agent_notes.Chunk { [1]: string, [2]: string? }

---@class agent_notes.Page
---@field lines agent_notes.Chunk[][]
---@field cards table<integer, agent_notes.Card> By line number.
local Page = {}
Page.__index = Page

---@return agent_notes.Page
function Page.new()
  return setmetatable({ lines = {}, cards = {} }, Page)
end

---@param chunks? agent_notes.Chunk[]
---@param card? agent_notes.Card
function Page:add(chunks, card)
  table.insert(self.lines, chunks or {})
  self.cards[#self.lines] = card
end

--- The first line of each card, from the top.
---@return integer[]
function Page:card_lines()
  local lines = {}
  for line = 1, #self.lines do
    if self.cards[line] and self.cards[line] ~= self.cards[line - 1] then
      table.insert(lines, line)
    end
  end
  return lines
end

--- Where a card of an earlier page is now.
---@param card agent_notes.Card
---@return integer?
function Page:line_of(card)
  return vim.iter(self:card_lines()):find(function(line)
    return self.cards[line].uri == card.uri and self.cards[line].id == card.id
  end)
end

---@param buffer integer
function Page:draw(buffer)
  local lines, marks = {}, {}
  for row, chunks in ipairs(self.lines) do
    local line = ''
    for _, chunk in ipairs(chunks) do
      local start = #line
      line = line .. text.one_line(chunk[1])
      if chunk[2] then
        table.insert(marks, { row - 1, start, { end_col = #line, hl_group = 'AgentNotes' .. chunk[2] } })
      end
    end
    lines[row] = line
  end
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable, vim.bo[buffer].modified = false, false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buffer, namespace, mark[1], mark[2], mark[3])
  end
end

--- A buffer to draw pages in, which is gone once no window shows it.
---@return integer
function Page.new_buffer()
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].undolevels = -1
  vim.bo[buffer].modifiable = false
  return buffer
end

return Page
