-- The remarks typed in a review. They go with the note's next decision.

local text = require('agent_notes.text')

local M = {}

--- What a remark is about.
---@alias agent_notes.Target { task: string?, criterion: string?, occurrence: integer?, path: string?, line: integer? }

--- By URI.
---@type table<string, agent_notes.Remark[]>
local drafts = {}

---@param remark agent_notes.Remark
---@param target agent_notes.Target
---@return boolean
function M.is_about(remark, target)
  return vim.iter({ 'task', 'criterion', 'occurrence', 'path', 'line' }):all(function(key)
    return remark[key] == target[key]
  end)
end

--- The line, the criterion, or else the task.
---@param target agent_notes.Target
---@return string
function M.name_of(target)
  if target.path then
    return ('%s:%d'):format(target.path, target.line)
  end
  local which = target.occurrence and (' (no. %d)'):format(target.occurrence) or ''
  return (target.criterion or target.task or '') .. which
end

---@param uri string
---@return agent_notes.Remark[]
function M.of(uri)
  return drafts[uri] or {}
end

---@param uri string
---@param target agent_notes.Target
---@return string?
function M.on(uri, target)
  local found = vim.iter(M.of(uri)):find(function(remark)
    return M.is_about(remark, target)
  end)
  return found and found.text
end

--- Empty words take the remark away.
---@param uri string
---@param target agent_notes.Target
---@param words string
function M.set(uri, target, words)
  drafts[uri] = vim.tbl_filter(function(remark)
    return not M.is_about(remark, target)
  end, M.of(uri))
  if vim.trim(words) ~= '' then
    table.insert(drafts[uri], vim.tbl_extend('force', target, { text = vim.trim(words) }))
  end
end

--- Asks for the remark's words, and calls `done` unless the user cancels.
---@param uri string
---@param target agent_notes.Target
---@param done fun()
function M.ask(uri, target, done)
  local prompt = ('Remark on %s: '):format(text.one_line(M.name_of(target)))
  vim.ui.input({ prompt = prompt, default = M.on(uri, target) }, function(words)
    if words then
      M.set(uri, target, words)
      done()
    end
  end)
end

---@param uri string
function M.discard(uri)
  drafts[uri] = nil
end

return M
