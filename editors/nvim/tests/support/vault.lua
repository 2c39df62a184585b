-- A scratch copy of the example vault, seen from outside the editor.

local M = {}

local here = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
M.PLUGIN = vim.fs.normalize(here .. '/../..')

local function run(command)
  local result = vim.system(command, { text = true }):wait()
  assert(result.code == 0, table.concat(command, ' ') .. ' failed:\n' .. result.stdout .. result.stderr)
  return result.stdout
end

--- A note as Noted stores it by default.
local function as_html(lines)
  local html, is_code = {}, false
  for _, line in ipairs(lines) do
    local hashes, heading = line:match('^(#+) (.*)')
    if line == '```' then
      is_code = false
      table.insert(html, '</code></pre>')
    elseif line == '```json' then
      is_code = true
    elseif is_code then
      table.insert(html, line == '{' and '<pre><code class="language-json">{' or line)
    elseif hashes then
      table.insert(html, ('<h%d>%s</h%d>'):format(#hashes, heading, #hashes))
    elseif line ~= '' then
      table.insert(html, line == '---' and '<hr>' or ('<p>%s</p>'):format(line))
    end
  end
  return html
end

--- Makes a new copy and changes to it.
function M.enter(format)
  local root = vim.fn.tempname()
  run({ 'cp', '-R', M.PLUGIN .. '/../../tests/example', root })
  vim.cmd.cd(root)
  if format == 'HTML' then
    vim.fn.writefile({ '{"format":"html"}' }, '.noted-vault.json')
    for _, path in ipairs(vim.fn.glob('*/*.md', true, true)) do
      vim.fn.writefile(as_html(vim.fn.readfile(path)), path)
    end
  end
end

function M.path(id)
  local paths = vim.tbl_filter(function(path)
    return path:find('-' .. id .. '-', 1, true)
  end, vim.fn.glob('*/*.md', true, true))
  assert(#paths == 1, ('%d notes have the id %s'):format(#paths, id))
  return vim.fs.abspath(paths[1])
end

function M.read(id)
  return table.concat(vim.fn.readfile(M.path(id)), '\n')
end

--- Rewrites a note in place as an agent's edit tool would, leaving `updatedAt` alone.
function M.replace(id, old, new)
  local text, count = M.read(id):gsub(vim.pesc(old), new, 1)
  assert(count == 1, ('%s does not hold %q'):format(id, old))
  vim.fn.writefile(vim.split(text, '\n'), M.path(id))
end

--- Moves a note from another process.
function M.advance(id, move)
  run({ 'agent-notes', 'advance', M.path(id), move })
end

--- One call of an MCP tool, as an agent makes it.
function M.call(name, arguments)
  local client = { name = 'planner', version = '1' }
  local start = { protocolVersion = '2025-06-18', capabilities = vim.empty_dict(), clientInfo = client }
  local lines = vim.tbl_map(function(message)
    return vim.json.encode(vim.tbl_extend('error', message, { jsonrpc = '2.0' }))
  end, {
    { id = 1, method = 'initialize', params = start },
    { method = 'notifications/initialized' },
    { id = 2, method = 'tools/call', params = { name = name, arguments = arguments } },
  })
  local output = vim.system({ 'agent-notes', 'mcp', '--notes-dir', '.' }, { stdin = lines }):wait().stdout
  local result = vim.json.decode(vim.split(output, '\n')[2]).result
  assert(not result.isError, output)
  return vim.json.decode(result.content[1].text)
end

function M.create(...)
  run({ 'agent-notes', 'new', ... })
end

--- With an identity of its own, and none of the user's settings.
function M.git(...)
  local own_settings = { 'env', 'GIT_CONFIG_GLOBAL=/dev/null', 'GIT_CONFIG_NOSYSTEM=1' }
  local git = { 'git', '-c', 'user.name=Tester', '-c', 'user.email=tester@example.com', ... }
  run(vim.list_extend(own_settings, git))
end

--- Writes a file, and commits it with all else that has changed.
function M.commit(name, lines)
  vim.fn.writefile(lines, name)
  M.git('add', '--all')
  M.git('commit', '-m', 'Work')
end

--- Makes the branch, and a task of `WF001` that is running on it.
function M.start_task_on_branch(id, title, branch)
  M.git('switch', '-c', branch)
  M.create('task', M.path('WF001'), title, '--id', id)
  for _, status in ipairs({ 'ready', 'claimed', 'running' }) do
    M.advance(id, status)
  end
end

local function blocks(id)
  return vim
    .iter(M.read(id):gmatch('json[">\n]+({.-})\n[`<]'))
    :map(function(json)
      return vim.json.decode(json)
    end)
    :totable()
end

function M.metadata(id)
  return blocks(id)[1]
end

function M.last_event(id)
  return table.remove(blocks(id))
end

--- A task's status in its own note and in the workflow's mirror.
function M.statuses(id)
  local entry = vim.iter(M.metadata('WF001').tasks):find(function(task)
    return task.id == id
  end)
  return { note = M.metadata(id).status, mirror = entry.status }
end

function M.assert_clean()
  run({ 'agent-notes', 'check', '--deny-warnings' })
end

return M
