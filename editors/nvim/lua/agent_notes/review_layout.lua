-- Draws the server's lines of a review, with the user's remarks and keys among them.

local Page = require('agent_notes.page')
local remarks = require('agent_notes.remarks')

--- The other styles are named as their highlight groups are.
local HIGHLIGHTS = { attention = 'Gate' }
local ACTIONS = {
  diff = { 'd', 'shows the difference' },
  diffSinceRejection = { 'D', 'shows the difference' },
  runChecks = { 'R', 'runs them again' },
  wholePlan = { 'w', 'shows it' },
  confirm = { 'CTRL-A', 'binds it to this text' },
  sign = { 'CTRL-A', 'signs it for this text' },
}
local DECISION_KEYS = { 'CTRL-A approve', 'r reject', 'c remark' }
local GATE_KEYS = { question = { 'CTRL-A answer' }, close = { 'CTRL-A close' } }

local M = {}

---@param line agent_notes.ReviewLine
---@return agent_notes.Chunk[]
local function chunks_of(line)
  local chunks = { { ' ' } }
  for _, span in ipairs(line.spans) do
    local highlight = span.style and (HIGHLIGHTS[span.style] or span.style:gsub('^%l', string.upper))
    table.insert(chunks, { span.text, highlight, url = span.link })
  end
  local action = ACTIONS[line.action]
  return vim.list_extend(
    chunks,
    action and { { '  ' .. action[1], 'Key' }, { ' ' .. action[2], 'Muted' } } or {}
  )
end

--- Those on lines of code, and those whose criterion was reworded: they would still be sent.
---@param page agent_notes.Page
---@param uri string
local function add_leftover_remarks(page, uri)
  local leftover = vim.tbl_filter(function(remark)
    return not vim.iter(vim.tbl_values(page.targets)):any(function(target)
      return remarks.is_about(remark, target)
    end)
  end, remarks.of(uri))
  if #leftover > 0 then
    page:add()
    local is_on_code = vim.iter(leftover):all(function(remark)
      return remark.path ~= nil
    end)
    page:add({
      is_on_code and { ' Remarks on the code', 'Section' }
        or { ' Remarks on text that has changed', 'Fault' },
    })
  end
  for _, remark in ipairs(leftover) do
    local about = remark.path and remarks.name_of(remark)
      or vim.trim((remark.task or '') .. ' ' .. (remark.criterion or ''))
    page:add({ { ('   %s: '):format(about), 'Muted' }, { remark.text } })
    page.targets[#page.lines] = remark
  end
end

---@param review agent_notes.Review
---@return agent_notes.Page
function M.page(review)
  local page = Page.new()
  for _, line in ipairs(review.lines) do
    page:add(chunks_of(line))
    page.targets[#page.lines], page.files[#page.lines] = line.target, line.file
    local words = line.endsTarget and remarks.on(review.uri, assert(line.target))
    if words then
      page:add({ { '     ✎ ' .. words, 'Gate' } })
      page.targets[#page.lines] = line.target
    end
  end
  add_leftover_remarks(page, review.uri)
  return page
end

--- The window's bar, which stays in sight however long the review is.
---@param shown agent_notes.Reading
---@param place? integer
---@return string
function M.bar(shown, place)
  if shown.outdated then
    return (' %%#AgentNotesGate#%s%%* %%#AgentNotesKey#s%%* show it anew'):format(shown.outdated)
  end
  local gate = shown.review and shown.review.gate
  local keys = gate and { unpack(GATE_KEYS[gate] or DECISION_KEYS) } or {}
  if shown.review and shown.review.code then
    table.insert(keys, 'd diff')
  end
  vim.list_extend(keys, { ']] next', shown.last_decided and 'CTRL-X undo' or 'g? help' })
  local hints = vim.tbl_map(function(key)
    return (key:gsub('^%S+', '%%#AgentNotesKey#%0%%*'))
  end, keys)
  local count = (place and place .. ' of ' or '') .. #shown.queue
  return (' %s%%<%%= %s waiting '):format(table.concat(hints, '  '), count)
end

return M
