-- The plugin, from inside a note.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')
local vault = require('support.vault')

local STALE = 'has changed since you saw it, so nothing was written'

editor.use_plugin()

local function open_at_gate()
  local buffer = editor.open('T002')
  editor.expect_on_screen('Approve | Reject')
  return buffer
end

local function expect_on_disk(status)
  editor.expect_message('review → ' .. status)
  check.equal(vault.statuses('T002'), { note = status, mirror = status })
  check.equal(editor.text(), vault.read('T002'))
  check.equal(editor.dirty_buffers(), {})
  vault.assert_clean()
end

local function agent_adds_evidence()
  vault.replace('T002', '6 tests.', '6 tests, of which 2 fail.')
end

local function expect_nothing_written()
  editor.expect_message(STALE)
  check.equal(vault.statuses('T002'), { note = 'review', mirror = 'review' })
  editor.expect_text('of which 2 fail')
end

suite.case('a diagnostic has a quick fix', function()
  open_at_gate()
  editor.type_status('reveiw')
  editor.expect_codes({ 'unknown_status' })
  editor.code_action('`review`')
  editor.expect_codes({ 'awaiting_approval' })
  check.equal(editor.text(), vault.read('T002'))
end)

suite.case('an approval is on disk in both files at once, and both buffers follow', function()
  local workflow = editor.open('WF001')
  open_at_gate()
  vim.cmd('AgentNotes approve Tried it by keyboard')
  expect_on_disk('verified')
  check.equal(vault.last_event('T002').summary, 'Tried it by keyboard')
  check.becomes(function()
    return editor.text(workflow)
  end, vault.read('WF001'))
  editor.expect_on_screen('Finish | Block')
end)

suite.case('a rejection by code action asks for a reason, which stays text', function()
  local reason = 'No "empty" state \\ see %s | ```json'
  open_at_gate()
  editor.code_action('Reject')
  editor.write_reason(reason .. '<C-s>')
  expect_on_disk('blocked')
  check.contains(vault.read('T002'), 'GateRejected')
  check.equal(vault.last_event('T002').details.reason, reason)
end)

suite.case('a rejection by lens asks too, and a cancelled one writes nothing', function()
  open_at_gate()
  vim.cmd('AgentNotes reject')
  editor.write_reason('<Esc>q')
  editor.go_to('"status"')
  vim.lsp.codelens.run()
  editor.choose('Reject')
  editor.write_reason('Too slow<C-s>')
  expect_on_disk('blocked')
  check.equal(vault.last_event('T002').details.reason, 'Too slow')
end)

suite.case('an outside write appears, in the note and in the lenses and hints of others', function()
  vim.o.autoread = false
  local task = editor.open('T003')
  editor.expect_on_screen('Submit for review')
  vault.advance('T003', 'review')
  editor.expect_text('"status": "review"', task)
  editor.expect_on_screen('Approve | Reject')
  vim.o.autoread = true

  editor.open('T004')
  editor.expect_on_screen('"T002" review')
  editor.type('A <Esc>:silent write<CR>')
  vim.cmd.vsplit()
  open_at_gate()
  vim.cmd('AgentNotes approve')
  editor.expect_on_screen('"T002" ✓ verified')
  editor.expect_on_screen('Mark ready')
end)

suite.case('a write while the reason is typed makes the rejection stale', function()
  local task = open_at_gate()
  vim.cmd('AgentNotes reject')
  editor.write_reason('Too<Esc>')
  agent_adds_evidence()
  editor.expect_text('of which 2 fail', task)
  editor.write_reason(' slow<C-s>')
  expect_nothing_written()
end)

suite.case('a write while the command is typed makes the approval stale', function()
  open_at_gate()
  vim.keymap.set('c', '<F2>', function()
    agent_adds_evidence()
    editor.expect_codes({ 'awaiting_approval', 'changed_on_disk' })
  end, { buffer = true })
  editor.type(':AgentNotes approve<F2><CR>')
  expect_nothing_written()
end)

suite.case('completion offers subcommands and open moves, and the picker explains the rest', function()
  local function complete(line)
    return vim.fn.getcompletion(line, 'cmdline')
  end
  editor.open('T004')
  check.equal(complete('AgentNotes a'), { 'advance', 'answer', 'approve', 'archive' })
  check.equal(complete('vertical AgentNotes new '), { 'workflow', 'task', 'item' })
  check.becomes(function()
    return { complete('AgentNotes advance '), complete('AgentNotes board ') }
  end, { { 'blocked', 'stale' }, { 'WF001', 'backlog' } })
  check.equal(complete('AgentNotes advance stale '), {})

  vim.cmd('AgentNotes approve')
  editor.expect_message('T004 Highlight matches (WF001) is todo: it is not waiting for a decision')
  vim.cmd('AgentNotes advance')
  editor.choose('Mark ready (held back: ')
  editor.expect_message('T002')
  check.equal(vault.metadata('T004').status, 'todo')
end)

suite.case('new workflows and tasks are written and opened', function()
  editor.open('T004')
  vim.cmd('AgentNotes new task Rank results')
  editor.next_prompt('Goal').answer('Best match first')
  editor.next_prompt('Waits for').answer('T002, T004')
  editor.expect_text('# T006 Rank results')
  check.equal(vault.metadata('T006').dependsOn, { 'T002', 'T004' })

  vim.cmd('AgentNotes new')
  editor.choose('workflow')
  editor.next_prompt('Title').answer('Print view')
  editor.next_prompt('Goal').answer('')
  local folder = editor.next_prompt('Folder')
  folder.answer(folder.default)
  editor.expect_text('"title": "Print view"')
  check.equal(vim.fn.expand('%:p:h:t'), 'plans')
  vault.assert_clean()
end)

suite.finish()
