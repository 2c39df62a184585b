-- The review, and revising a plan.

local check = require('support.check')
local editor = require('support.editor')
local suite = require('support.suite')
local vault = require('support.vault')

editor.use_plugin()

local function decide(key)
  check.eventually('the pause after a decision', function()
    return not require('agent_notes.repeats').is_held('agent-notes://review')
  end)
  editor.type(key)
end

local function expect_status(id, status)
  check.becomes(function()
    return vault.metadata(id).status
  end, status)
end

suite.in_both_formats('a plan is rejected with remarks, revised, approved, edited and put back', function()
  local criteria = '- Keeps every column\n- Takes a minute'
  vault.call('create_agent_workflow', {
    folder = 'import',
    workflow_id = 'WF002',
    title = 'Import',
    goal = 'Bring contacts in',
    approval_mode = 'plan',
    tasks = {
      { id = 'T201', title = 'Read', acceptance_criteria = criteria },
      { id = 'T202', title = 'Write', depends_on = { 'T201' } },
    },
  })
  vault.advance('WF002', 'awaiting_plan_approval')
  vim.cmd('AgentNotes inbox')
  editor.go_to('◆ WF002')
  editor.type('<CR>')
  editor.expect_text('T202 Write  after T201')
  editor.go_to('Takes a minute')
  editor.type('c')
  editor.next_prompt('Remark on Takes a minute').answer('Too slow')
  editor.expect_text('✎ Too slow')
  decide('r')
  editor.write_reason('Nearly<C-s>')
  expect_status('WF002', 'blocked')
  local remark = { task = 'T201', criterion = 'Takes a minute', text = 'Too slow' }
  check.equal(vault.call('get_context', { name = 'WF002' }).rejection.remarks, { remark })
  editor.expect_text('T002 Search box')

  local update = { id = 'T201', acceptance_criteria = criteria:gsub('minute', 'second') .. '' }
  vault.call('revise_plan', { name = 'WF002', update = { update } })
  vault.advance('WF002', 'draft')
  vault.advance('WF002', 'awaiting_plan_approval')
  editor.expect_on_screen('of 2 waiting')
  editor.type(']]')
  editor.expect_text('Takes a [-minute-]{+second+}')
  editor.expect_text('T201: Takes a minute: Too slow')
  editor.expect_text('T201 Read: acceptance criteria changed')
  editor.pause_after('WF002')
  decide('<C-a>')
  expect_status('WF002', 'ready')

  vim.cmd('tabonly | enew | only')
  editor.open('T201')
  vim.cmd('silent %s/every column/most columns/ | silent write')
  editor.expect_codes({ 'changed_since_approval' })
  vim.cmd('AgentNotes review')
  editor.expect_text('Keeps [-every column-]{+most columns+}')
  check.eventually('the pause after a decision', function()
    return not require('agent_notes.repeats').is_held('agent-notes://review')
  end)
  vim.cmd('AgentNotes reject As approved')
  editor.expect_message('took back the change')
  check.contains(vault.read('T201'), 'Keeps every column')
  vault.assert_clean()
end)

suite.in_both_formats('the review shows the source, and each criterion takes one remark', function()
  local criteria = '- [ ] Delete out/*.log\n  and __init__.py\n- [ ] Tested\n- [ ] Tested'
  local goal = 'See [it](https://example.com/a).\n\n```sh\nmake all\n```'
  vault.call('create_agent_workflow', {
    folder = 'import',
    workflow_id = 'WF002',
    title = 'Im\u{200b}port',
    goal = 'Bring contacts in',
    approval_mode = 'plan',
    tasks = { { id = 'T201', title = 'Read', goal = goal, acceptance_criteria = criteria } },
  })
  vault.advance('WF002', 'awaiting_plan_approval')
  vim.cmd('AgentNotes inbox')
  editor.go_to('◆ WF002  Im‹U+200B›port')
  editor.type('<CR>')
  editor.go_to('https://example.com/a')
  check.equal(editor.text():match('│[^\n]*(make all)'), 'make all')
  vim.fn.search('example')
  local links = vim.tbl_map(function(mark)
    return mark.opts.url
  end, vim.inspect_pos().extmarks)
  check.equal(links, { 'https://example.com/a' })

  editor.go_to('- [ ] Delete out/*.log')
  editor.type('c')
  editor.next_prompt('Remark on Delete out/*.log and __init__.py').answer('Keep it')
  check.equal(select(2, editor.text():gsub('✎ Keep it', '')), 1)
  editor.go_to('Tested')
  editor.type('jc')
  editor.next_prompt('Remark on Tested (no. 2)').answer('Twice')
  decide('r')
  editor.write_reason('Nearly<C-s>')
  expect_status('WF002', 'blocked')
  check.equal(vault.call('get_context', { name = 'WF002' }).rejection.remarks, {
    { task = 'T201', criterion = 'Delete out/*.log and __init__.py', text = 'Keep it' },
    { task = 'T201', criterion = 'Tested', occurrence = 2, text = 'Twice' },
  })
end)

suite.case('a write while reading must be looked at, a double press decides once, and is undone', function()
  vault.advance('T003', 'review')
  vim.cmd('AgentNotes review')
  editor.expect_text('Median 11 ms')
  vault.replace('T002', 'Median 11', 'Median 90')
  editor.expect_on_screen('changed while you were reading')
  decide('<C-a>')
  editor.expect_message('Press s')
  editor.type('s')
  editor.expect_text('Median 90 ms')
  decide('<C-a>')
  editor.expect_text('T003 Cache')
  editor.type('<C-a>')
  editor.expect_message('Ignored a repeat')
  editor.type('<C-x>')
  editor.expect_text('T002 Search box  review gate')
  check.equal({ vault.metadata('T002').status, vault.metadata('T003').status }, { 'review', 'review' })
end)

suite.case('words that are typed into the review decide nothing', function()
  vault.advance('T003', 'review')
  vim.cmd('AgentNotes review')
  editor.expect_text('Median 11 ms')
  decide('<C-a>')
  editor.expect_text('T003 Cache')
  decide('a u')
  editor.expect_message('CTRL-A approves')
  editor.type('radd a unit test<C-s>')
  expect_status('T003', 'blocked')
  check.equal(vault.last_event('T003').details.reason, 'add a unit test')
  check.equal(vault.metadata('T002').status, 'verified')
end)

suite.case('a task that is withdrawn, changed and submitted again is held', function()
  vim.cmd('AgentNotes review')
  editor.expect_text('Median 11 ms')
  vault.call('reject_agent_gate', { name = 'T002' })
  editor.expect_on_screen('no longer waits')
  vault.replace('T002', 'Median 11', 'Median 90')
  vault.advance('T002', 'running')
  vault.advance('T002', 'review')
  editor.expect_on_screen('changed while you were reading')
  decide('<C-a>')
  editor.expect_message('Press s')
  editor.expect_text('Median 11 ms')
end)

suite.case('undo takes back the last decision, and gives its reason back', function()
  vault.advance('T003', 'review')
  vim.cmd('AgentNotes review')
  editor.expect_text('Median 11 ms')
  editor.type('rToo slow<C-s>')
  editor.expect_text('T003 Cache')
  vim.cmd('AgentNotes undo')
  check.contains(editor.choose('Yes').prompt, 'T002')
  expect_status('T002', 'review')
  editor.expect_on_screen('2 waiting')
  editor.type('[[')
  editor.expect_text('T002 Search box')
  editor.type('r')
  check.equal(editor.text(), 'Too slow')
end)

suite.case('an old approval is confirmed, and an edit and a drop need no other', function()
  editor.open('WF001')
  vim.cmd('AgentNotes review')
  editor.expect_text('has no fingerprints')
  editor.type('<C-a>')
  editor.expect_message('confirmed the plan approval')
  editor.type('q')
  vim.cmd('AgentNotes board')
  editor.go_to('T005  Release')
  vim.cmd('AgentNotes edit')
  editor.choose('depends-on')
  local prompt = editor.next_prompt('depends-on')
  check.equal(prompt.default, 'T003 T004')
  prompt.answer('T003')
  editor.expect_message('edited')
  editor.go_to('T004  Highlight')
  vim.cmd('AgentNotes drop')
  editor.write_reason('Out of scope<C-s>')
  editor.expect_message('dropped')
  check.equal({ vault.metadata('T005').dependsOn, vault.metadata('T004').dropped }, { { 'T003' }, true })
  vault.assert_clean()
end)

suite.case("a run's card shows its command", function()
  vault.call('add_agent_run', { name = 'WF001', title = 'Test', command = 'make test' })
  vault.replace('R001', '"make test"', '"make deploy"')
  vim.cmd('AgentNotes board')
  editor.expect_text('$ make deploy')
end)

suite.finish()
