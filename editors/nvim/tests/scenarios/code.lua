-- The code under review.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')
local vault = require('support.vault')

editor.use_plugin()

--- `T010` waits for review, with one file changed.
local function submit_code()
  vault.git('init', '-b', 'main')
  vault.commit('rank.lua', { 'local boost = 1' })
  vault.start_task_on_branch('T010', 'Rank by title', 'ranking')
  vault.commit('rank.lua', { 'local boost = 5', '-- vim: tabstop=3' })
  vault.advance('T010', 'review')
end

local function open_review()
  editor.open('T010')
  vim.cmd('AgentNotes review')
  editor.expect_text('Whole task')
end

local function expect_filetype(filetype)
  check.becomes(function()
    return vim.bo.filetype
  end, filetype)
end

local function expect_both_sides()
  expect_filetype('lua')
  local sides = vim.tbl_map(function(window)
    return { editor.text(vim.api.nvim_win_get_buf(window)), vim.wo[window].diff }
  end, vim.api.nvim_tabpage_list_wins(0))
  check.equal(sides, { { 'local boost = 1', true }, { 'local boost = 5\n-- vim: tabstop=3', true } })
  check.equal({ vim.bo.modifiable, vim.bo.modeline, vim.bo.tabstop }, { false, false, 8 })
end

suite.in_both_formats('the whole task opens as a patch, and a file side by side', function()
  submit_code()
  open_review()
  editor.expect_text('on ranking')
  editor.type('d')
  expect_filetype('diff')
  editor.go_to('+local boost = 5')
  check.equal(editor.text():find('T010'), nil)
  editor.type('<CR>')
  expect_both_sides()
  editor.type('q')
  expect_filetype('diff')
  editor.type('q')
  expect_filetype('agentnotesreview')

  editor.go_to('rank.lua  +2 -1')
  editor.type('<CR>')
  expect_both_sides()
  editor.type('q')
  expect_filetype('agentnotesreview')
  editor.type('D')
  editor.expect_message('no earlier commit that you rejected')
end)

suite.case('after a rejection, only what changed since', function()
  submit_code()
  editor.open('T010')
  vim.cmd('AgentNotes reject Test it')
  check.becomes(function()
    return vault.metadata('T010').status
  end, 'blocked')
  vault.advance('T010', 'running')
  vault.commit('rank_test.lua', { 'check(boost)' })
  vault.advance('T010', 'review')
  vault.commit('late.lua', { 'late()' })
  open_review()
  editor.expect_text('has moved on by 1 commit')
  editor.type('D')
  editor.expect_text('+check(boost)')
  check.equal(editor.text():find('boost = 5'), nil)
end)

suite.case('a picture is one line, in the patch and side by side', function()
  submit_code()
  vault.call('reject_agent_gate', { name = 'T010' })
  vault.advance('T010', 'running')
  vault.commit('logo.png', vim.fn.readfile(vault.PLUGIN .. '/../../docs/images/neovim.png', 'b'))
  vault.advance('T010', 'review')
  open_review()
  vim.v.errmsg = ''
  editor.type('d')
  editor.expect_text('+(Binary file: ')
  editor.type('q')
  editor.go_to('logo.png  binary or large')
  editor.type('<CR>')
  editor.expect_text('(Binary file: ')
  check.equal({ vim.wo.diff, vim.v.errmsg }, { true, '' })
end)

suite.case('a commit that comes while you read holds the decision', function()
  submit_code()
  open_review()
  vault.commit('late.lua', { 'return 1' })
  editor.expect_on_screen('Its branch has changed')
  editor.type('s')
  editor.expect_text('moved on by 1 commit')
end)

suite.case('remarks on lines go with the decision', function()
  submit_code()
  open_review()
  editor.type('d')
  expect_filetype('diff')
  editor.go_to('+local boost = 5')
  editor.type('c')
  editor.next_prompt('rank.lua:1').answer('Why five?')
  editor.expect_on_screen('✎ Why five?')
  editor.type('<CR>')
  expect_both_sides()
  editor.type('Gc')
  editor.next_prompt('rank.lua:2').answer('No modeline')
  editor.type('qq')
  editor.expect_text('rank.lua:2: No modeline')
  vim.cmd('AgentNotes reject Mend these')
  local expected = {
    { path = 'rank.lua', line = 1, text = 'Why five?' },
    { path = 'rank.lua', line = 2, text = 'No modeline' },
  }
  check.becomes(function()
    return vault.last_event('T010').details.remarks
  end, expected)
end)

suite.case('approved work is listed until it is merged', function()
  submit_code()
  editor.open('T010')
  vim.cmd('AgentNotes approve')
  vim.cmd('AgentNotes inbox')
  editor.expect_text('approved, but not merged')
  vault.git('branch', '--force', 'main', 'ranking')
  check.becomes(function()
    return editor.text():find('not merged')
  end, nil)
end)

suite.finish()
