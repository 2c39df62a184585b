-- What a review looks like.

local Page = require('agent_notes.page')
local code_layout = require('agent_notes.code_layout')
local remarks = require('agent_notes.remarks')

local CRITERIA = '#acceptance-criteria'
local HIGHLIGHTS = { added = 'Added', removed = 'Removed', edited = 'Gate' }
--- The marks stay in the text, so that a difference also shows without colours.
local MARKS = { same = '%s', added = '{+%s+}', removed = '[-%s-]' }

local M = {}

---@param page agent_notes.Page
---@param indent string
---@param words string
---@param highlight? string
local function add_text(page, indent, words, highlight)
  for line in vim.gsplit(words, '\n') do
    page:add({ { indent .. line, highlight } })
  end
end

--- Each line of a part, and what it says now.
---@param part agent_notes.ReviewedPart
---@return { chunks: agent_notes.Chunk[], words: string }[]
local function lines_of(part)
  local lines = { { chunks = {}, words = '' } }
  for _, stretch in ipairs(part.difference or { { kind = 'same', text = part.text } }) do
    for index, piece in ipairs(vim.split(stretch.text, '\n')) do
      if index > 1 then
        table.insert(lines, { chunks = {}, words = '' })
      end
      local line = lines[#lines]
      if piece ~= '' then
        table.insert(line.chunks, { MARKS[stretch.kind]:format(piece), HIGHLIGHTS[stretch.kind] })
        line.words = line.words .. (stretch.kind == 'removed' and '' or piece)
      end
    end
  end
  return lines
end

--- Makes the last line one that can be remarked on, and shows its remark.
---@param page agent_notes.Page
---@param uri string
---@param target agent_notes.Target
---@param indent string
local function add_remark(page, uri, target, indent)
  page.targets[#page.lines] = target
  local words = remarks.on(uri, target)
  if words then
    page:add({ { indent .. '✎ ' .. words, 'Gate' } })
    page.targets[#page.lines] = target
  end
end

---@param page agent_notes.Page
---@param uri string
---@param part agent_notes.ReviewedPart
---@param task? string
local function add_part(page, uri, part, task)
  local indent, lines = task and '   ' or ' ', lines_of(part)
  local label = { indent .. part.label:lower(), task and 'Muted' or 'Section' }
  if part.name == 'title' and #(part.difference or {}) < 2 then
    return
  elseif #lines == 1 and not vim.startswith(part.name, '#') then
    return page:add(vim.list_extend({ label, { '  ' } }, lines[1].chunks))
  end
  page:add({ label })
  for _, line in ipairs(lines) do
    page:add(vim.list_extend({ { indent .. '  ' } }, line.chunks))
    local criterion = line.words:match('^%s*%-?%s*(.-)%s*$')
    if part.name == CRITERIA and criterion ~= '' then
      add_remark(page, uri, { task = task, criterion = criterion }, indent .. '    ')
    end
  end
end

--- Each task stands to the right of all that it waits for.
---@param page agent_notes.Page
---@param tasks agent_notes.ReviewedNote[]
local function add_graph(page, tasks)
  local by_depth, deepest = {}, 0
  for _, task in ipairs(tasks) do
    if task.change ~= 'removed' then
      by_depth[task.depth] = by_depth[task.depth] or {}
      table.insert(by_depth[task.depth], task)
      deepest = math.max(deepest, task.depth)
    end
  end
  if deepest == 0 then
    return
  end
  page:add({ { ' order of work', 'Section' } })
  for depth = 0, deepest do
    for _, task in ipairs(by_depth[depth] or {}) do
      local branch = depth > 0 and ('  '):rep(math.min(depth, 12) - 1) .. '└▸' or ''
      local waits = #task.dependsOn > 0 and '  after ' .. table.concat(task.dependsOn, ', ') or ''
      page:add({ { '   ' .. branch, 'Muted' }, { task.id, 'Id' }, { ' ' .. task.title }, { waits, 'Muted' } })
    end
  end
end

---@param page agent_notes.Page
---@param review agent_notes.Review
local function add_heading(page, review)
  local state = review.gate and { ('  %s gate'):format(review.gate), 'Gate' }
    or { '  ' .. review.status:gsub('_', ' '), 'Muted' }
  local board = review.kind ~= 'workflow' and review.board
  page:add({
    { board and (' %s ›'):format(board.id) or '', 'Muted' },
    { ' ' .. review.id, 'Id' },
    { '  ' .. review.title, 'Title' },
    state,
  })
  if review.fault then
    page:add({ { ' ' .. review.fault, 'Fault' } })
  end
  if review.submission then
    page:add({ { (' from %s, %s'):format(review.submission.actor, review.submission.at), 'Muted' } })
  end
  if review.submission and review.submission.summary then
    add_text(page, '   ', review.submission.summary)
  end
  for _, change in ipairs(review.changes) do
    page:add({ { (' Since the approval, %s.'):format(change), 'Gate' } })
  end
  if review.otherChanges > 0 then
    page:add({
      { ' w', 'Key' },
      { (' shows the whole plan, with %d more'):format(review.otherChanges), 'Muted' },
    })
  end
  if review.canConfirm and review.isUnsigned then
    page:add({
      { ' Its approval is not signed, so it opens nothing. CTRL-A signs it for this text.', 'Gate' },
    })
  elseif review.canConfirm then
    page:add({ { ' Its approval has no fingerprints. CTRL-A binds it to this text.', 'Gate' } })
  end
  if review.since then
    local decision = review.since.approved and 'approval' or 'rejection'
    page:add({ { (' compared with your %s of %s'):format(decision, review.since.at), 'Muted' } })
  end
end

---@param page agent_notes.Page
---@param title string
---@param list agent_notes.Remark[]
---@param reason? string
local function add_remarks(page, title, list, reason)
  page:add()
  page:add({ { ' ' .. title, 'Fault' } })
  if reason then
    add_text(page, '   ', reason)
  end
  for _, remark in ipairs(list) do
    local about = vim.trim((remark.task or '') .. ' ' .. (remark.criterion or ''))
    page:add({ { ('   %s: '):format(about), 'Muted' }, { remark.text } })
  end
end

--- A remark whose criterion was reworded would still be sent, so it stays in sight.
---@param page agent_notes.Page
---@param uri string
local function add_leftover_remarks(page, uri)
  local leftover = vim.tbl_filter(function(remark)
    return not vim.iter(vim.tbl_values(page.targets)):any(function(target)
      return remarks.is_about(remark, target)
    end)
  end, remarks.of(uri))
  if #leftover == 0 then
    return
  end
  add_remarks(page, 'remarks on text that has changed', leftover)
  for index, remark in ipairs(leftover) do
    page.targets[#page.lines - #leftover + index] = remark
  end
end

---@param review agent_notes.Review
---@return agent_notes.Page
function M.page(review)
  local page, rejection = Page.new(), review.lastRejection
  add_heading(page, review)
  if rejection then
    add_remarks(page, 'your last rejection', rejection.remarks or {}, rejection.reason)
  end
  page:add()
  for _, part in ipairs(review.parts) do
    add_part(page, review.uri, part)
  end
  if review.code then
    code_layout.add(page, review.code)
  end
  add_graph(page, review.tasks)
  for _, task in ipairs(review.tasks) do
    page:add()
    page:add({
      { ' ' .. task.id, 'Id' },
      { '  ' .. task.title, 'Title' },
      { '  ' .. task.status, 'Muted' },
      { task.change and '  ' .. task.change or '', HIGHLIGHTS[task.change] },
    })
    add_remark(page, review.uri, { task = task.id }, '   ')
    for _, part in ipairs(task.parts) do
      add_part(page, review.uri, part, task.id)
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
  local keys = shown.review and shown.review.gate and { 'CTRL-A approve', 'r reject', 'c remark' } or {}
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
