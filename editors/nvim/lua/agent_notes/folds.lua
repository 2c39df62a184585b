-- Folds the log of a note when it is opened.

local M = {}

---@param headings integer[] From zero.
local function fold_in_this_window(headings)
  local first = headings[1] + 1
  -- Whoever has gone to a line of the log wants to see it.
  if vim.fn.line('.') >= first or first > vim.fn.line('$') then
    return
  end
  if vim.wo.foldmethod == 'manual' then
    return vim.fn.foldlevel(first) == 0 and vim.cmd(('%d,$fold'):format(first))
  end
  for _, line in ipairs(headings) do
    -- Other folds are the user's, and only one that starts at an event is closed.
    local is_start = vim.fn.foldclosed(line + 1) == -1 and vim.fn.foldlevel(line + 1) > 0
    if
      is_start
      and pcall(vim.cmd.foldclose, { range = { line + 1 } })
      and vim.fn.foldclosed(line + 1) ~= line + 1
    then
      vim.cmd.foldopen({ range = { line + 1 } })
    end
  end
end

---@param buffer integer
---@param headings integer[] The line of each event's heading, from zero.
function M.fold_log(buffer, headings)
  if #headings == 0 or (vim.g.agent_notes or {}).fold_log == false then
    return
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.api.nvim_win_call(window, function()
      fold_in_this_window(headings)
    end)
  end
end

return M
