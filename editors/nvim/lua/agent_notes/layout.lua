-- What the board and the inbox look like.

local Page = require('agent_notes.page')
local text = require('agent_notes.text')

local BAR_WIDTH = 20
local DOT = { ' · ', 'Muted' }

local M = {}

---@param key string
---@param action string
---@return agent_notes.Chunk[]
local function key_hint(key, action)
  return { { key, 'Key' }, { ' ' .. action, 'Muted' } }
end

---@param groups agent_notes.Chunk[][]
---@param separator agent_notes.Chunk
---@param lead agent_notes.Chunk[]
---@return agent_notes.Chunk[]
local function join(groups, separator, lead)
  for index, group in ipairs(groups) do
    if index > 1 then
      table.insert(lead, separator)
    end
    vim.list_extend(lead, group)
  end
  return lead
end

---@param card agent_notes.Card
---@return agent_notes.Chunk[]
local function dependencies(card)
  local each = vim.tbl_map(function(wanted)
    if wanted.met then
      return { { '✓ ' .. wanted.id, 'Met' } }
    end
    return wanted.missing and { { wanted.id .. ' (missing)', 'Fault' } }
      or { { wanted.id }, { (' (%s)'):format(wanted.status), 'Muted' } }
  end, card.waitsFor)
  return join(each, { ', ', 'Muted' }, { { 'waits for ', 'Muted' } })
end

--- The lines under a card's title.
---@param card agent_notes.Card
---@return agent_notes.Chunk[][]
local function details(card)
  local lines, about, links = {}, {}, {}
  ---@param list agent_notes.Chunk[][]
  ---@param chunks agent_notes.Chunk[]|false|nil
  local function put(list, chunks)
    list[#list + 1] = chunks or nil
  end
  put(about, card.label and { { card.label, 'Muted' } })
  put(about, card.owner and { { card.owner, 'Muted' } })
  put(about, card.parent and { { 'part of ' .. card.parent, 'Muted' } })
  put(links, #card.waitsFor > 0 and dependencies(card))
  put(links, #card.holdsBack > 0 and { { 'holds back ' .. table.concat(card.holdsBack, ', '), 'Muted' } })

  local decision =
    { { { ('%s gate'):format(card.gate), 'Gate' } }, key_hint('a', 'approve'), key_hint('r', 'reject') }
  put(lines, card.gate and join(decision, DOT, {}))
  put(lines, card.fault and { { card.fault, 'Fault' } })
  put(lines, #about > 0 and join(about, DOT, {}))
  put(lines, #links > 0 and join(links, DOT, {}))
  put(
    lines,
    #card.missingNotes > 0 and { { 'needs ', 'Muted' }, { table.concat(card.missingNotes, ', '), 'Gate' } }
  )
  return lines
end

---@param page agent_notes.Page
---@param card agent_notes.Card
---@param indent integer
local function add_details(page, card, indent)
  for _, chunks in ipairs(details(card)) do
    page:add(vim.list_extend({ { (' '):rep(indent) } }, chunks), card)
  end
end

--- An empty section takes one muted line, so that the order of the statuses still shows.
---@param page agent_notes.Page
---@param title string
---@param cards agent_notes.Card[]
---@param remark? fun(card: agent_notes.Card): string What follows a card's title.
local function add_section(page, title, cards, remark)
  local follows_gap = #page.lines[#page.lines] == 0
  if #cards == 0 then
    return page:add({ { ' ' .. title, 'Muted' } })
  elseif not follows_gap then
    page:add()
  end
  page:add({ { ' ' .. title, 'Section' }, { ' ' .. #cards, 'Muted' } })
  for _, card in ipairs(cards) do
    local mark = card.fault and { ' ! ', 'Fault' } or card.gate and { ' ◆ ', 'Gate' } or { '   ' }
    local after = remark and '  ' .. remark(card) or ''
    page:add({ mark, { card.id, 'Id' }, { '  ' .. card.title }, { after, 'Muted' } }, card)
    add_details(page, card, vim.fn.strdisplaywidth(card.id) + 5)
  end
  page:add()
end

---@param page agent_notes.Page
---@return agent_notes.Page
local function with_keys(page)
  if #page.lines[#page.lines] > 0 then
    page:add()
  end
  local keys = {
    key_hint('<CR>', 'open'),
    key_hint('K', 'read'),
    key_hint('m', 'move'),
    key_hint('b', 'boards'),
    key_hint('g?', 'help'),
  }
  page:add(join(keys, { '  ' }, { { ' ' } }))
  return page
end

---@param board agent_notes.Heading
---@return string
local function progress(board)
  local waiting = board.waiting > 0 and (', %d waiting for you'):format(board.waiting) or ''
  return ('%d of %d finished%s'):format(board.finished, board.total, waiting)
end

---@param page agent_notes.Page
---@param board agent_notes.Board
local function add_heading(page, board)
  local workflow = board.workflow
  page:add({ { ' ' .. board.id, 'Id' }, { '  ' .. board.title, 'Title' } }, workflow)
  if workflow then
    page:add({ { ' ' .. workflow.status }, DOT, { ('%s approval'):format(board.mode), 'Muted' } }, workflow)
    add_details(page, workflow, 1)
  end
  local filled = math.floor(BAR_WIDTH * board.finished / math.max(board.total, 1))
  page:add({
    { ' ' .. ('━'):rep(filled), 'Met' },
    { ('─'):rep(BAR_WIDTH - filled) .. ' ' .. progress(board), 'Muted' },
  })
  for _, problem in ipairs(board.problems) do
    page:add({ { ' ! ' .. problem, 'Fault' } })
  end
  page:add()
end

---@param message string
---@return agent_notes.Page
function M.notice(message)
  local page = Page.new()
  page:add({ { ' ' .. message, 'Muted' } })
  return page
end

---@param board? agent_notes.Board
---@return agent_notes.Page
function M.board(board)
  if not board then
    return M.notice('No workflows or items here yet. Press c to create one.')
  end
  local page = Page.new()
  add_heading(page, board)
  for _, column in ipairs(board.columns) do
    add_section(page, column.status, column.cards)
  end
  if #board.runs > 0 then
    add_section(page, 'runs', board.runs, function(run)
      return run.status
    end)
  end
  return with_keys(page)
end

--- Ids repeat across workflows and folders, so the inbox says where each card is from.
---@param card agent_notes.Card
---@return string
local function origin(card)
  local folder = vim.fs.basename(vim.fs.dirname(vim.uri_to_fname(card.uri)))
  return ('%s · %s'):format(card.kind ~= 'workflow' and card.workflowId or folder, card.status)
end

---@param inbox agent_notes.Inbox
---@return agent_notes.Page
function M.inbox(inbox)
  local page = Page.new()
  page:add({ { ' Inbox', 'Title' } })
  page:add()
  add_section(
    page,
    #inbox.waiting > 0 and 'waiting for you' or 'nothing waits for you',
    inbox.waiting,
    origin
  )
  add_section(page, #inbox.stuck > 0 and 'stuck' or 'nothing is stuck', inbox.stuck, origin)
  add_section(page, #inbox.ready > 0 and 'ready to start' or 'nothing is ready to start', inbox.ready, origin)
  return with_keys(page)
end

--- One line for a picker.
---@param board agent_notes.Heading
---@return string
function M.summary(board)
  return text.one_line(('%s  %s (%s)'):format(board.id, board.title, progress(board)))
end

return M
