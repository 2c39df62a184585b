-- The difference of a task's code, in a tab page of its own.

local Page = require('agent_notes.page')
local remarks = require('agent_notes.remarks')
local review = require('agent_notes.review')
local server = require('agent_notes.server')
local text = require('agent_notes.text')

local namespace = vim.api.nvim_create_namespace('agent_notes.code_diff')

local M = {}

--- Shows text in the current window. `q` closes its tab page.
---@param name string
---@param content string
---@param filetype? string
local function show(name, content, filetype)
  local buffer = Page.new_buffer()
  -- The text is someone else's, and must not set options.
  vim.bo[buffer].modeline = false
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split((content:gsub('\n$', '')), '\n'))
  vim.bo[buffer].modifiable, vim.bo[buffer].modified = false, false
  vim.api.nvim_buf_set_name(buffer, ('agent-notes://code/%d/%s'):format(buffer, text.one_line(name)))
  vim.api.nvim_win_set_buf(0, buffer)
  vim.bo[buffer].filetype = filetype or ''
  vim.keymap.set('n', 'q', '<Cmd>tabclose<CR>', { buffer = buffer, nowait = true, desc = 'Close' })
end

--- Shows the remarks under their lines in the current buffer, and lets `c` make one.
---@param uri string
---@param targets table<integer, agent_notes.Target> By line number.
local function take_remarks(uri, targets)
  local buffer = vim.api.nvim_get_current_buf()
  local function draw()
    vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
    for line, target in pairs(#remarks.of(uri) > 0 and targets or {}) do
      local words = remarks.on(uri, target)
      if words then
        local lines = { { { '  ✎ ' .. text.one_line(words), 'AgentNotesGate' } } }
        vim.api.nvim_buf_set_extmark(buffer, namespace, line - 1, 0, { virt_lines = lines })
      end
    end
  end
  vim.keymap.set('n', 'c', function()
    local target = targets[vim.fn.line('.')]
    if not target then
      return text.warn('Put the cursor on a line of the submitted code to remark on it.')
    end
    remarks.ask(uri, target, function()
      review.redraw()
      if vim.api.nvim_buf_is_loaded(buffer) then
        draw()
      end
    end)
  end, { buffer = buffer, nowait = true, desc = 'Remark on this line' })
  vim.api.nvim_create_autocmd('BufEnter', { buffer = buffer, callback = draw })
  draw()
end

---@param uri string
---@param file agent_notes.FileDiff
local function show_side_by_side(uri, file)
  local filetype = vim.filetype.match({ filename = file.path })
  vim.cmd('tab split')
  show('before/' .. (file.oldPath or file.path), file.before or '', filetype)
  vim.cmd.diffthis()
  take_remarks(uri, {})
  vim.cmd('rightbelow vsplit')
  show('after/' .. file.path, file.after or '', filetype)
  vim.cmd.diffthis()
  local targets = {}
  for line = 1, vim.fn.line('$') do
    targets[line] = { path = file.path, line = line }
  end
  take_remarks(uri, targets)
end

---@param uri string
---@param diff agent_notes.CodeDiff
local function show_patch(uri, diff)
  ---@type string[], agent_notes.FileDiff[], table<integer, agent_notes.Target>
  local patches, file_on_line, targets = {}, {}, {}
  for _, file in ipairs(diff.files) do
    table.insert(patches, file.patch)
    ---@type integer?
    local next_line
    for line in file.patch:gmatch('([^\n]*)\n') do
      table.insert(file_on_line, file)
      next_line = tonumber(line:match('^@@ %S+ %+(%d+)')) --[[@as integer?]] or next_line
      if next_line and line:find('^[ +]') then
        targets[#file_on_line], next_line = { path = file.path, line = next_line }, next_line + 1
      end
    end
  end
  vim.cmd('tab split')
  show(diff.title, table.concat(patches), 'diff')
  take_remarks(uri, targets)
  vim.keymap.set('n', '<CR>', function()
    show_side_by_side(uri, file_on_line[vim.fn.line('.')])
  end, { buffer = true, desc = 'Show this file side by side' })
end

--- With `path`, that one file side by side; else all files as one patch.
---@param client vim.lsp.Client
---@param argument agent_notes.CodeDiffArgument
---@param path? string
function M.open(client, argument, path)
  ---@param diff agent_notes.CodeDiff
  server.request(client, 'agentNotes/codeDiff', argument, function(diff)
    local only = vim.iter(diff.files):find(function(file)
      return file.path == path
    end)
    if only then
      show_side_by_side(argument.uri, only)
    elseif #diff.files == 0 then
      text.notify('No code changed.')
    else
      show_patch(argument.uri, diff)
    end
  end)
end

return M
