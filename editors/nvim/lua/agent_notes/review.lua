-- The one buffer that shows a review. After a decision it goes on to the next note that waits.

local Page = require('agent_notes.page')
local layout = require('agent_notes.layout')
local review_layout = require('agent_notes.review_layout')
local server = require('agent_notes.server')
local windows = require('agent_notes.windows')

local M = {}

---@class agent_notes.Reading
---@field buffer integer
---@field client vim.lsp.Client
---@field uri? string
---@field review? agent_notes.Review What is on screen. One with a decision is replaced only on request.
---@field outdated? string What has happened since. No decision is taken until it is shown anew.
---@field queue agent_notes.Card[]
---@field last_decided? string A URI.
---@field page agent_notes.Page
---@field turn integer Counts the loads, so that only the latest is drawn.

---@type agent_notes.Reading?
local reading

---@return agent_notes.Reading?
local function open_reading()
  return reading and vim.api.nvim_buf_is_loaded(reading.buffer) and reading or nil
end

--- The review, if the cursor is in it.
---@return agent_notes.Reading?
function M.current()
  return reading and reading.buffer == vim.api.nvim_get_current_buf() and reading or nil
end

--- Among the notes that wait, from one.
---@param shown agent_notes.Reading
---@return integer?
function M.place(shown)
  return (
    vim.iter(ipairs(shown.queue)):find(function(_, card)
      return shown.review ~= nil and card.uri == shown.review.uri
    end)
  )
end

---@param shown agent_notes.Reading
---@param notice? string For when there is no review.
function M.draw(shown, notice)
  local page = shown.review and review_layout.page(shown.review)
    or layout.notice(notice or 'Nothing waits for you.')
  -- Drawing the same lines again would end a selection.
  if not vim.deep_equal(page.lines, shown.page.lines) then
    page:draw(shown.buffer)
  end
  shown.page = page
  for _, window in ipairs(vim.fn.win_findbuf(shown.buffer)) do
    vim.wo[window][0].winbar = review_layout.bar(shown, M.place(shown))
  end
end

--- After a remark was typed.
function M.redraw()
  local shown = open_reading()
  if shown then
    M.draw(shown)
  end
end

---@param review? agent_notes.Review
---@return boolean
local function is_for_deciding(review)
  return review ~= nil and (review.gate ~= nil or review.canConfirm)
end

---@param old agent_notes.Review
---@param now? agent_notes.Review
---@return string?
local function why_outdated(old, now)
  if not now or not is_for_deciding(now) then
    return is_for_deciding(old) and 'This no longer waits for you.' or nil
  elseif old.revision ~= now.revision then
    return 'This has changed while you were reading.'
  elseif not vim.deep_equal(old.code, now.code) then
    return 'Its branch has changed while you were reading.'
  end
end

---@param shown agent_notes.Reading
---@param review? agent_notes.Review
---@param problem? string
local function receive(shown, review, problem)
  local old = shown.review
  shown.outdated = old and why_outdated(old, review)
  shown.review = shown.outdated and old or review
  M.draw(shown, problem)
  for _, window in ipairs(old and {} or vim.fn.win_findbuf(shown.buffer)) do
    vim.api.nvim_win_set_cursor(window, { 1, 0 })
  end
end

---@param shown agent_notes.Reading
---@param choose? fun(queue: agent_notes.Card[]): string? The note to show in place of the present one.
local function load(shown, choose)
  shown.turn = shown.turn + 1
  local turn = shown.turn
  server.request(shown.client, 'agentNotes/inbox', {}, function(inbox)
    shown.queue = inbox.waiting
    if choose then
      shown.uri, shown.review = choose(shown.queue), nil
      return load(shown)
    end
    shown.uri = shown.uri or (shown.queue[1] or {}).uri
    ---@param review? agent_notes.Review
    ---@param problem? string
    local function receive_if_latest(review, problem)
      if open_reading() == shown and shown.turn == turn then
        receive(shown, review, problem)
      end
    end
    if not shown.uri then
      return receive_if_latest()
    end
    server.request(shown.client, 'agentNotes/review', { uri = shown.uri }, receive_if_latest, function()
      receive_if_latest(nil, 'This note cannot be reviewed.')
    end)
  end)
end

--- Shows the note at this place among those that wait; past either end it starts over.
---@param shown agent_notes.Reading
---@param place integer
function M.go_to(shown, place)
  load(shown, function(queue)
    return #queue > 0 and queue[(place - 1) % #queue + 1].uri or nil
  end)
end

---@param shown agent_notes.Reading
---@param uri? string
function M.show(shown, uri)
  shown.uri, shown.review = uri, nil
  load(shown)
end

--- Without `uri`, the first note that waits.
---@param client vim.lsp.Client
---@param uri? string
---@param mods? table
function M.open(client, uri, mods)
  local replaced, buffer = open_reading(), Page.new_buffer()
  windows.show_review(buffer, replaced and replaced.buffer, mods or {})
  if replaced and vim.api.nvim_buf_is_valid(replaced.buffer) then
    vim.api.nvim_buf_delete(replaced.buffer, { force = true })
  end
  reading = { buffer = buffer, client = client, queue = {}, page = Page.new(), turn = 0 }
  vim.api.nvim_buf_set_name(buffer, 'agent-notes://review')
  M.draw(reading, 'Reading notes…')
  require('agent_notes.review_keys').map(buffer)
  vim.bo[buffer].filetype = 'agentnotesreview'
  M.show(reading, uri)
end

---@param client vim.lsp.Client
function M.catch_up(client)
  local shown = open_reading()
  if shown and shown.client:is_stopped() and shown.client.root_dir == client.root_dir then
    shown.client = client
  end
  if shown and shown.client == client then
    load(shown)
  end
end

return M
