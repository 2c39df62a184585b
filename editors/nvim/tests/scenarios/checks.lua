-- The results of a task's checks, and running them again.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')
local vault = require('support.vault')

editor.use_plugin()

--- `T010` waits for review. Its check passes while the untracked file `ready` exists.
local function submit_checked_work()
  vim.fn.writefile({ 'checks: [ls ready]' }, '.agent-notes.yaml', 'a')
  vault.git('init', '-b', 'main')
  vault.commit('.gitignore', { 'ready' })
  vault.git('switch', '-c', 'ranking')
  vault.create('task', vault.path('WF001'), 'Rank by title', '--id', 'T010')
  for _, status in ipairs({ 'ready', 'claimed', 'running' }) do
    vault.advance('T010', status)
  end
  vault.commit('rank.lua', { 'local boost = 5' })
  vim.fn.writefile({}, 'ready')
  local ran = vim.system({ 'agent-notes', 'run', 'T010' }):wait()
  check.equal({ ran.code, ran.stderr }, { 0, '' })
  vault.advance('T010', 'review')
end

suite.case('the review shows a result, and the one of your own run in its place', function()
  submit_checked_work()
  editor.open('T010')
  vim.cmd('AgentNotes review')
  editor.expect_text('1 check passed')
  local review = vim.api.nvim_get_current_buf()

  vim.fn.delete('ready')
  editor.type('R')
  editor.expect_text('Run this as you?')
  check.equal(vim.bo.buftype, 'terminal')
  vim.fn.chansend(vim.bo.channel, 'y\n')
  editor.expect_text('Recorded in T010')
  check.equal(vault.last_event('T010').actor, 'user')
  editor.expect_on_screen('This has changed while you were reading')
  vim.cmd('stopinsert | close')
  editor.type('s')
  editor.expect_text('run by you', review)
  editor.expect_text('No such file', review)
end)

suite.finish()
