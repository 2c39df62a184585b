-- Semantic tokens and folds in a note.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')

editor.use_plugin()

--- The plugin's highlight group on the first match of `pattern`.
---@param pattern string
---@return string?
local function group_at(pattern)
  vim.fn.cursor(1, 1)
  vim.fn.search(pattern)
  vim.cmd('normal! zv')
  vim.cmd('redraw!')
  for _, token in ipairs(vim.inspect_pos().semantic_tokens) do
    local link = vim.api.nvim_get_hl(0, { name = token.opts.hl_group }).link
    if link and vim.startswith(link, 'AgentNotes') then
      return link
    end
  end
end

---@param pattern string
---@param group string
local function expect_group(pattern, group)
  check.becomes(function()
    return group_at(pattern)
  end, group)
end

suite.case('statuses, ids and event types are coloured, and follow typing', function()
  editor.open('T002')
  expect_group('"review"', 'AgentNotesGate')
  expect_group('"WF001"', 'AgentNotesId')
  expect_group('"TaskStatusChanged"', 'AgentNotesEvent')
  expect_group('"ready"', 'AgentNotesStatus')
  editor.type_status('done')
  expect_group('"done"', 'AgentNotesMet')
end)

suite.case('sections fold', function()
  editor.open('T002')
  vim.wo[0][0].foldexpr = 'v:lua.vim.lsp.foldexpr()'
  vim.wo[0][0].foldmethod = 'expr'
  check.becomes(function()
    return { vim.lsp.foldexpr(1), vim.lsp.foldexpr(3), vim.lsp.foldexpr(20) }
  end, { '>1', '>2', '>3' })
end)

suite.finish()
