-- An agent's questions, closing a workflow, the folded log, and setting a project up.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')
local vault = require('support.vault')

editor.use_plugin()

local function ask(question, options)
  vault.call('ask_user', { name = 'T004', question = question, options = options })
end

local function expect_answer(answer)
  check.becomes(function()
    return vault.last_event('T004').details.answer
  end, answer)
  check.equal(vault.last_event('T004').actor, 'user')
end

suite.case('a question is answered from the inbox, the review and the note', function()
  ask('Round up?', { 'Up', 'Down' })
  vim.cmd('AgentNotes inbox')
  editor.expect_text('in progress')
  editor.go_to('Round up?')
  editor.type('<C-a>')
  editor.choose('Down')
  expect_answer('Down')

  ask('And the tax?')
  editor.go_to('And the tax?')
  editor.type('<CR>')
  editor.expect_on_screen('CTRL-A answer')
  editor.type('<C-a>')
  editor.write_reason('Per line<C-s>')
  expect_answer('Per line')

  ask('Which currency?')
  editor.open('T004')
  vim.cmd('AgentNotes answer Euro, for now')
  expect_answer('Euro, for now')
  vault.assert_clean()
end)

suite.case('one key in the inbox closes a finished workflow', function()
  vault.create('workflow', 'Small', '--id', 'WF009', '--folder', 'small', '--mode', 'autonomous')
  vault.call('revise_plan', { name = 'WF009', drop = { 'T001' }, add = { { id = 'T090', title = 'Only' } } })
  for _, status in ipairs({ 'ready', 'claimed', 'running', 'verified' }) do
    vault.advance('T090', status)
  end
  vim.cmd('AgentNotes inbox')
  editor.go_to('ready to close')
  editor.type('<C-a>')
  check.becomes(function()
    return { vault.metadata('WF009').status, vault.metadata('T090').status }
  end, { 'done', 'done' })
end)

suite.case('the log is folded when a note opens', function()
  editor.open('T002')
  local first = vim.fn.search('Event ', 'n')
  check.becomes(function()
    return { vim.fn.foldclosed(first), vim.fn.foldclosedend(first), vim.fn.foldclosed(first - 1) }
  end, { first, vim.fn.line('$'), -1 })
end)

suite.case('setup runs init in a terminal', function()
  vault.git('init', '-b', 'main')
  vim.cmd('AgentNotes setup')
  editor.expect_text('Which clients')
  vim.fn.chansend(vim.bo.channel, 'claude\n')
  check.eventually('the files of that client', function()
    return vim.uv.fs_stat('CLAUDE.md')
  end)
  check.equal(vim.uv.fs_stat('.codex'), nil)
  vim.cmd.stopinsert()
end)

suite.finish()
