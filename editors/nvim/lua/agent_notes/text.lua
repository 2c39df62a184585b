-- Other people's text, made fit to show.

local M = {}

--- A line break in a title must not start what looks like another card.
---@param text string
---@return string
function M.one_line(text)
  return (text:gsub('[%z\1-\31\127]+', ' '))
end

---@param message string
---@param level? integer One of `vim.log.levels`.
function M.notify(message, level)
  vim.notify(M.one_line(message), level or vim.log.levels.INFO, { title = 'Agent notes' })
end

---@param message string
function M.warn(message)
  M.notify(message, vim.log.levels.WARN)
end

return M
