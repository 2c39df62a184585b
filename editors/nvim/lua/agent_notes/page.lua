-- Lines of highlighted text, each of which may belong to a card.

require('agent_notes.highlights')
local text = require('agent_notes.text')

local namespace = vim.api.nvim_create_namespace('agent_notes')

--- Text, and its highlight group without the `AgentNotes` prefix. `gx` opens its `url`.
---@alias agent_notes.Chunk { [1]: string, [2]: string?, url: string? }

---@class agent_notes.Page
---@field lines agent_notes.Chunk[][]
---@field cards table<integer, agent_notes.Card> By line number.
---@field targets table<integer, agent_notes.Target> In a review, what a remark on a line would be about.
---@field files table<integer, agent_notes.FileTarget> In a review, the changed file that a line names.
---@field gap? { line: integer, card: agent_notes.Card } The line that stands for a card that has left.
local Page = {}
Page.__index = Page

---@return agent_notes.Page
function Page.new()
  return setmetatable({ lines = {}, cards = {}, targets = {}, files = {} }, Page)
end

---@param chunks? agent_notes.Chunk[]
---@param card? agent_notes.Card
function Page:add(chunks, card)
  table.insert(self.lines, chunks or {})
  self.cards[#self.lines] = card
end

---@param line integer
---@param card agent_notes.Card
---@param chunks agent_notes.Chunk[]
function Page:insert_gap(line, card, chunks)
  for later = #self.lines, line, -1 do
    self.cards[later + 1] = self.cards[later]
  end
  table.insert(self.lines, line, chunks)
  self.cards[line], self.gap = nil, { line = line, card = card }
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
        local mark = { end_col = #line, hl_group = 'AgentNotes' .. chunk[2], url = chunk.url }
        table.insert(marks, { row - 1, start, mark })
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
