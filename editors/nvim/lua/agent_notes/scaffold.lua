-- `:AgentNotes new`: asks for what a note needs, has the server write it, and opens it.

local boards = require('agent_notes.boards')
local moves = require('agent_notes.moves')
local new_item = require('agent_notes.new_item')
local server = require('agent_notes.server')
local text = require('agent_notes.text')
local windows = require('agent_notes.windows')

local M = {}

M.KINDS = { 'workflow', 'task', 'item' }

---@class agent_notes.Question
---@field field string
---@field prompt string
---@field is_required? boolean
---@field default? string
---@field completion? string
---@field parse? fun(answer: string): any

local TITLE = { field = 'title', prompt = 'Title: ', is_required = true }
local GOAL = { field = 'goal', prompt = 'Goal (optional): ' }
local DEPENDS_ON = {
  field = 'dependsOn',
  prompt = 'Waits for (ids, optional): ',
  parse = function(answer)
    return vim.split(answer, '[%s,]+', { trimempty = true })
  end,
}

---@param default string
---@return agent_notes.Question
local function folder_question(default)
  return {
    field = 'folder',
    prompt = 'Folder: ',
    is_required = true,
    default = vim.fn.fnamemodify(default, ':~:.'),
    completion = 'dir',
    parse = function(answer)
      return vim.uri_from_fname(vim.fs.normalize(vim.fs.abspath(answer)))
    end,
  }
end

--- Asks each question that `argument` does not answer yet. Cancelling any of them writes nothing.
---@param argument table
---@param questions agent_notes.Question[]
---@param on_complete fun()
local function ask(argument, questions, on_complete)
  local question, rest = questions[1], vim.list_slice(questions, 2)
  if not question then
    return on_complete()
  elseif argument[question.field] then
    return ask(argument, rest, on_complete)
  end
  vim.ui.input(
    { prompt = question.prompt, default = question.default, completion = question.completion },
    function(answer)
      answer = answer and vim.trim(answer)
      if not answer or (answer == '' and question.is_required) then
        return
      elseif answer ~= '' then
        argument[question.field] = question.parse and question.parse(answer) or answer
      end
      ask(argument, rest, on_complete)
    end
  )
end

---@param client vim.lsp.Client
---@param command agent_notes.CommandName
---@param argument table
local function create_and_open(client, command, argument)
  moves.execute(client, command, argument, function(written)
    windows.open_note(written.uri)
  end)
end

---@param client vim.lsp.Client
---@param command agent_notes.CommandName
---@param argument table
---@param questions agent_notes.Question[]
local function ask_and_create(client, command, argument, questions)
  ask(argument, questions, function()
    create_and_open(client, command, argument)
  end)
end

---@param board agent_notes.Heading
---@return boolean
local function is_workflow(board)
  return board.kind == 'workflow'
end

---@param client vim.lsp.Client
---@param near? agent_notes.Context The note that the user is looking at.
---@param title? string
local function create_task(client, near, title)
  ---@param member { uri: string }
  local function add_beside(member)
    ask_and_create(
      client,
      'agentNotes.addTask',
      { uri = member.uri, title = title },
      { TITLE, GOAL, DEPENDS_ON }
    )
  end
  if near and near.kind ~= 'item' then
    return add_beside(near)
  end
  boards.choose(
    client,
    is_workflow,
    'A task needs a workflow: run :AgentNotes new workflow first.',
    add_beside
  )
end

---@param client vim.lsp.Client
---@param answer agent_notes.Boards
---@param name string For a project whose config names no folder.
---@return string
local function notes_folder(client, answer, name)
  if answer.notesFolder then
    return vim.uri_to_fname(answer.notesFolder)
  end
  return vim.fs.joinpath(client.root_dir or '.', name)
end

---@param client vim.lsp.Client
---@param uri? string
---@param title? string
local function create_item(client, uri, title)
  server.request(client, 'agentNotes/board', { uri = uri }, function(result)
    local shown = result.board ~= vim.NIL and { result.board } or {}
    local board = vim.iter(vim.list_extend(shown, result.boards)):find(function(board)
      return not is_workflow(board) and vim.startswith(board.uri, result.notesFolder or '')
    end)
    local folder = board and vim.uri_to_fname(board.uri) or notes_folder(client, result, 'backlog')
    local item = { title = title }
    ask(item, { TITLE, folder_question(folder) }, function()
      new_item.ask(client, item, function()
        create_and_open(client, 'agentNotes.newItem', item)
      end)
    end)
  end)
end

---@param client vim.lsp.Client
---@param uri? string The note or board that the user is looking at.
---@param kind? string
---@param title? string
function M.create(client, uri, kind, title)
  if kind == 'workflow' then
    server.request(client, 'agentNotes/board', vim.empty_dict(), function(result)
      local folder = folder_question(notes_folder(client, result, 'plans'))
      ask_and_create(client, 'agentNotes.newWorkflow', { title = title }, { TITLE, GOAL, folder })
    end)
  elseif kind == 'task' then
    server.request(client, 'agentNotes/note', { uri = uri }, function(near)
      create_task(client, near, title)
    end)
  elseif kind == 'item' then
    create_item(client, uri, title)
  elseif kind then
    text.warn(('There is no `%s` to create. Use one of: %s.'):format(kind, table.concat(M.KINDS, ', ')))
  else
    vim.ui.select(M.KINDS, { prompt = 'Create:', kind = 'agent_notes.kind' }, function(chosen)
      if chosen then
        M.create(client, uri, chosen)
      end
    end)
  end
end

return M
