-- What the board and the inbox look like.

local Page = require('agent_notes.page')
local text = require('agent_notes.text')

local BAR_WIDTH = 20
local REASON_LENGTH = 160
local DOT = { ' · ', 'Muted' }
---@type table<agent_notes.Priority, agent_notes.Chunk>
local PRIORITY_MARKS = { high = { '▲ ', 'High' }, low = { '▽ ', 'Muted' } }
---@type table<agent_notes.CheckState, string>
local CHECK_COLOURS = { passed = 'Met', failed = 'Fault', notRun = 'Gate' }

local M = {}

---@param priority? agent_notes.Priority
---@return agent_notes.Chunk
function M.priority_mark(priority)
  return PRIORITY_MARKS[priority] or { '' }
end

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

--- So that one card cannot fill the window. `K` and the review show all of it.
---@param words string
---@return string
local function shortened(words)
  local line = text.one_line((vim.trim(words):gsub('%s*\n%s*', ' / ')))
  return vim.fn.strchars(line) > REASON_LENGTH and vim.fn.strcharpart(line, 0, REASON_LENGTH) .. '…' or line
end

---@param gate agent_notes.Gate
---@return agent_notes.Chunk[][]
local function decision(gate)
  if gate == 'question' then
    return { { { 'question', 'Gate' } }, key_hint('^A', 'answer') }
  elseif gate == 'close' then
    return { { { 'ready to close', 'Gate' } }, key_hint('^A', 'close') }
  end
  return { { { gate .. ' gate', 'Gate' } }, key_hint('^A', 'approve'), key_hint('r', 'reject') }
end

---@param progress agent_notes.Progress
---@return string
local function worker(progress)
  local branch = progress.branch and ' on ' .. progress.branch or ''
  return ('%s%s, since %s UTC'):format(progress.agent, branch, (progress.since:sub(1, 16):gsub('T', ' ')))
end

---@param card agent_notes.Card
---@return agent_notes.Chunk[][]
local function rejection(card)
  if not card.rejection then
    return card.resubmitted and { { { 'resubmitted', 'Gate' } } } or {}
  end
  local reason = shortened(card.rejection.reason or 'no reason given')
  local lead = card.resubmitted and { 'resubmitted after: ', 'Gate' } or { 'rejected: ', 'Fault' }
  return { { lead, { reason } } }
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
  put(about, card.archived and { { 'archived', 'Muted' } })
  put(about, card.label and { { card.label, 'Muted' } })
  put(about, card.itemType and { { card.itemType, 'Muted' } })
  put(about, card.tags and { { '#' .. table.concat(card.tags, ' #'), 'Muted' } })
  put(about, card.complexity and { { 'complexity ' .. card.complexity, 'Muted' } })
  local owner = card.progress and worker(card.progress) or card.owner
  put(about, owner and { { owner, 'Muted' } })
  put(about, card.foundIn and { { 'found in ' .. card.foundIn, 'Muted' } })
  put(about, card.claimExpired and { { 'claim expired', 'Fault' } })
  put(about, card.parent and { { 'part of ' .. card.parent, 'Muted' } })
  put(links, #card.waitsFor > 0 and dependencies(card))
  put(links, #card.holdsBack > 0 and { { 'holds back ' .. table.concat(card.holdsBack, ', '), 'Muted' } })
  put(links, card.relatesTo and { { 'relates to ' .. table.concat(card.relatesTo, ', '), 'Muted' } })

  put(lines, card.gate and join(decision(card.gate), DOT, {}))
  put(lines, card.question and { { shortened(card.question.text) } })
  put(lines, card.blockedReason and { { 'blocked: ', 'Fault' }, { shortened(card.blockedReason) } })
  put(lines, card.fault and { { card.fault, 'Fault' } })
  put(lines, card.checkSummary and { { card.checkSummary.text, CHECK_COLOURS[card.checkSummary.state] } })
  put(lines, card.command and { { '$ ', 'Muted' }, { card.command } })
  put(lines, card.changed and { { 'differs from what you approved', 'Gate' } })
  put(lines, card.unmerged and { { 'approved, but not merged', 'Gate' } })
  vim.list_extend(lines, rejection(card))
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

---@param page agent_notes.Page
---@param card agent_notes.Card
---@param shows_status? boolean
local function add_card(page, card, shows_status)
  local mark = card.fault and { ' ! ', 'Fault' } or card.gate and { ' ◆ ', 'Gate' } or { '   ' }
  local status = shows_status and '  ' .. card.status:gsub('_', ' ') or ''
  local priority = M.priority_mark(card.priority)
  page:add({ mark, { card.id, 'Id' }, { '  ' }, priority, { card.title }, { status, 'Muted' } }, card)
  add_details(page, card, vim.fn.strdisplaywidth(card.id) + 5)
end

--- An empty section takes one muted line, so that the order of the statuses still shows.
---@param page agent_notes.Page
---@param title string
---@param cards agent_notes.Card[]
---@param add fun(page: agent_notes.Page, cards: agent_notes.Card[])
local function add_section(page, title, cards, add)
  local follows_gap = #page.lines[#page.lines] == 0
  if #cards == 0 then
    return page:add({ { ' ' .. title, 'Muted' } })
  elseif not follows_gap then
    page:add()
  end
  page:add({ { ' ' .. title, 'Section' }, { ' ' .. #cards, 'Muted' } })
  add(page, cards)
  page:add()
end

---@param page agent_notes.Page
---@param cards agent_notes.Card[]
local function add_cards(page, cards)
  for _, card in ipairs(cards) do
    add_card(page, card, card.kind == 'run')
  end
end

--- Ids repeat across workflows and folders, so each has a heading. They come in the server's order.
---@param page agent_notes.Page
---@param cards agent_notes.Card[]
local function add_cards_by_board(page, cards)
  local groups, by_uri = {}, {}
  for _, card in ipairs(cards) do
    local uri = card.board and card.board.uri or ''
    if not by_uri[uri] then
      by_uri[uri] = {}
      table.insert(groups, by_uri[uri])
    end
    table.insert(by_uri[uri], card)
  end
  for _, group in ipairs(groups) do
    local board = group[1].board or { id = 'no workflow', title = '' }
    page:add({ { ' ' .. board.id, 'Muted' }, { '  ' .. board.title, 'Title' } })
    for _, card in ipairs(group) do
      add_card(page, card, not card.gate)
    end
  end
end

--- What waits comes first, so that it shows without scrolling.
---@param page agent_notes.Page
---@param columns agent_notes.Column[]
local function add_columns(page, columns)
  local waiting, rest = {}, {}
  for index, column in ipairs(columns) do
    rest[index] = {}
    for _, card in ipairs(column.cards) do
      table.insert(card.gate and waiting or rest[index], card)
    end
  end
  if #waiting > 0 then
    add_section(page, 'waiting for you', waiting, add_cards)
  end
  for index, column in ipairs(columns) do
    local above = #column.cards - #rest[index]
    local title = above > 0 and ('%s (%d above)'):format(column.status, above) or column.status
    add_section(page, title, rest[index], add_cards)
  end
end

---@param page agent_notes.Page
---@param own agent_notes.Chunk[] The hint that only this view has.
---@return agent_notes.Page
local function with_keys(page, own)
  if #page.lines[#page.lines] > 0 then
    page:add()
  end
  local keys = {
    key_hint('<CR>', 'open'),
    key_hint('v', 'review'),
    key_hint('m', 'move'),
    own,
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
end

---@param filter agent_notes.BoardFilter
---@param hidden integer
---@return agent_notes.Chunk[]
local function filter_line(filter, hidden)
  local parts = {}
  parts[#parts + 1] = filter.text and ('"%s"'):format(filter.text)
  parts[#parts + 1] = filter.tag and '#' .. filter.tag
  parts[#parts + 1] = filter.itemType
  parts[#parts + 1] = filter.priority and filter.priority .. ' priority'
  parts[#parts + 1] = filter.withArchived and 'with archived' or nil
  local groups =
    { { { table.concat(parts, ', ') } }, { { hidden .. ' hidden', 'Gate' } }, key_hint('F', 'clear') }
  return join(groups, DOT, { { ' filter: ', 'Muted' } })
end

---@param message string
---@return agent_notes.Page
function M.notice(message)
  local page = Page.new()
  page:add({ { ' ' .. message, 'Muted' } })
  return page
end

---@param board? agent_notes.Board
---@param filter? agent_notes.BoardFilter
---@param hidden integer How many cards it left out.
---@return agent_notes.Page
function M.board(board, filter, hidden)
  if not board then
    return M.notice('No workflows or items here yet. Press c to create one.')
  end
  local page = Page.new()
  add_heading(page, board)
  if filter then
    page:add(filter_line(filter, hidden))
  end
  page:add()
  local runs = #board.runs > 0 and { { status = 'runs', cards = board.runs } } or {}
  add_columns(page, vim.list_extend(vim.list_slice(board.columns), runs))
  return with_keys(page, key_hint('f', 'filter'))
end

---@param inbox agent_notes.Inbox
---@return agent_notes.Page
function M.inbox(inbox)
  local page = Page.new()
  page:add({ { ' Inbox', 'Title' } })
  page:add()
  local function add(cards, title, if_empty)
    add_section(page, #cards > 0 and title or if_empty, cards, add_cards_by_board)
  end
  add(inbox.waiting, 'waiting for you', 'nothing waits for you')
  add(inbox.stuck, 'stuck', 'nothing is stuck')
  if #inbox.inProgress > 0 then
    add(inbox.inProgress, 'in progress')
  end
  if #inbox.unmerged > 0 then
    add(inbox.unmerged, 'approved, but not merged')
  end
  add(inbox.ready, 'ready to start', 'nothing is ready to start')
  return with_keys(page, key_hint('s', 'search'))
end

--- The line that takes the place of the card under the cursor.
---@param card agent_notes.Card
---@param now? agent_notes.Card The same card, if it is elsewhere on the page.
---@return agent_notes.Chunk[]
function M.departed(card, now)
  local news = now and 'is now ' .. now.status:gsub('_', ' ') or 'has left this list'
  return { { (' → %s %s %s'):format(card.id, card.title, news), 'Muted' } }
end

--- One line for a picker.
---@param board agent_notes.Heading
---@return string
function M.summary(board)
  return text.one_line(('%s  %s (%s)'):format(board.id, board.title, progress(board)))
end

return M
