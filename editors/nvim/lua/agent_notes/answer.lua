-- Answers the question that an agent has asked about a note.

local reason = require('agent_notes.reason')
local text = require('agent_notes.text')

local TYPE = 'Type an answer'

local M = {}

--- "Type" comes first, where a second <CR> in a picker would land.
---@param uri string
---@param question agent_notes.Question
---@param send fun(answer: string?)
function M.ask(uri, question, send)
  if #question.options == 0 then
    return reason.write(uri, question.text, send)
  end
  vim.ui.select(
    vim.list_extend({ TYPE }, question.options),
    { prompt = text.one_line(question.text), kind = 'agent_notes.answer', format_item = text.one_line },
    function(option, index)
      if index == 1 then
        reason.write(uri, question.text, send)
      elseif option then
        send(option)
      end
    end
  )
end

return M
