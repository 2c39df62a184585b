-- Signed approvals, and a linked worktree's copy of a note.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')
local vault = require('support.vault')

editor.use_plugin()

local function expect_last_event(id, type, is_signed)
  check.becomes(function()
    local event = vault.last_event(id)
    return { event.type, (event.details or {}).signature ~= nil }
  end, { type, is_signed })
end

suite.case('an approval is signed, and one from before is signed in the review', function()
  local key = vim.fn.tempname()
  vim.system({ 'ssh-keygen', '-q', '-t', 'ed25519', '-N', '', '-f', key }):wait()
  vault.git('init', '-b', 'main')
  vim.fn.writefile({ 'approvers:', '  - ' .. vim.fn.readfile(key .. '.pub')[1] }, '.agent-notes.yaml', 'a')
  vault.git('config', 'user.signingkey', key .. '-absent')
  editor.open('T002')
  vim.cmd('AgentNotes approve')
  editor.expect_message('needs your signature')
  check.equal(vault.metadata('T002').status, 'review')

  vault.git('config', 'user.signingkey', key)
  editor.open('T001')
  vim.cmd('AgentNotes review')
  editor.expect_text('is not signed')
  editor.type('<C-a>')
  expect_last_event('T001', 'ApprovalConfirmed', true)
  editor.type('q')

  editor.open('T002')
  vim.cmd('AgentNotes approve')
  expect_last_event('T002', 'GateApproved', true)
end)

suite.case('a copy leads to the live note', function()
  vim.fn.writefile({ 'worktrees: shared' }, '.agent-notes.yaml', 'a')
  vault.git('init', '-b', 'main')
  vault.commit('rank.lua', { 'local boost = 1' })
  local linked, live = vim.fn.tempname(), vault.path('T002')
  vault.git('worktree', 'add', '--detach', linked)
  vim.cmd.edit(linked .. live:sub(#vim.fn.getcwd() + 1))
  check.becomes(function()
    return vim.tbl_map(function(found)
      return found.code
    end, vim.diagnostic.get(0))
  end, { 'worktree_copy' })
  vim.lsp.buf.code_action({ apply = true })
  check.becomes(function()
    return vim.api.nvim_buf_get_name(0)
  end, live)
end)

suite.finish()
